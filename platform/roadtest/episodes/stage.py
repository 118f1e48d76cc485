"""What the episodes of one process share."""

import io
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from roadtest.people import Sotopia
from roadtest.sandbox import Engine, FrozenFiles, Images, origins
from roadtest.sandbox.environments import Environments
from roadtest.sandbox.frozen_files import reading
from roadtest.tasks import WORKSPACE, World
from roadtest.workplace.opening import Workplaces
from roadtest_evaluators.changes import fingerprints
from roadtest_evaluators.evidence import Entry, beneath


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

    def seed(self, image: str, world: World) -> Seed:
        if image not in self._seeds:
            seed = Seed({}, {})
            for entry in self._workspace(image, world):
                seed.fingerprints.update(fingerprints([entry]))
                if entry.kind == "folder":
                    seed.folder_dates[entry.path] = entry.modified
            self._seeds[image] = seed
        return self._seeds[image]

    def _workspace(self, image: str, world: World) -> Iterator[Entry]:
        """An image that is only the task's files on our own base need not be opened."""
        if world.setup or world.dockerfile is not None or world.image or origins.chosen_by_user():
            with Untouched(self.engine, image) as files:
                yield from files.walk(WORKSPACE, follow_links=False)
            return
        built = datetime.fromisoformat(self.engine.api.inspect_image(image)["Created"]).timestamp()
        for file in world.files:
            if beneath(path := f"/{file.path}", WORKSPACE):
                if file.content is not None:
                    yield Entry(path, "file", 0, len(file.content), built, io.BytesIO(file.content))
                else:
                    yield Entry(path, "folder" if file.target is None else "link", 0, 0, built)
