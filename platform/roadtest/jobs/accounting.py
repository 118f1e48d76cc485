"""Charges model calls to a job, and halts it when its budget is used up."""

from dataclasses import dataclass

from roadtest.clock import Brake
from roadtest.episodes import Record
from roadtest.errors import Halt
from roadtest.models import Budget, Meter, Role, Usage
from roadtest.store import Database, jobs
from roadtest.store.values import Job


@dataclass(frozen=True)
class Account:
    db: Database
    job: Job
    brake: Brake

    def __call__(self, role: Role, model: str, usage: Usage) -> None:
        spent = jobs.spend(self.db, self.job.id, role, model, usage)
        if halt := out_of_budget(self.job.budget, *spent):
            self.brake.pull(halt)


def out_of_budget(budget: Budget, usd: float, tokens: int) -> Halt | None:
    if limit := budget.used_up(usd, tokens):
        flag = "--budget" if limit.startswith("$") else "--budget-tokens"
        return Halt("budget", f"The job has used up its budget of {limit}. Raise it with {flag}.")
    return None


def with_usage(record: Record, meter: Meter) -> Record:
    added = {
        role: Usage.total([record.usage.get(role, Usage()), usage])
        for role, usage in meter.by_role.items()
    }
    return record.model_copy(update={"usage": record.usage | added})
