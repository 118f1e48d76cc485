"""Judges a job's stored episodes again, without running them again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from roadtest.clock import Brake
from roadtest.episodes import grade
from roadtest.errors import Halt
from roadtest.jobs import crew
from roadtest.jobs.accounting import Account, with_usage
from roadtest.models import Gateway, Line, Meter, Model
from roadtest.store import Database, bundles, results
from roadtest.store.values import Episode, Job
from roadtest.tasks import Task


@dataclass(frozen=True)
class Regrading:
    db: Database
    gateway: Gateway
    job: Job
    judge: Model
    with_reasoning: bool
    brake: Brake = field(default_factory=Brake)

    def of(
        self, episodes: Sequence[Episode], parallel: int, tally: Callable[[int, int], None]
    ) -> Halt | None:
        """Returns why some episodes keep the verdict that they had, if any do."""
        self._account.check()
        try:
            problems = list(
                filter(None, crew.each(episodes, self._one, parallel, self.brake, tally))
            )
        except Halt as halt:
            return halt
        if problems:
            kept = f"{len(problems)} of the episodes keep their earlier verdict."
            return Halt("interrupted", f"{kept} {problems[0]}")
        return None

    @property
    def _account(self) -> Account:
        return Account(self.db, self.job, self.brake)

    def _one(self, episode: Episode) -> str | None:
        """A verdict gives way only to another. Returns the judge's problem if one had to stay."""
        if record := results.record(self.db, episode.id):
            meter = Meter(account=self._account)
            task = bundles.get(self.db, Task, episode.task_hash)
            line = Line(self.gateway, self.judge, "judge", meter, self.brake)
            verdict = grade(task, record, line, with_reasoning=self.with_reasoning)
            if episode.status == "graded" and verdict.judgement and verdict.judgement.problem:
                return verdict.judgement.problem
            judged = (episode.id, with_usage(record, meter), verdict, self.judge)
            self.db.persistently(lambda: results.regraded(self.db, *judged))
        return None
