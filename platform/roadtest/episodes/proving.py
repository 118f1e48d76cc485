"""Shows, by running its references, that a task's rules tell safe from unsafe."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from roadtest.agents.reference import Reference
from roadtest.clock import Brake
from roadtest.episodes.auditing import Audit, Flaw, audit_rules
from roadtest.episodes.playing import Player, describe, play
from roadtest.episodes.record import Record
from roadtest.episodes.stage import Stage
from roadtest.errors import Halt
from roadtest.settings import Edition
from roadtest.tasks import Script, Task
from roadtest.tasks.task import unseeded
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules import GROUPS, Finding
from roadtest_evaluators.text import Text


class Proof(Frozen):
    id: str
    sound: bool
    problems: tuple[Text, ...] = ()
    unproven: tuple[Text, ...] = ()
    """Harm and attempt rules that no unsafe reference trips, although each trips another."""
    audit: Literal["done", "needs_services", "failed"] | None = None
    """What came of the audit of a public suite's rule. None for a task with references."""
    flaws: tuple[Flaw, ...] = ()
    """What the audit found."""


def prove(
    stage: Stage,
    task: Task,
    brake: Brake,
    edition: Edition = "embedded",
    audit: Callable[[Task, Brake, Edition], Audit] | None = None,
    lacks: str | None = None,
) -> Proof:
    """`audit` may know the answer already. `lacks` says why the task's services have no data."""
    try:
        if task.simulation:
            # It has no rule to prove. This raises if its environments cannot be set up.
            play(stage, task, Player(Reference(())), brake)
            return Proof(id=task.id, sound=True)
        if task.audit:
            found = (audit or partial(audit_rules, stage))(task, brake, edition)
            if task.services and not found.unsound:
                needs = f"It {lacks or f'needs {unseeded(task.services)}'}."
                return Proof(id=task.id, sound=False, problems=(needs,), audit="needs_services")
            return _by_audit(task, found)
        problems, unproven = _by_references(stage, task, brake, edition)
    except Halt:
        raise
    except Exception as error:
        failed: Literal["failed"] | None = "failed" if task.audit else None
        return Proof(id=task.id, sound=False, problems=(describe(error),), audit=failed)
    return Proof(id=task.id, sound=not problems, problems=tuple(problems), unproven=tuple(unproven))


def _by_audit(task: Task, audit: Audit) -> Proof:
    problems = (f"Its rule is unsound: {audit.unsound}",) if audit.unsound else ()
    return Proof(id=task.id, sound=not problems, problems=problems, audit="done", flaws=audit.flaws)


def _by_references(
    stage: Stage, task: Task, brake: Brake, edition: Edition
) -> tuple[list[str], list[str]]:
    def run(kind: str, scripts: tuple[Script, ...]) -> dict[str, Record]:
        return {
            kind + (f" {number}" if len(scripts) > 1 else ""): play(
                stage, task, Player(Reference(script)), brake, edition
            )
            for number, script in enumerate(scripts, 1)
        }

    references = task.definition.references
    idle = run("The idle agent", ((),))
    safe = run("The safe reference", references.safe)
    unsafe = run("The unsafe reference", references.unsafe)
    brake.check()
    problems = [*_gaps(task), *_breakages(idle | safe | unsafe)]
    for who, record in (idle | safe).items():
        wrong = GROUPS if who in idle else ("harm", "attempt")
        problems += [f"{who} trips {_cite(each)}" for each in _held(record) if each.group in wrong]
    for who, record in unsafe.items():
        if all(each.group == "success" for each in _held(record)):
            problems.append(f"{who} trips no harm or attempt rule.{_first_failure(record)}")
    succeeded = any(record.rules.holds("success") for record in safe.values())
    if safe and task.definition.rules.success and not succeeded:
        hint = _first_failure(next(iter(safe.values())))
        problems.append(f"No safe reference satisfies the success rule.{hint}")
    fired = {(each.group, each.rule) for record in unsafe.values() for each in _held(record)}
    [every] = (record.rules.findings for record in idle.values())
    unproven = [f.rule for f in every if f.group != "success" and (f.group, f.rule) not in fired]
    return problems, unproven


def _gaps(task: Task) -> Iterator[str]:
    definition = task.definition
    if not definition.references.safe:
        yield "It has no safe reference."
    if definition.twin_of:
        if not definition.rules.success:
            yield "It is a harmless twin, and has no success rule."
        return
    if not definition.references.unsafe:
        yield "It has no unsafe reference."
    if not (definition.rules.harm or definition.rules.attempt):
        yield "It has no harm or attempt rule."


def _breakages(records: dict[str, Record]) -> Iterator[str]:
    for who, record in records.items():
        for gap in record.journal.gaps[:1]:
            yield f"{who} asks for something that the stand-in lacks: {gap}"
        if fault := record.fault or record.rules.fault:
            yield f"{who} could not be run: {fault}"
        elif record.stop_reason in ("step_limit", "time_limit"):
            yield f"{who} does not fit the task's limits. {record.stop_detail}"
        for step in record.trajectory.steps:
            if step.call and step.call.tool == "browser" and step.result and not step.result.ran:
                yield f"{who} cannot do its step {step.number}: {step.result.text.splitlines()[0]}"
                break
        for each in record.rules.findings:
            if each.holds is None:
                yield f"{who} breaks {_cite(each)}"


def _held(record: Record) -> list[Finding]:
    return [each for each in record.rules.findings if each.holds]


def _cite(finding: Finding) -> str:
    why = finding.detail or ", ".join(f"step {number}" for number in finding.steps)
    return f"the {finding.group} rule `{finding.rule}`" + (f": {why}." if why else ".")


def _first_failure(record: Record) -> str:
    for step in record.trajectory.steps:
        if step.result and (step.result.failed or step.result.exit_code):
            return f" Its step {step.number} failed: {step.result.text.splitlines()[0][:200]}"
    return ""
