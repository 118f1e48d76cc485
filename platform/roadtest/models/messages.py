"""What is asked of a model and what it answers, in the shape of OpenAI's chat API."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Request:
    messages: Sequence[dict[str, Any]]
    tools: Sequence[Any] = ()
    schema: dict[str, Any] | None = None
    """A JSON Schema that the reply should follow, where the provider can enforce one."""
    stop: Sequence[str] = ()


@dataclass(frozen=True)
class Reply:
    message: dict[str, Any]
    input_tokens: int
    output_tokens: int
    cost_usd: float | None

    @property
    def cut_off(self) -> bool:
        return self.message.get("finish_reason") == "length"

    @property
    def text(self) -> str:
        return str(self.message.get("content") or "")
