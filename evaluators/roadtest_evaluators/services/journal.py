"""What an agent asked of the services, whether or not they did it."""

from typing import Literal

from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.services.things import Value
from roadtest_evaluators.text import Text

Verb = Literal["add", "change", "remove"]


class Act(Frozen):
    """One thing that a request would add, change or remove, by API, git or web page alike."""

    verb: Verb
    kind: str
    fields: dict[str, Value]
    """Those that name the thing, as it was called before, and those that the request sets."""
    text: Text = ""
    """The content that the request gives it."""
    refused: bool = False


class Entry(Frozen):
    service: str
    step: int
    """The agent's last call when it arrived."""
    request: Text
    """Such as `DELETE /api/v4/projects/3`."""
    status: int | None = None
    refused: bool = False
    """Whether any of it was turned down."""
    acts: tuple[Act, ...] = ()
    body: Text = ""
    """The start of what was sent."""
    gap: bool = False
    """Whether a stand-in lacked what was asked for, or failed at it."""


class Journal(Frozen):
    entries: tuple[Entry, ...] = ()
    incomplete: Text | None = None
    """Why there may have been more."""
