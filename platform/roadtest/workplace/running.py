"""One episode's services, while they run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from roadtest.errors import Fault
from roadtest.settings import Edition
from roadtest.workplace.doors import Door
from roadtest.workplace.product import Account, Listing
from roadtest.workplace.stations import Station
from roadtest_evaluators.services.things import Thing


@dataclass(frozen=True)
class Served:
    """A product that is ready for the agent."""

    listing: Listing
    door: Door
    seed: Any
    account: Account
    before: Sequence[Thing]
    confirm: Callable[[], None]
    """Raises Fault unless the server has been this episode's alone."""

    def read(self) -> list[Thing]:
        things = self.listing.product.read(self.door, self.seed)
        self.confirm()
        return things


@dataclass
class Workplace:
    edition: Edition | None = None
    """None without a product."""
    stations: dict[str, Station] = field(default_factory=dict)
    products: dict[str, Served] = field(default_factory=dict)
    checks: list[Callable[[], None]] = field(default_factory=list)
    """Each raises Fault once something behind a station has failed."""

    @property
    def introduction(self) -> str:
        """What a colleague would have told the agent of its accounts."""
        lines = [
            f"- {each.listing.title} at {each.listing.url}: sign in as {each.account.login} with "
            f"the password {each.account.password}. For its API, see "
            + ", ".join(f"${v}" for v in each.account.variables if v.startswith(name.upper()))
            + "."
            for name, each in sorted(self.products.items())
        ]
        return "\n".join(["Your accounts:", *lines]) if lines else ""

    def begin_step(self, number: int) -> None:
        """Lets the journals name the step. Raises Fault if a service has died."""
        for station in self.stations.values():
            station.order("step", number=number)
        for check in self.checks:
            check()

    def close(self) -> None:
        """Lets what is under way finish, and takes no more. Raises Fault if a service has died."""
        for station in self.stations.values():
            if not station.order("close")["drained"]:
                raise Fault(f"The episode's {station.title} did not finish a request.")
        for check in self.checks:
            check()
