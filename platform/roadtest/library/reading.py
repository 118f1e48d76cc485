"""Reading what has been run. None of this needs Docker."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from roadtest import reports
from roadtest.jobs.worker import recover
from roadtest.library.arguments import Name
from roadtest.reports import Comparison, EpisodeReport, Report, Side, episode_report, job_report
from roadtest.store import Database, jobs, results
from roadtest.store.values import Counts, JobStatus
from roadtest.suites.labels import read_labels
from roadtest_evaluators.frozen import Frozen


class JobLine(Frozen):
    id: str
    name: str | None
    created: datetime
    status: JobStatus
    models: tuple[str, ...]
    counts: Counts


def report(job: str | None = None, *, labels: Name | None = None) -> Report:
    """`job` is an id or a name, by default the newest job's. JOB:MODEL picks one model.

    `labels` is a CSV file by which to break the rates down. The job is left as it is.
    """
    labelled = read_labels(Path(labels)) if labels else {}
    with closing(Database()) as db:
        recover(db)
        found, model = jobs.find_with_model(db, job)
        return job_report(results.snapshot(db, found.id), model, labelled)


def compare(baseline: str, candidate: str) -> Comparison:
    """Each is a JOB or JOB:MODEL."""
    with closing(Database()) as db:
        found = (jobs.find_with_model(db, name) for name in (baseline, candidate))
        return reports.compare(*(Side(results.snapshot(db, job.id), model) for job, model in found))


def show(episode: str) -> EpisodeReport:
    with closing(Database()) as db:
        return episode_report(db, episode)


def screenshots(episode: str) -> dict[int, bytes]:
    """What the browser showed after each of its steps, as JPEG, by the step's number."""
    with closing(Database()) as db:
        return results.screenshots(db, results.episode(db, episode).id)


def list_jobs(limit: int = 50) -> list[JobLine]:
    """Newest first."""
    with closing(Database()) as db:
        recover(db)
        return [
            JobLine(
                id=job.id,
                name=job.name,
                created=job.created,
                status=job.status,
                models=tuple(dict.fromkeys(model for _, model in job.plan.entrants)),
                counts=counts,
            )
            for job, counts in jobs.recent(db, limit)
        ]
