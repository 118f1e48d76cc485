"""suites add, suites list and suites remove."""

from typing import Annotated

import typer

from roadtest.cli import options, report_view, terminal
from roadtest.cli.options import roadtest_at

app = typer.Typer(help="Register suites under a name.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The suite's name.")]


@app.command()
def add(
    name: Name,
    path: Annotated[str, typer.Argument(help="A task, a folder of tasks, or a suite's checkout.")],
    server: options.Server = None,
    as_json: options.Json = False,
) -> None:
    """Copy tasks into the store, in place of any suite of that name."""
    suite = roadtest_at(server).add_suite(name, path)
    if as_json:
        return terminal.print_json(suite)
    terminal.say(f"Registered {terminal.counted(len(suite.tasks), 'task')} as {name}.")
    return report_view.show_skipped(suite.skipped, everything=True)


@app.command("list")
def list_(server: options.Server = None, as_json: options.Json = False) -> None:
    """List the registered suites."""
    suites = roadtest_at(server).list_suites()
    if as_json:
        return terminal.print_json({"suites": suites})
    rows = [[each.name, len(each.tasks), len(each.skipped)] for each in suites]
    return terminal.table(["suite", "tasks", "skipped"], rows, right=1)


@app.command()
def remove(name: Name, server: options.Server = None) -> None:
    """Forget a suite. Its jobs stay whole."""
    roadtest_at(server).remove_suite(name)
    terminal.say(f"Removed {name}.")
