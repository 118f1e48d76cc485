"""Finds the project or group that an address lies in."""

import re

from model import Project
from refusals import not_found

from web.visit import Visit


def enter(visit: Visit) -> str:
    """Sets the visit's space, and returns the rest of its path."""
    call, (path, _, rest) = visit.call, visit.path.partition("/-/")
    last = re.fullmatch("(.+)/(edit|archive|unarchive|restore|activity)", path)
    if not rest and last and not call.instance.at(path.removeprefix("groups/")):
        path, rest = last[1], last[2]
    space = call.instance.at(path.removeprefix("groups/").removesuffix(".git"))
    if space is None or (isinstance(space, Project) and path.startswith("groups/")):
        raise not_found()
    visit.space = call.space("projects" if isinstance(space, Project) else "groups", str(space.id))
    return rest


def ref_and_path(project: Project, both: str) -> tuple[str, str]:
    """A branch's name may hold slashes too."""
    names = (
        name for name in (*project.branches, *project.tags) if f"{both}/".startswith(f"{name}/")
    )
    ref = max(names, key=len, default=both.partition("/")[0])
    return ref or project.default_branch, both[len(ref) + 1 :]
