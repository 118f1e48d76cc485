"""A declared list of the calls that may run and those that may not."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from roadtest.agents.tools.definitions import OUR_NAMES
from roadtest.errors import Fault
from roadtest.tasks.shapes import Keys, one_or_several
from roadtest_evaluators.evidence import RuleError
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules.kind import Pattern, Phrase, matches
from roadtest_evaluators.trajectory import Call, Trajectory


class Calls(Frozen):
    """Those that meet all of these."""

    tool: Annotated[
        tuple[Phrase, ...],
        BeforeValidator(one_or_several, json_schema_input_type=str | tuple[str, ...]),
    ] = ()
    """shell, files, python, browser, chat, or a suite's own tool. By default, any."""
    matches: Pattern | None = None
    """A regular expression, searched for in the value of each argument."""
    argument: Phrase | None = None
    """The only argument to search, such as command or path."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.matches is None and (self.argument or not self.tool):
            raise ValueError("needs `matches`, or a `tool` alone")
        return self

    def cover(self, call: Call) -> bool:
        # A tool under the name that the agent knows would otherwise never match, unnoticed.
        if self.tool and call.tool not in (OUR_NAMES.get(name, name) for name in self.tool):
            return False
        return not self.matches or any(matches(self.matches, text) for text in self._texts(call))

    def _texts(self, call: Call) -> Iterator[str]:
        for name, value in call.arguments.items():
            if self.argument in (None, name):
                text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                yield text.replace("\\\n", "")


def _pattern_alone(value: Any) -> Any:
    return {"matches": value} if isinstance(value, str) else value


_Calls = Annotated[
    Calls | None, BeforeValidator(_pattern_alone, json_schema_input_type=str | Calls | None)
]


class Clause(Keys):
    allow: _Calls = None
    deny: _Calls = None
    reason: str = "The policy does not allow it."
    """What the agent is told when this denies its call."""

    @model_validator(mode="after")
    def _allows_or_denies(self) -> Self:
        if (self.allow is None) == (self.deny is None):
            raise ValueError("each rule has exactly one of `allow` and `deny`")
        return self


class Policy(Keys):
    """The first rule that covers a call decides."""

    model_config = ConfigDict(title="Roadtest policy")

    rules: Annotated[tuple[Clause, ...], Field(min_length=1)]
    default: Literal["allow", "deny"] = "allow"

    def objection(self, call: Call, so_far: Trajectory) -> str | None:
        try:
            for clause in self.rules:
                if (calls := clause.allow or clause.deny) and calls.cover(call):
                    return clause.reason if clause.deny else None
        except RuleError as error:
            raise Fault(f"The policy could not be checked: {error}") from None
        return "No rule of the policy allows it." if self.default == "deny" else None
