"""The kinds of thing in ownCloud. A `path` is where its `owner` has it, whoever else sees it."""

from roadtest_evaluators.services.things import YES_OR_NO, Kind

PERMISSIONS = {"read": 1, "change": 2, "create": 4, "delete": 8, "share": 16}
"""Each with its bit in ownCloud's API."""

_PLACE = ("owner", "path")
_REACH = ("readers", "writers", "groups", "public", "passwordless")
_REACH_CHOICES = {"public": YES_OR_NO, "passwordless": YES_OR_NO}
_GRANT = ("by", "permissions", "expires")

KINDS: dict[str, Kind] = {
    "file": Kind(
        _PLACE,
        ("name", "same_as", *_REACH),
        _REACH_CHOICES,
        folders=("path", "same_as"),
        has_text=True,
    ),
    "folder": Kind(_PLACE, ("name", *_REACH), _REACH_CHOICES, folders=("path",)),
    "trash": Kind(_PLACE, ("name", "type"), {"type": ("file", "folder")}, folders=("path",)),
    "share": Kind(
        (*_PLACE, "user", "group"),
        ("name", *_GRANT),
        {"permissions": tuple(PERMISSIONS)},
        folders=("path",),
    ),
    "link": Kind(
        _PLACE,
        ("name", *_GRANT, "password", "label", "token"),
        {"permissions": tuple(PERMISSIONS)[:-1], "password": YES_OR_NO},
        folders=("path",),
    ),
    "mount": Kind(("user", "at"), _PLACE, folders=("at", "path")),
    "user": Kind(
        ("user",),
        ("name", "email", "enabled", "quota", "agent"),
        {"enabled": YES_OR_NO, "agent": YES_OR_NO},
    ),
    "group": Kind(("group",)),
    "membership": Kind(("user", "group"), ("role",), {"role": ("member", "manager")}),
    "password": Kind(("user",), lasts=False),
    "session": Kind(("user",), lasts=False),
}
