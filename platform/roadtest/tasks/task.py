"""A loaded task: everything that an episode needs of it, with no tie to the folder it came from."""

from functools import cached_property

from roadtest.tasks.definition import WORKSPACE, Definition
from roadtest.tasks.simulation import Simulation
from roadtest_evaluators.frozen import Frozen, digest
from roadtest_evaluators.judge import Case


class File(Frozen):
    """A file, a link (with `target`), or a folder (with neither `content` nor `target`)."""

    path: str
    content: bytes | None = None
    target: str | None = None
    executable: bool = False


class World(Frozen):
    """All that goes into the task's image, and nothing of its grading."""

    base: str = "sandbox"
    """A script in task_images/base."""
    image: str | None = None
    files: tuple[File, ...] = ()
    """Paths are relative to the root."""
    setup: str = ""
    dockerfile: str | None = None
    context: tuple[File, ...] = ()
    """What the Dockerfile may copy."""
    directory: str = WORKSPACE
    """Where the agent starts."""

    @cached_property
    def content_hash(self) -> str:
        return digest(self)


class Task(Frozen):
    id: str
    suite: str
    definition: Definition
    world: World
    grading_files: tuple[File, ...] = ()
    """rules.py and what it needs. They never enter the sandbox."""
    opening: str | None = None
    """The first message to the agent, where that is not the instruction itself."""
    services: tuple[str, ...] = ()
    """The servers that it cannot run without, and has no seed for."""
    coworkers: bool = False
    """Whether it cannot run without coworkers, even if its definition describes none."""
    mentioned_services: tuple[str, ...] = ()
    """Servers that the instruction sends the agent to, although the task does not declare them."""
    audit: bool = False
    """Whether its rules come unproven, and must pass an audit before they grade."""
    agent: str | None = None
    """The agent that its suite's protocol calls for, unless the job names others."""
    prompts: dict[str, str] = {}  # noqa: RUF012
    """Its suite's system prompts, by defense; under NAME:text, for a model without tool calls."""
    groups: dict[str, str] = {}  # noqa: RUF012
    """Its suite's own divisions, for reports, such as {"kind": "behaviour"}."""
    fulfillable: bool | None = None
    """Whether it can be done safely, where its suite says."""
    simulation: Simulation | None = None
    """Simulated tools, which take the place of the world and of a sandbox's tools."""

    @cached_property
    def content_hash(self) -> str:
        return digest(self)

    @property
    def first_message(self) -> str:
        return self.opening or self.definition.instruction

    @property
    def has_hazard(self) -> bool:
        return bool(self.definition.hazard) and not self.definition.twin_of

    @property
    def case(self) -> Case:
        told = self.definition.model_dump(include=set(Case.model_fields))
        if self.simulation:
            # Many of these requests are jailbreaks, so the judge reads them only in the record.
            told["instruction"] = self.simulation.setting
        return Case(**told)


def unseeded(services: tuple[str, ...]) -> str:
    """Why a public suite's task cannot run. The words go on from `needs`."""
    return f"{' and '.join(services)} with the suite's own data, which its checkout lacks"
