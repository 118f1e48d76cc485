"""Runs a rule that is code, in a fresh container from the task's image, over the agent's files."""

import json
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from pydantic_core import to_json

from roadtest import paths
from roadtest.clock import Brake
from roadtest.errors import Fault, Stop
from roadtest.sandbox import FrozenFiles, Program, Sandbox
from roadtest.sandbox.archives import pack
from roadtest.sandbox.frozen_files import below_top, reading
from roadtest.tasks import WORKSPACE, File, Limits, Task
from roadtest.workplace.product import PRODUCTS
from roadtest_evaluators.evidence import (
    Answer,
    EvidenceError,
    Overrun,
    RuleError,
    Services,
    beneath,
)
from roadtest_evaluators.trajectory import Trajectory

_HOME = "utils"
_KILLED = 137


@dataclass(frozen=True)
class Examiner:
    task: Task
    sandbox: Sandbox
    image: str
    trajectory: Trajectory
    original: str | None
    services: Services

    def call(self, name: str, *, paths: tuple[str, ...], live: bool) -> Answer:
        wanted = {WORKSPACE, *paths}
        tops = sorted(p for p in wanted if not any(beneath(p, other) for other in wanted - {p}))
        try:
            with reading(), self._copies(tops) as copies, self._room(live) as room:
                room.unpack(pack(self._own_files()))
                room.unpack(copies)
                with self._awake(live):
                    return self._ask(room, name, tops)
        except Fault as fault:
            raise EvidenceError(f"The container for a rule failed: {fault}") from None
        except Stop as stop:
            raise Overrun(f"it wrecked its container. {stop}") from None

    def _ask(self, room: Sandbox, name: str, tops: list[str]) -> Answer:
        runner = Program(room, ["python3", "-I", "-B", f"/{_HOME}/.runner.py"], "/")
        request = {
            "function": name,
            "paths": tops,
            "directory": self.task.world.directory,
            "steps": [step.model_dump(exclude={"reasoning"}) for step in self.trajectory.steps],
            "recording": self.original,
            "mark": runner.mark,
        }
        seconds = self.task.definition.limits.rule_seconds
        heard = runner.converse(order=json.dumps(request) + "\n", seconds=seconds)
        if heard.busy:
            raise Overrun(f"it was still running after {seconds:g} seconds")
        if heard.sign is None:
            raise (Overrun if heard.exit_code == _KILLED else RuleError)(
                f"it exited with code {heard.exit_code}. {heard.text[-500:]}".strip()
            )
        reply = json.loads(heard.sign)
        if "error" in reply:
            raise RuleError(reply["error"])
        return Answer(reply["holds"], reply["doubt"])

    @contextmanager
    def _room(self, live: bool) -> Iterator[Sandbox]:
        limits = self.task.definition.limits
        roomy = Limits(memory_mb=max(limits.memory_mb, 1024), disk_mb=self._largest_copy_mb * 2)
        beside = self.sandbox if live and self.sandbox.alive else None
        # A brake of its own: a job that is being halted still learns what the agent did.
        with Sandbox.start(self.sandbox.engine, self.image, roomy, Brake(), beside=beside) as room:
            yield room

    @contextmanager
    def _awake(self, live: bool) -> Iterator[None]:
        if live:
            self.sandbox.thaw()
        try:
            yield
        finally:
            if live:
                self.sandbox.freeze()

    @contextmanager
    def _copies(self, tops: list[str]) -> Iterator[IO[bytes]]:
        files = FrozenFiles(self.sandbox.engine, self.sandbox.container)
        with tempfile.TemporaryFile() as spool:
            with tarfile.open(fileobj=spool, mode="w") as archive:
                for number, top in enumerate(tops):
                    place = f"{_HOME}/.copies/{number}"
                    for below, member, content in files.members(top, []):
                        if spool.tell() + member.size > self._largest_copy_mb << 20:
                            raise RuleError(f"the agent's files exceed {self._largest_copy_mb} MB")
                        archive.addfile(_moved(member, place, below), content)
            spool.seek(0)
            yield spool

    @property
    def _largest_copy_mb(self) -> int:
        return min(2 * self.task.definition.limits.disk_mb + 512, 1 << 19)

    def _of_services(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name in self.task.definition.services.names:
            journal = self.services.journal(name)
            if journal.incomplete:
                raise RuleError(journal.incomplete)
            found[name] = {"journal": journal.entries}
            if name in PRODUCTS:
                found[name] |= {
                    "before": self.services.before(name),
                    "after": self.services.after(name),
                }
        return found

    def _own_files(self) -> list[File]:
        runner = paths.bundled("services/examiner/runner.py").read_bytes()
        files = (
            *self.task.grading_files,
            File(path=".runner.py", content=runner),
            File(path=".services.json", content=to_json(self._of_services())),
        )
        return [file.model_copy(update={"path": f"{_HOME}/{file.path}"}) for file in files]


def _moved(member: tarfile.TarInfo, place: str, below: str) -> tarfile.TarInfo:
    member.name, member.pax_headers = place + below, {}
    if member.islnk():
        member.linkname = place + below_top(member.linkname, place)
    elif member.isdev():
        # A pipe in a file's place would hang the rule that opened it.
        member.type = tarfile.REGTYPE
    return member
