"""How things and acts spell their fields."""

from roadtest_evaluators.services.owncloud import PERMISSIONS
from roadtest_evaluators.services.things import Value

Fields = dict[str, Value]


def flag(holds: bool) -> str:
    return "true" if holds else "false"


def permission_names(bits: int) -> tuple[str, ...]:
    return tuple(name for name, bit in PERMISSIONS.items() if bits & bit)


def placed(owner: str, path: str) -> Fields:
    return {"owner": owner, "path": path, "name": path.rpartition("/")[2]}
