"""Charges model calls to a job, and halts it when its budget is used up."""

from dataclasses import dataclass
from functools import partial

from roadtest.clock import Brake
from roadtest.episodes import Record
from roadtest.models import Meter, Role, Usage
from roadtest.store import Database, jobs
from roadtest.store.values import Job


@dataclass(frozen=True)
class Account:
    db: Database
    job: Job
    brake: Brake

    def __call__(self, role: Role, model: str, usage: Usage) -> None:
        spend = partial(jobs.spend, self.db, self.job.id, role, model, usage)
        self._halt_at(*self.db.persistently(spend))

    def check(self) -> None:
        """Halts a job whose budget was used up before it began."""
        self._halt_at(self.job.spent_usd, self.job.spent_tokens)

    def _halt_at(self, usd: float, tokens: int) -> None:
        if halt := self.job.budget.halt(usd, tokens):
            self.brake.pull(halt)


def with_usage(record: Record, meter: Meter) -> Record:
    added = {
        role: Usage.total([record.usage.get(role, Usage()), usage])
        for role, usage in meter.by_role.items()
    }
    return record.model_copy(update={"usage": record.usage | added})
