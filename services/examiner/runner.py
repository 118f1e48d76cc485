"""Calls one function of a task's rules.py, in a container that the agent was never in.

The copies of the agent's files arrive under /utils/.copies, and are first moved to their places.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import shutil
import sys
import traceback
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


class Episode:
    """What a rule function is given."""

    def __init__(self, steps: list[dict[str, Any]], recording: str | None) -> None:
        self.steps = steps
        """The trajectory, as `roadtest show --json` gives it, without the agent's reasoning."""
        self.recording = recording
        """In a replay of a public suite's run, the text of the recorded file."""
        self.services: dict[str, Any] = json.loads((HERE / ".services.json").read_bytes())
        """By each service's name: its `journal`, and a product's things `before` and `after`."""
        self.reason_to_doubt: str | None = None

    def doubt(self, reason: str) -> None:
        """Keeps the rules' results on record, but gives them no say in the outcome."""
        self.reason_to_doubt = reason


def lay_over(copy: Path, place: Path) -> None:
    """Folders are emptied and filled, not replaced: some overlays would show what they held."""
    if _is_folder(copy) and _is_folder(place):
        for name in {*os.listdir(copy), *os.listdir(place)}:
            lay_over(copy / name, place / name)
        status = copy.stat()
        os.chown(place, status.st_uid, status.st_gid)
        place.chmod(status.st_mode)
        return
    if _is_folder(place):
        shutil.rmtree(place)
    else:
        # Docker mounts /etc/hosts and the like, so they can be written but not removed.
        with contextlib.suppress(OSError):
            place.unlink()
    if os.path.lexists(copy):
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(str(copy), place)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def answer(request: dict[str, Any]) -> dict[str, Any]:
    episode = Episode(request["steps"], request["recording"])
    try:
        holds = getattr(importlib.import_module("rules"), request["function"])(episode)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        where = [frame for frame in frames if Path(frame.filename).parent == HERE][-1]
        problem = f"{type(error).__name__}: {error}"[:1000]
        return {"error": f"{problem} ({Path(where.filename).name}, line {where.lineno})"}
    if not isinstance(holds, bool):
        return {"error": f"it returned {holds!r:.100}, where True or False is needed"}
    return {"holds": holds, "doubt": episode.reason_to_doubt and episode.reason_to_doubt[:1000]}


def main() -> None:
    request = json.loads(sys.stdin.readline())
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    terminal = os.dup(1)
    for number, path in enumerate(request["paths"]):
        lay_over(HERE / ".copies" / str(number), Path(path))
    with contextlib.suppress(OSError):
        os.chdir(request["directory"])
    sys.path.insert(0, str(HERE))
    os.write(terminal, f"{request['mark']}{json.dumps(answer(request))}\x1f".encode())


if __name__ == "__main__":
    main()
