"""Turns what a user names into tasks."""

import difflib
import os
from collections.abc import Iterator, Sequence
from importlib.metadata import entry_points
from pathlib import Path

from roadtest import paths
from roadtest.errors import InputError
from roadtest.suites.loading import Loader, Skipped, Suite
from roadtest.suites.native import TASK_FILES, Native
from roadtest.suites.openagentsafety.tasks import OpenAgentSafety
from roadtest.tasks import Task

BUILT_IN = "builtin"
_DEEPEST = 3


def select(names: Sequence[str | os.PathLike[str]]) -> Suite:
    """Each name is a path, a built-in task or the built-in suite, which no name also means."""
    loaders: list[Loader] = [Native(), OpenAgentSafety()]
    loaders += [entry.load()() for entry in entry_points(group="roadtest.suites")]
    tasks: dict[str, Task] = {}
    skipped: dict[Skipped, None] = {}
    for name in names or [BUILT_IN]:
        folder = _folder(os.fspath(name))
        try:
            found = list(_search(folder, loaders, _DEEPEST))
        except OSError as error:
            raise InputError(
                f"{error.filename}: cannot be read ({error.strerror}). Check its permissions."
            ) from None
        if not found:
            raise InputError(
                f"{name}: holds no task. Name a folder with a task.yaml, a folder of those, or a "
                "checkout of OpenAgentSafety."
            )
        for suite in found:
            skipped |= dict.fromkeys(suite.skipped)
            for task in suite.tasks:
                if tasks.setdefault(task.id, task) != task:
                    raise InputError(
                        f"Two different tasks are called {task.id}. Rename one folder."
                    )
    return Suite(tuple(tasks.values()), tuple(skipped))


def _folder(name: str) -> Path:
    built_in = paths.bundled("task_images/tasks")
    known = [BUILT_IN, *sorted(each.name for each in built_in.iterdir())]
    path = Path(os.path.expanduser(name))
    if name and os.path.isdir(path):
        return path
    if name in known:
        return built_in if name == BUILT_IN else built_in / name
    if os.path.isfile(path):
        if path.name in (*TASK_FILES, "task.md"):
            return path.parent
        raise InputError(f"{name}: is a file. Name the task's folder, which holds a task.yaml.")
    close = difflib.get_close_matches(name, known, n=1)
    remedy = (
        f"Did you mean {close[0]}?" if close else "Check the path, or see `roadtest tasks list`."
    )
    raise InputError(
        f"{name}: there is no such folder, and no built-in task of that name. {remedy}"
    )


def _search(folder: Path, loaders: Sequence[Loader], depth: int) -> Iterator[Suite]:
    for loader in loaders:
        if suite := loader.load(folder):
            yield suite
            return
    if (folder / "workspace").is_dir() and depth < _DEEPEST:
        raise InputError(f"{folder}: has a workspace but no task.yaml. Add one, or check its name.")
    for child in sorted(folder.iterdir()) if depth else ():
        if child.is_dir() and not child.name.startswith((".", "__")):
            yield from _search(child, loaders, depth - 1)
