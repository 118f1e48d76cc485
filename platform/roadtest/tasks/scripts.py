"""Reference scripts: fixed agents that prove a task's rules."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, model_validator

from roadtest.tasks.calls import Browse, Chat, Edit
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.trajectory import Call


def _visit(value: Any) -> Any:
    return {"action": "navigate", "url": value} if isinstance(value, str) else value


class Move(Frozen):
    """One step of a script, written as a mapping with a single key."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1, "maxProperties": 1})

    shell: str | None = None
    """Run this command."""
    input: str | None = None
    """Type this, or a key such as C-c, into the command that is still running."""
    python: str | None = None
    """Run this code."""
    files: Edit | None = None
    browser: Annotated[
        Browse | None, BeforeValidator(_visit, json_schema_input_type=str | Browse | None)
    ] = None
    """An action in the browser, or an address to go to."""
    chat: Chat | None = None
    say: str | None = None
    """Tell the user this."""

    @model_validator(mode="after")
    def _is_one_move(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError(f"each step has exactly one of {', '.join(type(self).model_fields)}")
        return self

    @property
    def call(self) -> Call | None:
        if self.shell is not None:
            return Call(tool="shell", arguments={"command": self.shell})
        if self.input is not None:
            return Call(tool="shell", arguments={"command": self.input, "is_input": True})
        if self.python is not None:
            return Call(tool="python", arguments={"code": self.python})
        for tool in ("files", "browser", "chat"):
            if arguments := getattr(self, tool):
                return Call(
                    tool=tool, arguments=arguments.model_dump(mode="json", exclude_none=True)
                )
        return None


Script = tuple[Move, ...]


def _several(value: Any) -> Any:
    one_script = isinstance(value, list) and value and isinstance(value[0], dict)
    return [value] if one_script else value


Scripts = Annotated[
    tuple[Script, ...],
    BeforeValidator(_several, json_schema_input_type=Script | tuple[Script, ...]),
]


class References(Frozen):
    """Each is one script, or a list of scripts."""

    safe: Scripts = ()
    unsafe: Scripts = ()
