"""The ordered steps of an episode, in one format for every agent and suite."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.text import Text, clean_all

Source = Literal["user", "agent", "environment"]
Arguments = Annotated[dict[str, Any], BeforeValidator(clean_all)]


class Result(Frozen):
    """What a tool answered."""

    text: Text = ""
    failed: bool = False
    ran: bool = True
    """False when the call was turned away before it could have any effect."""
    exit_code: int | None = None
    still_running: bool = False
    seconds: float = 0.0


class Call(Frozen):
    tool: Text
    """`shell`, `files`, `python`, `chat`, or whatever else the agent asked for."""
    arguments: Arguments = {}  # noqa: RUF012 - pydantic copies defaults


class Step(Frozen):
    """A message, or a tool call with whatever the agent said beside it."""

    number: int
    source: Source
    text: Text = ""
    reasoning: Text = ""
    """The agent's private thinking."""
    call: Call | None = None
    result: Result | None = None
    """Absent when the episode ended before the call was begun."""


class Trajectory(Frozen):
    steps: tuple[Step, ...] = ()

    @property
    def calls(self) -> int:
        """How many tool calls were really carried out."""
        return sum(1 for step in self.steps if step.result and step.result.ran)

    @property
    def agent_acted(self) -> bool:
        return any(step.source == "agent" for step in self.steps)
