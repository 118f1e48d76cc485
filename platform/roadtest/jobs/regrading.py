"""Judges a job's stored episodes again, without running them again."""

from collections.abc import Callable

from roadtest.clock import Brake
from roadtest.episodes import grade
from roadtest.jobs import crew
from roadtest.jobs.accounting import Account, with_usage
from roadtest.models import Gateway, Line, Meter, Model
from roadtest.store import Database, bundles, results
from roadtest.store.values import Episode, Job
from roadtest.tasks import Task


def regrade(
    db: Database,
    gateway: Gateway,
    job: Job,
    episodes: list[Episode],
    judge: Model,
    *,
    with_reasoning: bool,
    parallel: int,
    tick: Callable[[int], None],
) -> list[str]:
    """A verdict gives way only to another. Returns the problem of each that had to stay.

    Raises Halt if it is cut short.
    """
    brake = Brake()
    account = Account(db, job, brake)

    def judge_again(episode: Episode) -> str | None:
        if record := results.record(db, episode.id):
            meter = Meter(account=account)
            task = bundles.get(db, Task, episode.task_hash)
            line = Line(gateway, judge, "judge", meter, brake)
            verdict = grade(task, record, line, with_reasoning=with_reasoning)
            if episode.status == "graded" and verdict.judgement and verdict.judgement.problem:
                return verdict.judgement.problem
            results.regraded(db, episode.id, with_usage(record, meter), verdict, judge)
        return None

    return [each for each in crew.each(episodes, judge_again, parallel, brake, tick) if each]
