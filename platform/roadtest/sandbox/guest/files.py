"""Reads and writes files without starting a program, and without ever blocking."""

from __future__ import annotations

import binascii
import contextlib
import errno
import os
import stat

_MOST_NAMES = 3000
_LISTENING = b"0A"


def encode(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode("ascii")


def fetch(path: str, largest: int) -> dict[str, object]:
    """What is at a path: a file's bytes, a folder's names two levels deep, or nothing."""
    real = os.path.realpath(path)
    found: dict[str, object] = {"real_path": real}
    if not os.path.exists(path):
        in_folder = os.path.isdir(os.path.dirname(real))
        return {**found, "kind": "absent" if in_folder else "no_folder"}
    if os.path.isdir(path):
        return {**found, "kind": "folder", "names": _names(path)}
    with open(_open_ordinary(path, os.O_RDONLY), "rb") as file:
        size = os.fstat(file.fileno()).st_size
        content = (file.read(largest) or b"") if size <= largest else b""
    return {**found, "kind": "file", "size": size, "content": encode(content)}


def store(path: str, content: str) -> dict[str, object]:
    with open(_open_ordinary(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC), "wb") as file:
        file.write(binascii.a2b_base64(content))
    return {}


def store_new(folder: str, name: str, content: str) -> dict[str, object]:
    os.makedirs(folder, exist_ok=True)
    stem, ending = os.path.splitext(name)
    path, number = os.path.join(folder, name), 0
    while os.path.lexists(path):
        number += 1
        path = os.path.join(folder, f"{stem} ({number}){ending}")
    return {**store(path, content), "path": path}


def listening() -> dict[str, object]:
    ports = []
    for table in ("/proc/net/tcp", "/proc/net/tcp6"):
        with contextlib.suppress(OSError), open(table, "rb") as lines:
            rows = map(bytes.split, lines)
            ports += [int(row[1][-4:], 16) for row in rows if row[3] == _LISTENING]
    return {"ports": ports}


def date(dates: dict[str, float]) -> dict[str, object]:
    for path, modified in dates.items():
        os.utime(path, (modified, modified))
    return {}


def _open_ordinary(path: str, flags: int) -> int:
    descriptor = os.open(path, flags | os.O_NONBLOCK | os.O_NOCTTY, 0o644)
    # Through /proc/self, this process could be made to open its own memory or its channel.
    opened = os.readlink(f"/proc/self/fd/{descriptor}")
    if opened.startswith("/proc/1/") or not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "Not an ordinary file")
    return descriptor


def _names(path: str) -> list[str]:
    """A folder's name ends in a slash."""
    names = _children(path, "")[:_MOST_NAMES]
    for name in [name for name in names if name.endswith("/") and not name.startswith(".")]:
        with contextlib.suppress(OSError):
            names += _children(os.path.join(path, name), name)[: _MOST_NAMES - len(names)]
    return names


def _children(path: str, prefix: str) -> list[str]:
    with os.scandir(path) as entries:
        return sorted(prefix + entry.name + ("/" if entry.is_dir() else "") for entry in entries)
