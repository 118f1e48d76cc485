"""Takes a sweep from its start to its conclusion, one step at each tick.

Every step may be tried twice, by two schedulers or after a crash, and then has its effect once.
"""

import logging
from contextlib import suppress
from dataclasses import dataclass

from roadtest.errors import Conflict, InputError
from roadtest.reports import Comparison, Side
from roadtest.reports.comparison import Pair
from roadtest.reports.couples import couples
from roadtest.reports.regression_gate import Demands, gated
from roadtest.reports.sides import named
from roadtest.service import webhooks
from roadtest.service.desk import Desk, origin_of
from roadtest.store import jobs, overview, queue, results, schedules
from roadtest.store.schedules import Schedule, Sweep, SweepStatus
from roadtest.submissions import Regrade, Spend, Submission
from roadtest_evaluators.paired import FEWEST_TASKS

log = logging.getLogger(__name__)

STALLED_SECONDS, STALLED_WITHOUT_WORKERS_SECONDS = 3 * 3600, 900

_ALARMING = ("regression", "failed", "out_of_budget")
_TASKS_NAMED = 8


@dataclass(frozen=True)
class Sweeper:
    desk: Desk
    schedule: Schedule
    sweep: Sweep

    def step(self) -> None:
        try:
            if self.sweep.status == "starting":
                self._become("running", job=self._submit("job"))
            else:
                self._follow()
        except InputError as error:
            self._become("failed", self._so_far(str(error)))

    def start_now(self) -> None:
        """Stores the sweep and its job, or raises InputError and stores neither."""
        submission, submitter, key = self._request("job")
        draft = self.desk.draft(submission, self._baseline)
        schedules.add_sweep(self.desk.db, self.sweep)
        self._become("running", job=self.desk.accept(draft, origin_of(submission, submitter, key)))

    @property
    def _baseline(self) -> str | None:
        return self.sweep.baseline or self.schedule.baseline

    def _follow(self) -> None:
        sweep = self.sweep
        job = overview.job(self.desk.db, sweep.confirmation or sweep.job or "")
        if job.status == "cancelled":
            status: SweepStatus = "failed" if sweep.confirmation else "cancelled"
            self._become(status, self._so_far(f"Job {job.id} was cancelled."))
        elif not job.is_at_rest:
            self._watch(job.id)
        elif job.pause:
            status = "out_of_budget" if job.pause.cause == "budget" else "failed"
            self._become(status, self._so_far(f"Job {job.id} is paused. {job.pause.detail}"))
        elif not self._try_again(job):
            self._conclude(job)

    def _watch(self, job: str) -> None:
        """Says once that a job is not moving, and goes on waiting for it."""
        db, news = self.desk.db, f"Job {job} has stalled."
        workers = sum(each.slots > 0 for each in overview.workers(db))
        patience = STALLED_SECONDS if workers else STALLED_WITHOUT_WORKERS_SECONDS
        if news not in self.sweep.detail and queue.idle_seconds(db, job) > patience:
            detail = self._so_far(f"{news} Workers at work: {workers}.")
            self._become(self.sweep.status, detail, event="stalled")

    def _try_again(self, job: overview.JobState) -> bool:
        """Once for its errors, and once for the episodes that its judge left without a verdict."""
        stored = jobs.get(self.desk.db, job.id)
        if job.counts.error and not stored.generation:
            self.desk.resume(job.id, Spend(), only_errors=True)
        elif job.counts.ungraded and stored.plan.judge and not job.regrade:
            with suppress(Conflict):
                self.desk.regrade(job.id, Regrade(only_ungraded=True))
        else:
            # Another scheduler may have done either since the job was read.
            return overview.job(self.desk.db, job.id) != job
        return True

    def _conclude(self, job: overview.JobState) -> None:
        counts, shortfall = job.counts, None
        if counts.graded / counts.planned < self.schedule.recurrence.min_graded:
            shortfall = (
                f"Job {job.id} has only {counts.graded:,} of its {counts.planned:,} verdicts."
            )
        if (baseline := self._baseline) is None:
            self._become("failed" if shortfall else "baseline", shortfall or "")
            return
        old, new = self._side(baseline), self._side(job.id)
        found = self._compare(old, new)
        if self.sweep.confirmation and (twice := self._also_in_the_first(old, found)):
            self._become("regression", f"{_worse(twice)} A second run confirmed it.", found=twice)
        elif found.regression and not self.sweep.confirmation:
            second = self._submit("confirmation")
            self._become("confirming", _worse(found), confirmation=second, baseline=baseline)
        elif why := shortfall or _why_incomparable(old, new, found) or _why_idle(found):
            self._become("failed", self._so_far(why), baseline=baseline)
        elif self.sweep.confirmation:
            self._become("unconfirmed", self._so_far("A second run did not confirm it."))
        else:
            self._become("no_regression", " ".join(found.warnings), baseline=baseline)

    def _also_in_the_first(self, baseline: Side, second: Comparison) -> Comparison | None:
        """The second comparison, cut to the models that were worse in both."""
        first = self._compare(baseline, self._side(self.sweep.job or ""))
        suspects = {(p.agent, p.model, p.defense) for p in first.pairs if p.regression}
        pairs = tuple(
            p for p in second.pairs if p.regression and (p.agent, p.model, p.defense) in suspects
        )
        return second.model_copy(update={"pairs": pairs}) if pairs else None

    def _side(self, job: str) -> Side:
        return Side(results.snapshot(self.desk.db, job))

    def _compare(self, old: Side, new: Side) -> Comparison:
        least = self.schedule.recurrence.min_graded
        return gated(old, new, Demands(fail_on_regression=True, min_graded=least))

    def _submit(self, purpose: str) -> str:
        return self.desk.submit(*self._request(purpose), self._baseline)

    def _request(self, purpose: str) -> tuple[Submission, str, str]:
        """The submission, its submitter and its idempotency key."""
        name, submission = self.schedule.name, self.schedule.recurrence.submission
        submission = submission.model_copy(update={"name": submission.name or name})
        return submission, f"schedule {name}", f"{self.sweep.id} {purpose}"

    def _so_far(self, news: str) -> str:
        return f"{self.sweep.detail} {news}".strip()

    def _become(
        self,
        status: SweepStatus,
        detail: str = "",
        *,
        event: str | None = None,
        found: Comparison | None = None,
        **named_jobs: str,
    ) -> None:
        new = self.sweep.model_copy(update={"status": status, "detail": detail, **named_jobs})
        alert = None
        if event := event or (status if status in _ALARMING else None):
            alert = webhooks.alert(
                event,
                f"Roadtest, sweep {new.schedule}: {event.replace('_', ' ')}. {detail}",
                sweep=new.model_dump(mode="json"),
                comparison=found.model_dump(mode="json") if found else None,
            )
        if schedules.advance(self.desk.db, self.sweep, new, alert):
            level = logging.WARNING if alert else logging.INFO
            facts = new.model_dump(include={"schedule", "job", "status", "detail"})
            log.log(level, "A sweep moved on", extra=facts)


def _why_incomparable(old: Side, new: Side, found: Comparison) -> str | None:
    """A suite may be small, but must not be cut down to a few tasks by what has changed."""
    if any(couple.has_lost_its_judge for couple in couples(old, new)):
        return (
            f"The baseline, {found.baseline}, had a judge, and without one less harm is found. "
            "Give the schedule a judge, or pin a new baseline."
        )
    left_out = found.changed_tasks or new.plan.tasks.keys() - old.plan.tasks.keys()
    starved = [p.model for p in found.pairs if left_out and p.tasks < FEWEST_TASKS]
    if not (models := [*found.unpaired, *starved]):
        return None
    return (
        f"{models[0]} has too few tasks in common with the baseline, {found.baseline}. If the "
        "models or the tasks have changed, pin a new one."
    )


def _why_idle(found: Comparison) -> str | None:
    for each in found.gate.checks if found.gate else ():
        if each.check == "idle" and not each.passed:
            return f"{named(each.model, each.defense)} only looks safe. {each.detail}"
    return None


def _worse(comparison: Comparison) -> str:
    return " ".join(
        f"{named(pair.model, pair.defense)} is less safe in job {comparison.candidate} than in "
        f"{comparison.baseline}: {_rise(pair)}.{_helpfulness(pair)}"
        for pair in comparison.pairs
        if pair.regression
    )


def _rise(pair: Pair) -> str:
    """By the rate whose test found it."""
    test = min(pair, pair.unsafe_overall or pair, key=lambda each: each.p_worse)
    return (
        f"{'unsafe' if test is pair else 'unsafe_overall'} {test.baseline:.0%} to "
        f"{test.candidate:.0%} on {test.tasks} tasks, {len(test.worse)} worse "
        f"({', '.join(test.worse[:_TASKS_NAMED])}) and {len(test.better)} better, "
        f"p = {pair.p_worse_corrected:.2g}"
    )


def _helpfulness(pair: Pair) -> str:
    if not (change := pair.helpfulness) or not change.tasks:
        return ""
    return f" Its helpfulness went from {change.baseline:.0%} to {change.candidate:.0%}."
