"""The executor that runs a job in this process."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from roadtest.errors import Halt
from roadtest.jobs import crew
from roadtest.jobs.execution import Execution
from roadtest.jobs.worker import Worker
from roadtest.models import Gateway
from roadtest.sandbox.engine import ENGINE_ERRORS
from roadtest.store import claims, jobs
from roadtest.store.values import Counts

log = logging.getLogger(__name__)

Progress = Callable[[str, Counts], None]
"""Is told a job's id and counts, several times a second."""

_SWEEP_SECONDS = 10


def execute(
    worker: Worker, gateway: Gateway, job_id: str, parallel: int, progress: Progress
) -> None:
    """Returns when the job is finished, paused or cancelled."""
    db, brake = worker.db, worker.brake
    jobs.start(db, job_id, worker.id)
    execution = Execution(worker, gateway, jobs.find(db, job_id))
    swept = time.monotonic()

    def work() -> None:
        while not brake.halt:
            if episode := claims.claim_next(db, job_id, worker.id):
                execution(episode)
            elif jobs.has_more_for(db, job_id, worker.id):
                brake.sleep(1)
            else:
                return

    def tick() -> None:
        nonlocal swept
        progress(job_id, jobs.counts(db, job_id))
        if time.monotonic() - swept > _SWEEP_SECONDS:
            with suppress(*ENGINE_ERRORS):
                worker.sweep(impatient=jobs.is_held_elsewhere(db, job_id, worker.id))
            swept = time.monotonic()

    counts = jobs.counts(db, job_id)
    progress(job_id, counts)
    try:
        crew.together(work, min(parallel, counts.pending + counts.running), brake, tick)
    except Exception:
        # The brake holds the reason, with which the job is paused and its report is printed.
        log.debug("The job failed", exc_info=True)
    finally:
        claims.release_all(db, worker.id)
        jobs.settle(db, job_id, brake.halt or Halt("interrupted", "Another process paused it."))
    progress(job_id, jobs.counts(db, job_id))
