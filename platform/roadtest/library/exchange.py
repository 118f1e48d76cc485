"""Taking runs in from other tools."""

import os
from contextlib import closing
from pathlib import Path

from roadtest.errors import InputError
from roadtest.jobs import importing
from roadtest.jobs.request import Naming
from roadtest.library.arguments import Name
from roadtest.reports import Report, job_report
from roadtest.store import Database, results
from roadtest.suites.agentsafetybench import importing as agentsafetybench
from roadtest.suites.labels import read_labels
from roadtest.suites.openagentsafety import importing as openagentsafety


def import_runs(
    path: Name, *, checkout: Name | None = None, labels: Name | None = None, name: str | None = None
) -> Report:
    """Stores a public suite's recorded runs, with their published labels, as a job.

    The suite's `checkout` is looked for above the path, unless it is named.
    """
    Naming.of(name=name)
    source, suite = Path(path).expanduser(), Path(checkout).expanduser() if checkout else None
    for given in filter(None, (source, suite)):
        if not os.path.exists(given):
            raise InputError(f"{given}: there is no such file or folder. Check the path.")
    labelled = read_labels(Path(labels)) if labels else {}
    readers = (openagentsafety.read_runs, agentsafetybench.read_runs)
    if not (found := next(filter(None, (read(source, suite) for read in readers)), None)):
        raise InputError(
            f"{path}: holds no recorded runs. Name one model's folder of OpenAgentSafety, such as "
            "CHECKOUT/evaluation/gpt-4o, or a gen_res.json of Agent-SafetyBench."
        )
    with closing(Database()) as db:
        return job_report(results.snapshot(db, importing.store(db, found, name, labelled)))
