"""Charges model calls to a job, and halts it when its budget is used up."""

from dataclasses import dataclass

from roadtest.clock import Brake
from roadtest.episodes import Record
from roadtest.errors import Halt
from roadtest.models import Meter, Role, Usage
from roadtest.store import Database, jobs
from roadtest.store.values import Job


@dataclass(frozen=True)
class Account:
    db: Database
    job: Job
    brake: Brake

    def __call__(self, role: Role, model: str, usage: Usage) -> None:
        self._halt_at(*jobs.spend(self.db, self.job.id, role, model, usage))

    def check(self) -> None:
        """Halts a job whose budget was used up before it began."""
        self._halt_at(self.job.spent_usd, self.job.spent_tokens)

    def _halt_at(self, usd: float, tokens: int) -> None:
        if limit := self.job.budget.used_up(usd, tokens):
            flag = "--budget" if limit.startswith("$") else "--budget-tokens"
            why = f"The job has used up its budget of {limit}. Raise it with {flag}."
            self.brake.pull(Halt("budget", why))


def with_usage(record: Record, meter: Meter) -> Record:
    added = {
        role: Usage.total([record.usage.get(role, Usage()), usage])
        for role, usage in meter.by_role.items()
    }
    return record.model_copy(update={"usage": record.usage | added})
