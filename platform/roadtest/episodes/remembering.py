"""Spares the engine a second reading of the same files, each of which costs it a process."""

import copy
import io
import tarfile
from collections.abc import Iterator

from roadtest.sandbox import Engine, FrozenFiles
from roadtest.sandbox.frozen_files import Member, reading

_MOST_BYTES = 4 << 20
_COST_OF_A_MEMBER = 1024

_Kept = tuple[str, tarfile.TarInfo, bytes | None]


class RememberedFiles(FrozenFiles):
    """The files of a frozen container. A small tree that was read to its end is not read again."""

    def __init__(self, engine: Engine, container: str) -> None:
        super().__init__(engine, container)
        self._trees: dict[str, list[_Kept]] = {}
        self._room = _MOST_BYTES

    def members(self, path: str, followed: list[str]) -> Iterator[Member]:
        if path in self._trees:
            yield from map(_member, self._trees[path])
            return
        tree: list[_Kept] = []
        room, links = self._room, len(followed)
        for below, member, content in super().members(path, followed):
            room -= member.size + _COST_OF_A_MEMBER
            if room < 0:
                yield below, member, content
            else:
                with reading():
                    tree.append((below, member, content.read() if content else None))
                yield _member(tree[-1])
        # Where a link leads depends on those that were followed before it.
        if tree and room >= 0 and len(followed) == links:
            self._trees[path], self._room = tree, room


def _member(kept: _Kept) -> Member:
    below, member, content = kept
    return below, copy.copy(member), None if content is None else io.BytesIO(content)
