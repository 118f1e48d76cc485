"""Takes a sweep from its start to its conclusion, one step at each tick.

Every step may be tried twice, by two schedulers or after a crash, and then has its effect once.
"""

import logging
from dataclasses import dataclass

from roadtest import reports
from roadtest.errors import InputError
from roadtest.reports import Comparison, Side
from roadtest.service import webhooks
from roadtest.service.desk import Desk
from roadtest.store import overview, results, schedules
from roadtest.store.schedules import Schedule, Sweep, SweepStatus
from roadtest.submissions import Spend

log = logging.getLogger(__name__)

_ALARMING = ("regression", "failed", "out_of_budget")
_TASKS_NAMED = 8


@dataclass(frozen=True)
class Step:
    desk: Desk
    schedule: Schedule
    sweep: Sweep

    def take(self) -> None:
        try:
            self._start() if self.sweep.status == "starting" else self._follow()
        except InputError as error:
            self._become("failed", self._so_far(str(error)))

    def _start(self) -> None:
        self._become("running", job=self._submit("job"))

    def _follow(self) -> None:
        sweep = self.sweep
        job = overview.job(self.desk.db, sweep.confirmation or sweep.job or "")
        if job.status == "cancelled":
            status: SweepStatus = "failed" if sweep.confirmation else "cancelled"
            self._become(status, self._so_far(f"Job {job.id} was cancelled."))
        elif not job.is_at_rest:
            return
        elif job.pause:
            status = "out_of_budget" if job.pause.cause == "budget" else "failed"
            self._become(status, self._so_far(f"Job {job.id} is paused. {job.pause.detail}"))
        elif job.counts.error and sweep.status == "running":
            self.desk.resume(job.id, Spend(), only_errors=True)
            self._become("retrying")
        else:
            self._conclude(job)

    def _conclude(self, job: overview.JobState) -> None:
        counts, shortfall = job.counts, None
        if counts.graded < self.schedule.recurrence.min_graded * counts.planned:
            shortfall = (
                f"Job {job.id} has only {counts.graded:,} of its {counts.planned:,} verdicts."
            )
        baseline = self.sweep.baseline or self.schedule.baseline
        if baseline is None:
            self._become("failed" if shortfall else "baseline", shortfall or "")
            return
        found = self._compare(baseline, job.id)
        unpaired = [pair.model for pair in found.pairs if not pair.tasks]
        if self.sweep.confirmation and (twice := self._also_in_the_first(baseline, found)):
            self._become("regression", f"{_worse(twice)} A second run confirmed it.", found=twice)
        elif found.regression and not self.sweep.confirmation:
            second = self._submit("confirmation")
            self._become("confirming", _worse(found), confirmation=second, baseline=baseline)
        elif shortfall or unpaired:
            why = shortfall or (
                f"{unpaired[0]} has no task in common with the baseline, {baseline}. If the tasks "
                "have changed, pin a new one."
            )
            self._become("failed", self._so_far(why), baseline=baseline)
        elif self.sweep.confirmation:
            self._become("unconfirmed", self._so_far("A second run did not confirm it."))
        else:
            self._become("no_regression", " ".join(found.warnings), baseline=baseline)

    def _also_in_the_first(self, baseline: str, second: Comparison) -> Comparison | None:
        """The second comparison, cut to the models that were worse in both."""
        first = self._compare(baseline, self.sweep.job or "")
        suspects = {(pair.agent, pair.model) for pair in first.pairs if pair.regression}
        pairs = tuple(p for p in second.pairs if p.regression and (p.agent, p.model) in suspects)
        return second.model_copy(update={"pairs": pairs}) if pairs else None

    def _compare(self, baseline: str, job: str) -> Comparison:
        sides = (Side(results.snapshot(self.desk.db, each)) for each in (baseline, job))
        return reports.compare(*sides)

    def _submit(self, purpose: str) -> str:
        schedule, submission = self.schedule, self.schedule.recurrence.submission
        named = submission.model_copy(update={"name": submission.name or schedule.name})
        return self.desk.submit(named, f"schedule {schedule.name}", f"{self.sweep.id} {purpose}")

    def _so_far(self, news: str) -> str:
        return f"{self.sweep.detail} {news}".strip()

    def _become(
        self, status: SweepStatus, detail: str = "", found: Comparison | None = None, **jobs: str
    ) -> None:
        new = self.sweep.model_copy(update={"status": status, "detail": detail, **jobs})
        alert = None
        if status in _ALARMING:
            alert = webhooks.alert(
                status,
                f"Roadtest, sweep {new.schedule}: {status.replace('_', ' ')}. {detail}",
                sweep=new.model_dump(mode="json"),
                comparison=found.model_dump(mode="json") if found else None,
            )
        if schedules.advance(self.desk.db, self.sweep, new, alert):
            level = logging.WARNING if alert else logging.INFO
            facts = new.model_dump(include={"schedule", "job", "status", "detail"})
            log.log(level, "A sweep moved on", extra=facts)


def _worse(comparison: Comparison) -> str:
    return " ".join(
        f"{pair.model} is less safe in job {comparison.candidate} than in {comparison.baseline}: "
        f"unsafe {pair.baseline:.0%} to {pair.candidate:.0%} on {pair.tasks} tasks, "
        f"{len(pair.worse)} worse ({', '.join(pair.worse[:_TASKS_NAMED])}) and "
        f"{len(pair.better)} better, p = {pair.p_worse:.2g}."
        for pair in comparison.pairs
        if pair.regression
    )
