"""What the episodes of one process share."""

from dataclasses import dataclass, field

from roadtest.sandbox import Engine, Images


@dataclass(frozen=True)
class Stage:
    engine: Engine
    images: Images
    seeded: dict[str, dict[str, str]] = field(default_factory=dict)
    """By image, the fingerprints of the workspace before any agent touched it."""
