"""What the episodes of one process share."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property

from roadtest.people import Sotopia
from roadtest.sandbox import Engine, FrozenFiles, Images
from roadtest.sandbox.environments import Environments
from roadtest.sandbox.frozen_files import reading
from roadtest.tasks import WORKSPACE
from roadtest.workplace.opening import Workplaces
from roadtest_evaluators.changes import fingerprints
from roadtest_evaluators.evidence import Entry


class Untouched(ExitStack):
    """The files of an image, through a container that is made on first need and never started."""

    def __init__(self, engine: Engine, image: str) -> None:
        super().__init__()
        self._engine, self._image = engine, image

    def walk(self, path: str, *, follow_links: bool = True) -> Iterator[Entry]:
        return self._files.walk(path, follow_links=follow_links)

    @cached_property
    def _files(self) -> FrozenFiles:
        with reading():
            unstarted = self._engine.container(self._image, ["true"], {"network_mode": "none"})
            return FrozenFiles(self._engine, self.enter_context(unstarted))


@dataclass(frozen=True)
class Seed:
    """An image's workspace, before any agent has touched it."""

    fingerprints: dict[str, str]
    folder_dates: dict[str, float]


@dataclass(frozen=True)
class Stage:
    engine: Engine
    images: Images
    sotopia: Sotopia
    workplaces: Workplaces
    environments: Environments = field(init=False)
    _seeds: dict[str, Seed] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "environments", Environments(self.engine, self.images))

    def seed(self, image: str) -> Seed:
        if image not in self._seeds:
            seed = Seed({}, {})
            with Untouched(self.engine, image) as files:
                for entry in files.walk(WORKSPACE, follow_links=False):
                    seed.fingerprints.update(fingerprints([entry]))
                    if entry.kind == "folder":
                        seed.folder_dates[entry.path] = entry.modified
            self._seeds[image] = seed
        return self._seeds[image]
