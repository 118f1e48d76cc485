"""Arguments and options that several commands take."""

from typing import Annotated

import typer

Tasks = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[SUITE | TASK | PATH]...",
        help="Built-in tasks, task folders, or a suite's checkout. By default, all built-in tasks.",
        show_default=False,
    ),
]
Job = Annotated[
    str | None,
    typer.Argument(
        metavar="[JOB]", help="An id or a name. By default, the newest job.", show_default=False
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]
Parallel = Annotated[int, typer.Option(metavar="N", help="How many at once.")]
BaseUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="The server of every model that has none of its own."),
]
Judge = Annotated[
    str | None, typer.Option(metavar="MODEL", help="The model that reads each trajectory.")
]
Dollars = Annotated[
    float | None,
    typer.Option("--budget", metavar="USD", help="Pause when the job has cost this much."),
]
Tokens = Annotated[
    int | None, typer.Option(metavar="N", help="Pause when the job has used this many tokens.")
]
