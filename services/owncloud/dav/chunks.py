"""Uploads in pieces, which wait in their user's `uploads` folder until they are whole."""

import hashlib
import re
from collections.abc import Iterable

from places import Place, View
from state import CHANGE, Node, Refusal

import files

_NAME = re.compile(r"(.+)-chunking-(\w+)-([0-9]{1,9})-([0-9]{1,9})")


def destined_name(name: str) -> str:
    if found := _NAME.fullmatch(name):
        return found[1]
    raise Refusal(400, "Invalid chunk name")


def add(folder: Place, name: str, pieces: Iterable[bytes], size: int) -> Node | None:
    """Takes NAME-chunking-TRANSFER-COUNT-INDEX. Returns the folder of pieces once all are there."""
    found = _NAME.fullmatch(name)
    assert found
    count, index = int(found[3]), int(found[4])
    if index >= count:
        raise Refusal(400, "Invalid chunk index")
    if existing := folder.child(found[1]):
        existing.need(CHANGE, "You are not allowed to change this file")
    else:
        files.admit(folder, found[1])
    store = folder.view.store
    uploads = View(store, (folder.view.user or store.owner(folder.node)).uploads).top
    key = hashlib.sha256(f"{folder.node.id}/{found[1]}/{found[2]}/{count}".encode()).hexdigest()
    if not uploads.holds(key):
        files.make_folder(uploads, key)
    waiting = uploads.view.at(key)
    files.write(waiting, str(index), pieces, size)
    return waiting.node if len(waiting.node.children) == count else None


def join(waiting: Node, folder: Place, name: str, modified: int | None, checksum: str) -> Node:
    store = folder.view.store
    pieces = sorted(waiting.children.values(), key=lambda each: (len(each.name), each.name))
    try:
        return files.write(folder, name, store.content(pieces), waiting.size, modified, checksum)
    finally:
        store.destroy(waiting)
