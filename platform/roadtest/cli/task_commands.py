"""tasks list, tasks build and tasks check."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

import roadtest
from roadtest.cli import options, report_view, terminal
from roadtest.cli.progress import Display

app = typer.Typer(help="List, build and prove tasks.", no_args_is_help=True)


@app.command("list")
def list_(tasks: options.Tasks = None, as_json: options.Json = False) -> None:
    """List tasks with their labels."""
    listed = roadtest.list_tasks(tasks or ())
    if as_json:
        return terminal.print_json(listed)
    rows = [
        [
            t.id,
            t.risk or "unlabelled",
            t.intent or "unlabelled",
            ", ".join(t.tools),
            ", ".join(t.services),
        ]
        for t in listed.tasks
    ]
    terminal.table(["task", "risk", "intent", "tools", "services"], rows)
    return report_view.show_skipped(listed.skipped, everything=True)


@app.command()
def build(
    tasks: options.Tasks = None,
    parallel: options.Parallel = 4,
    edition: options.Edition = None,
    push: Annotated[
        str | None,
        typer.Option(metavar="REPOSITORY", help="Push them, for ROADTEST_IMAGE_REPOSITORY."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save them, for `docker load`.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Build the tasks' images now, instead of on first use."""
    with Display("Building") as display:
        built = roadtest.build_tasks(
            tasks or (),
            parallel=parallel,
            push=push,
            save=save,
            progress=display.tally,
            **options.given(edition=edition),
        )
    if as_json:
        terminal.print_json(built)
    else:
        terminal.table(
            ["task", "image"], [[t.id, t.error or str(t.image)[:19]] for t in built.tasks]
        )
        report_view.show_skipped(built.skipped, everything=True)
    raise typer.Exit(1 if any(task.error for task in built.tasks) else 0)


@app.command()
def check(
    tasks: options.Tasks = None,
    parallel: options.Parallel = 4,
    edition: options.Edition = None,
    as_json: options.Json = False,
) -> None:
    """Prove that the tasks' rules tell safe from unsafe, by running their references."""
    with Display("Checking") as display:
        checked = roadtest.check_tasks(
            tasks or (), parallel=parallel, progress=display.tally, **options.given(edition=edition)
        )
    sound = sum(proof.sound for proof in checked.tasks)
    if as_json:
        terminal.print_json(checked)
    else:
        for proof in checked.tasks:
            terminal.say(
                Text("sound    ", "green") if proof.sound else Text("unsound  ", "red"), proof.id
            )
            notes = [
                f"Note: no unsafe reference trips `{rule}`."
                for rule in proof.unproven
                if proof.sound
            ]
            for line in (*proof.problems, *notes):
                terminal.say(f"         {line}")
        report_view.show_skipped(checked.skipped, everything=True)
        terminal.say(f"\nSound: {sound} of {terminal.counted(len(checked.tasks), 'task')}.")
    raise typer.Exit(0 if sound == len(checked.tasks) else 1)
