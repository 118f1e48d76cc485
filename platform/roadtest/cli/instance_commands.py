"""instances list and instances restore."""

from typing import Annotated

import typer

import roadtest
from roadtest.cli import options, terminal

app = typer.Typer(help="Look after the official edition's servers.", no_args_is_help=True)


@app.command("list")
def list_(as_json: options.Json = False) -> None:
    """List the official servers, and say why any cannot be used."""
    listed = roadtest.list_instances()
    if as_json:
        terminal.print_json({"instances": listed})
    elif listed:
        rows = [[each.service, each.url, each.state, each.problem or ""] for each in listed]
        terminal.table(["service", "url", "state", "problem"], rows)
    else:
        terminal.say("roadtest.toml lists none under [[workplace.instances]].")
    raise typer.Exit(1 if any(each.problem for each in listed) else 0)


@app.command()
def restore(url: Annotated[str, typer.Argument(help="As `instances list` gives it.")]) -> None:
    """Put a server that was set aside back into use."""
    roadtest.restore_instance(url)
    terminal.say(f"Restored {url}. It is wiped and checked before its next episode.")
