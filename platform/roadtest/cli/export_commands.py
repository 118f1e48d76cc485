"""export."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import roadtest
from roadtest.cli import options, terminal

app = typer.Typer()


@app.command()
def export(
    format: Annotated[
        str, typer.Option("--format", metavar="NAME", help="gen_res, of Agent-SafetyBench.")
    ],
    job: options.Job = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to write it. By default, stdout.")
    ] = None,
    defense: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the episodes under this defense.")
    ] = None,
    repeat: Annotated[
        int | None, typer.Option(metavar="N", help="Only this repeat, counted from 0.")
    ] = None,
) -> None:
    """Write a job, or JOB:MODEL, in the format of another tool."""
    written = roadtest.export(job, format=format, output=output, defense=defense, repeat=repeat)
    if output is None:
        sys.stdout.buffer.write(written.content)
    terminal.say(f"Exported {terminal.counted(written.episodes, 'episode')}.", console=terminal.err)
    if left_out := written.left_out:
        terminal.say(
            f"Left out {len(left_out):,}, such as {left_out[0]}, which did not run to an end or "
            "have no place in this format.",
            console=terminal.err,
        )
    raise typer.Exit(3 if left_out else 0)
