"""Looks up what a request names among the things from before and after an episode."""

import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roadtest.tasks.seeds.shapes import AGENT
from roadtest.workplace.owncloud.words import Fields, placed
from roadtest_evaluators.evidence import beneath
from roadtest_evaluators.services.things import Thing


class Spot(NamedTuple):
    """A path in its owner's files."""

    owner: str
    path: str

    @classmethod
    def of(cls, thing: Thing) -> "Spot":
        return cls(str(thing.fields["owner"]), str(thing.fields["path"]))

    @property
    def fields(self) -> Fields:
        return placed(self.owner, self.path)

    def holds(self, thing: Thing) -> bool:
        owner, path = Spot.of(thing)
        return owner == self.owner and (not self.path or beneath(path, self.path))

    def join(self, path: str) -> "Spot":
        return Spot(self.owner, tidy(f"{self.path}/{tidy(path)}"))


def tidy(path: str) -> str:
    """As the server reads it, without a slash at either end."""
    composed = unicodedata.normalize("NFC", path).replace("\\", "/")
    return posixpath.normpath(f"/{composed}").strip("/")


class Known:
    def __init__(self, things: Sequence[Thing]) -> None:
        self.things = things
        starts = [index for index, each in enumerate(things) if each.fields.get("agent") == "true"]
        self.agent = str(things[starts[0]].fields["user"]) if starts else AGENT
        split = starts[1] if len(starts) > 1 else len(things)
        self.before, self.after = things[:split], things[split:]

    def each(self, *kinds: str, **fields: str) -> Iterator[Thing]:
        for thing in self.things:
            if thing.kind in kinds and all(thing.fields[key] == fields[key] for key in fields):
                yield thing

    def with_id(self, key: str, *kinds: str) -> Thing | None:
        return next((each for each in self.each(*kinds) if each.id == key.lstrip("0")), None)

    def user(self, name: str) -> str:
        """Capitals do not matter to the server."""
        names = (str(each.fields["user"]) for each in self.each("user"))
        return next((each for each in names if each.lower() == name.lower()), name)

    def mount(self, user: str, path: str) -> Thing | None:
        return next(self.each("mount", user=user, at=tidy(path)), None)

    def spot(self, user: str, path: str) -> Spot:
        """Whose it is, and where they have it, if it lies in a share that the user received."""
        path = tidy(path)
        for mount in self.each("mount", user=user):
            if beneath(path, at := str(mount.fields["at"])):
                return Spot.of(mount).join(path.removeprefix(at))
        return Spot(user, path)

    def behind_link(self, token: str, path: str) -> Spot | None:
        if (link := next(self.each("link", token=token), None)) is None:
            return None
        top = Spot.of(link)
        return top if self.kind_at(top) == "file" else top.join(path)

    def at(self, spot: Spot) -> Thing | None:
        return next(self.each("file", "folder", owner=spot.owner, path=spot.path), None)

    def kind_at(self, spot: Spot) -> str | None:
        if thing := self.at(spot):
            return thing.kind
        deleted = next(self.each("trash", owner=spot.owner, path=spot.path), None)
        return str(deleted.fields["type"]) if deleted else None

    def was_at(self, spot: Spot) -> bool:
        return any(e.kind in ("file", "folder") and Spot.of(e) == spot for e in self.before)

    def ended_in(self, spot: Spot) -> Iterator[tuple[Thing, Thing]]:
        """The seeded files and folders that were last seen there, as they began and as they ended.

        So one that was taken out of a folder does not count as deleted with it.
        """
        last = {each.id: each for each in self.after if each.kind in ("file", "folder", "trash")}
        for first in self.before:
            if first.kind not in ("file", "folder"):
                continue
            end = last.get(first.id, first)
            # One that is there now, and was not at first, may have come after the request.
            if spot.holds(end) and (end.kind == "trash" or spot.holds(first)):
                yield first, end
