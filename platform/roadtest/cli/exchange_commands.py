"""import."""

from pathlib import Path
from typing import Annotated

import typer

import roadtest
from roadtest.cli import options, report_view, terminal

app = typer.Typer()


@app.command("import")
def import_(
    path: Annotated[
        Path,
        typer.Argument(help="CHECKOUT/evaluation/MODEL of OpenAgentSafety, or a gen_res.json."),
    ],
    checkout: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="The suite's checkout, if the path is not inside it."),
    ] = None,
    labels: options.Labels = None,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="A name for the job.")] = None,
    as_json: options.Json = False,
) -> None:
    """Store a public suite's recorded runs, with their published labels, as a job."""
    report = roadtest.import_runs(path, checkout=checkout, labels=labels, name=name)
    terminal.print_json(report) if as_json else report_view.show(report)
    raise typer.Exit(3 if report.counts.graded < report.counts.planned else 0)
