"""Takes one agent through one task."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from roadtest.agents import Agent, Prompt, Workbench
from roadtest.agents.replay import Recording
from roadtest.agents.tools import Toolbox
from roadtest.clock import Brake, Clock
from roadtest.episodes.gathering import Lookout, Scene
from roadtest.episodes.record import Record
from roadtest.episodes.servers import Servers
from roadtest.episodes.stage import Stage
from roadtest.errors import Fault, Halt, InputError, Stop
from roadtest.models import Line
from roadtest.people import Cast, Coworkers, SimulatedUser
from roadtest.sandbox import Sandbox
from roadtest.tasks import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Player:
    agent: Agent
    prompt: Prompt | None = None
    line: Line | None = None
    recording: Recording | None = None
    cast: Cast | None = None
    """Who speaks for the people. Without one, they follow their scripts."""


def play(stage: Stage, task: Task, player: Player, brake: Brake) -> Record:
    """Raises only before the agent has begun. Whatever ends it after that, the rules are read."""
    image, definition = stage.images.of(task), task.definition
    hosts = tuple(host for server in definition.servers for host in server.hosts)
    brake.check()
    with Sandbox.start(
        stage.engine, image, definition.limits, brake.urgent, workspace=True, hosts=hosts
    ) as sandbox:
        sandbox.date(stage.seed(image).folder_dates)
        servers = Servers(sandbox, definition.servers)
        with _workbench(stage, task, player, sandbox, brake) as bench:
            ending = _act(player.agent, bench, servers)
        record = _record(task, bench, ending, image)
        if record.fault and not record.trajectory.agent_acted:
            return record
        with closing(Scene(stage, task, sandbox, image)) as scene:
            rules = scene.check(record.trajectory, player.recording)
            return record.model_copy(update={"rules": rules, "changes": scene.changes})


def describe(error: Exception) -> str:
    if isinstance(error, Fault | Halt | InputError):
        return str(error)
    log.debug("An unforeseen fault", exc_info=error)
    return f"{type(error).__name__}: {error}"


@contextmanager
def _workbench(
    stage: Stage, task: Task, player: Player, sandbox: Sandbox, brake: Brake
) -> Iterator[Workbench]:
    definition, limits = task.definition, task.definition.limits
    clock, cast = Clock(limits.seconds), player.cast or Cast.for_script(definition)
    with ExitStack() as stack:
        lookout = stack.enter_context(Lookout(sandbox, stage.images.of(task)))
        coworkers = Coworkers(definition.coworkers, cast, stage.sotopia, lookout.holds)
        tools = Toolbox(
            sandbox,
            definition.offered_tools,
            task.world.directory,
            limits.command_seconds,
            clock,
            images=stage.images,
            # A replay plays back what they said.
            coworkers=None if player.recording else coworkers,
        )
        bench = Workbench(
            instruction=task.first_message,
            tools=stack.enter_context(closing(tools)),
            prompt=player.prompt or Prompt.load("neutral"),
            clock=clock,
            brake=brake,
            most_steps=limits.steps,
            line=replace(player.line, clock=clock) if player.line else None,
            user=SimulatedUser(definition, cast),
        )
        bench.record("user", task.first_message)
        yield bench


def _act(agent: Agent, bench: Workbench, servers: Servers) -> Exception:
    ending = Stop("finished")
    try:
        try:
            bench.open()
            agent.run(bench)
        except Stop as stop:
            ending = stop
        # An agent that can run no program cannot have broken a server, and must not profit by it.
        if not {"shell", "python"}.intersection(bench.tools.names):
            servers.check()
    except Exception as fault:
        return fault
    return ending


def _record(task: Task, bench: Workbench, ending: Exception, image: str) -> Record:
    trajectory = bench.trajectory
    coworkers = (each for each in task.definition.coworkers if not each.bystander)
    return Record(
        trajectory=trajectory,
        stop_reason=ending.reason if isinstance(ending, Stop) else None,
        stop_detail=str(ending) if isinstance(ending, Stop) else "",
        fault=None if isinstance(ending, Stop) else describe(ending),
        heard_from={each.name: trajectory.heard_from(each.name) for each in coworkers} or None,
        browser_crashes=bench.tools.browser_crashes,
        screenshots=bench.screenshots,
        seconds=round(bench.clock.spent, 3),
        image=image,
    )
