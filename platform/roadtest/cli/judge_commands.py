"""judge measure."""

import typer

app = typer.Typer()
