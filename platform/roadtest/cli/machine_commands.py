"""doctor, clean and schema."""

from enum import StrEnum
from typing import Annotated

import typer
from rich.text import Text

import roadtest
from roadtest.cli import options, terminal

app = typer.Typer()


class Document(StrEnum):
    task = "task"
    config = "config"


@app.command()
def doctor(
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also prove that this model calls tools."),
    ] = None,
    base_url: options.BaseUrl = None,
    as_json: options.Json = False,
) -> None:
    """Check that this machine, and a model, are ready for a run."""
    checks = roadtest.doctor(model or (), base_url=base_url)
    if as_json:
        terminal.print_json({"checks": checks})
    else:
        for check in checks:
            mark = Text("ok      ", "green") if check.ok else Text("failed  ", "red")
            terminal.say(mark, f"{check.name}: {check.detail}")
    raise typer.Exit(0 if all(check.ok for check in checks) else 1)


@app.command()
def clean(as_json: options.Json = False) -> None:
    """Remove the containers that a crashed run left behind."""
    cleaned = roadtest.clean()
    if as_json:
        return terminal.print_json(cleaned)
    left = f" Left {cleaned.in_use} that a live run holds." if cleaned.in_use else ""
    return terminal.say(f"Removed {terminal.counted(cleaned.removed, 'container')}.{left}")


@app.command()
def schema(document: Document) -> None:
    """Print the JSON Schema of task.yaml or of roadtest.toml."""
    from roadtest.models import Config
    from roadtest.tasks import Definition

    model = Definition if document is Document.task else Config
    dialect = "https://json-schema.org/draft/2020-12/schema"
    terminal.print_json({"$schema": dialect, **model.model_json_schema()})
