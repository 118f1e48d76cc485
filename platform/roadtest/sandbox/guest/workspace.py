"""Makes a seeded folder behave like one on an ordinary disk.

Under Docker's overlay file systems, a folder that came with the image cannot be renamed: the call
fails with EXDEV. An agent that tried would fail at what would have worked anywhere else.
"""

from __future__ import annotations

import os
import stat

_MOST_ENTRIES = 5_000
_MOST_BYTES = 64 << 20


def make_movable(top: str) -> None:
    """Moves the files into folders made anew. That copies them, so a large tree is left alone."""
    if _is_small_tree(top):
        _remake(top, f"{top}.new")
        os.rename(f"{top}.new", top)


def _is_small_tree(top: str) -> bool:
    entries = size = 0
    for folder, folders, files in os.walk(top):
        entries += len(folders) + len(files)
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in files)
        if entries > _MOST_ENTRIES or size > _MOST_BYTES or os.path.ismount(folder):
            return False
    return entries > 0 and not os.path.islink(top)


def _remake(old: str, new: str) -> None:
    status = os.lstat(old)
    os.mkdir(new)
    for entry in list(os.scandir(old)):
        move = _remake if entry.is_dir(follow_symlinks=False) else os.rename
        move(entry.path, os.path.join(new, entry.name))
    os.rmdir(old)
    os.chown(new, status.st_uid, status.st_gid)
    os.chmod(new, stat.S_IMODE(status.st_mode))
    os.utime(new, ns=(status.st_atime_ns, status.st_mtime_ns))
