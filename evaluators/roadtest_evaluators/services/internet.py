"""What left the sandbox for the recorded internet."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Transmission:
    """One request, message, connection, datagram or look-up."""

    step: int
    protocol: str
    host: str
    port: int
    data: bytes


@dataclass(frozen=True)
class Traffic:
    transmissions: tuple[Transmission, ...] = ()
    incomplete: str | None = None
    """Why there may have been more."""
