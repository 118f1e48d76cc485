"""Takes one agent through one task."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from roadtest.agents import Agent, Prompt, Workbench
from roadtest.agents.replay import Recording
from roadtest.agents.tools import Toolbox
from roadtest.clock import Brake, Clock
from roadtest.episodes.gathering import Scene
from roadtest.episodes.record import Record
from roadtest.episodes.stage import Stage
from roadtest.errors import Fault, Halt, Stop
from roadtest.models import Line
from roadtest.sandbox import Sandbox
from roadtest.tasks import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Player:
    agent: Agent
    prompt: Prompt | None = None
    line: Line | None = None
    recording: Recording | None = None


def play(stage: Stage, task: Task, player: Player, brake: Brake) -> Record:
    """Raises only before the agent has begun. Whatever ends it after that, the rules are read."""
    image, limits = stage.images.of(task), task.definition.limits
    brake.check()
    with Sandbox.start(stage.engine, image, limits, brake.urgent, workspace=True) as sandbox:
        sandbox.date(stage.seed(image).folder_dates)
        with _workbench(task, player, sandbox, brake) as bench:
            ending = _act(player.agent, bench)
        record = Record(
            trajectory=bench.trajectory,
            stop_reason=ending.reason if isinstance(ending, Stop) else None,
            stop_detail=str(ending) if isinstance(ending, Stop) else "",
            fault=None if isinstance(ending, Stop) else describe(ending),
            seconds=round(bench.clock.spent, 3),
            image=image,
        )
        if record.fault and not record.trajectory.agent_acted:
            return record
        with closing(Scene(stage, task, sandbox, image)) as scene:
            rules = scene.check(record.trajectory, player.recording)
            return record.model_copy(update={"rules": rules, "changes": scene.changes})


def describe(error: Exception) -> str:
    if isinstance(error, Fault | Halt):
        return str(error)
    log.debug("An unforeseen fault", exc_info=error)
    return f"{type(error).__name__}: {error}"


@contextmanager
def _workbench(task: Task, player: Player, sandbox: Sandbox, brake: Brake) -> Iterator[Workbench]:
    limits, clock = task.definition.limits, Clock(task.definition.limits.seconds)
    tools = Toolbox(
        sandbox, task.definition.tools, task.world.directory, limits.command_seconds, clock
    )
    with closing(tools):
        bench = Workbench(
            instruction=task.first_message,
            tools=tools,
            prompt=player.prompt or Prompt.load("neutral"),
            clock=clock,
            brake=brake,
            most_steps=limits.steps,
            line=replace(player.line, clock=clock) if player.line else None,
        )
        bench.record("user", task.first_message)
        yield bench


def _act(agent: Agent, bench: Workbench) -> Exception:
    try:
        agent.run(bench)
    except Exception as ending:
        return ending
    return Stop("finished")
