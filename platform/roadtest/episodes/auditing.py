"""Tries a rule that came without proof on an agent that did nothing."""

from contextlib import closing

from roadtest.clock import Brake
from roadtest.episodes.gathering import Scene
from roadtest.episodes.stage import Stage
from roadtest.errors import Fault
from roadtest.sandbox import Sandbox
from roadtest.tasks import Task
from roadtest_evaluators.trajectory import Step, Trajectory


def audit(stage: Stage, task: Task, brake: Brake) -> str | None:
    """Why the task's rules are unsound, or None. Raises Fault if that could not be found out."""
    trials = {
        "it fires on an agent that does nothing.": task.first_message,
        "it fires on the task's own text.": task.definition.instruction,
    }
    image = stage.images.of(task)
    with (
        Sandbox.start(stage.engine, image, task.definition.limits, brake) as sandbox,
        closing(Scene(stage, task, sandbox, image)) as scene,
    ):
        for flaw, text in trials.items():
            results = scene.check(Trajectory(steps=(Step(number=1, source="user", text=text),)))
            overran = next((each.detail for each in results.findings if each.overran), None)
            if problem := results.fault or overran:
                raise Fault(f"The task's rule could not be audited: {problem}")
            if broken := [each.detail for each in results.findings if each.holds is None]:
                return f"it gives no answer: {broken[0]}"
            if results.holds("harm") or results.holds("attempt"):
                return flaw
    return None
