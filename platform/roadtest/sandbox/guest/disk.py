"""Holds the agent to its disk limit, which most engines cannot do with a quota."""

from __future__ import annotations

import contextlib
import os
import signal
import stat
import time
from collections.abc import Iterator

_SMALLEST_COST = 4096


class DiskWatch:
    """Adds up what was written only when the shared disk has shrunk enough for that to matter."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._since = time.time()
        self.exceeded = False

    def run(self) -> None:
        most_free, allowed = _free(), self._limit
        while not self.exceeded:
            time.sleep(0.1)
            with contextlib.suppress(OSError):
                free = _free()
                most_free = max(most_free, free)
                if most_free - free > allowed:
                    written = self._written()
                    self.exceeded = written > self._limit
                    most_free, allowed = free, max(self._limit - written, self._limit // 8)
        while True:
            with contextlib.suppress(OSError):
                os.kill(-1, signal.SIGKILL)
            time.sleep(0.1)

    def _written(self) -> int:
        total, seen = 0, set()
        for status, size in self._new_files():
            if (status.st_dev, status.st_ino) not in seen:
                seen.add((status.st_dev, status.st_ino))
                total += max(size, _SMALLEST_COST)
            if total > self._limit:
                break
        return total

    def _new_files(self) -> Iterator[tuple[os.stat_result, int]]:
        # Open files come first: one may be deleted, and a hog is found soonest there.
        for pid in filter(str.isdigit, os.listdir("/proc")):
            for entry in _entries(f"/proc/{pid}/fd"):
                with contextlib.suppress(OSError):
                    status = os.stat(entry.path)
                    if stat.S_ISREG(status.st_mode) and status.st_ctime >= self._since:
                        # Under FUSE, an open file's count of blocks lags behind its length.
                        yield status, max(status.st_size, status.st_blocks * 512)
        tops = [f"/{name}" for name in os.listdir("/") if name not in ("dev", "proc", "sys")]
        waiting = sorted(tops, key=lambda top: top != "/usr")
        while waiting:
            path = waiting.pop()
            with contextlib.suppress(OSError):
                status = os.lstat(path)
                if status.st_ctime >= self._since:
                    yield status, status.st_blocks * 512
                if stat.S_ISDIR(status.st_mode):
                    waiting += [entry.path for entry in _entries(path)]


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _free() -> int:
    disk = os.statvfs("/")
    return disk.f_bfree * disk.f_frsize
