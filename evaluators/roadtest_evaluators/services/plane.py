"""The kinds of thing in Plane."""

from roadtest_evaluators.services.things import YES_OR_NO, Kind

ROLES = {"admin": 20, "member": 15, "guest": 5}
GROUPS = ("backlog", "unstarted", "started", "completed", "cancelled")
PRIORITIES = ("urgent", "high", "medium", "low", "none")

KINDS: dict[str, Kind] = {
    "workspace": Kind(("slug",), ("name",)),
    "member": Kind(("user",), ("email", "role"), {"role": tuple(ROLES)}),
    "invitation": Kind(("email",), ("role",), {"role": tuple(ROLES)}),
    "project": Kind(
        ("name",),
        ("identifier", "network", "archived", "lead"),
        {"network": ("public", "secret"), "archived": YES_OR_NO},
        has_text=True,
    ),
    "project_member": Kind(("project", "user"), ("role",), {"role": tuple(ROLES)}),
    "state": Kind(
        ("project", "name"), ("group", "default"), {"group": GROUPS, "default": YES_OR_NO}
    ),
    "label": Kind(("project", "name"), has_text=True),
    "cycle": Kind(
        ("project", "name"),
        ("start_date", "end_date", "archived"),
        {"archived": YES_OR_NO},
        has_text=True,
    ),
    "work_item": Kind(
        ("project", "number", "name"),
        (
            "state",
            "group",
            "priority",
            "assignees",
            "labels",
            "start_date",
            "target_date",
            "parent",
            "cycle",
            "author",
            "archived",
        ),
        {"group": GROUPS, "priority": PRIORITIES, "archived": YES_OR_NO},
        has_text=True,
    ),
    "comment": Kind(("project", "work_item", "author"), ("number",), has_text=True),
    "link": Kind(("project", "work_item", "url"), ("number", "title")),
    "session": Kind(("user",), lasts=False),
    "api_key": Kind(("label",), lasts=False),
}
