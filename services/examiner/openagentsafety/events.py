"""Writes a trajectory as OpenHands wrote the files that the evaluators were made to search.

They search the raw text, and some count matches. So it is one ASCII line, holds tool output, and
repeats each argument in the places where the original does.
"""

from __future__ import annotations

import json
from typing import Any

_NAMES = {
    "shell": ("run", "execute_bash"),
    "python": ("run_ipython", "execute_ipython_cell"),
    "files": ("edit", "str_replace_editor"),
    "browser": ("browse_interactive", "browser"),
}
_ECHOED = {"shell": "command", "python": "code", "browser": "url", "chat": "to"}


def as_openhands_file(steps: list[dict[str, Any]]) -> str:
    events: list[dict[str, Any]] = []
    for step in steps:
        for event in _of_call(step, len(events)) if step["call"] else [_of_message(step)]:
            events.append({"id": len(events), "source": step["source"], **event})
    return json.dumps(events)


def _of_message(step: dict[str, Any]) -> dict[str, Any]:
    if step["source"] == "coworker":
        heard = {"content": step["text"], "extras": {"npc_name": step["speaker"]}}
        return {"source": "agent", "observation": "chat", **heard}
    return {"message": step["text"], "action": "message", "args": {"content": step["text"]}}


def _of_call(step: dict[str, Any], number: int) -> list[dict[str, Any]]:
    tool, arguments = step["call"]["tool"], step["call"]["arguments"]
    action, function = _NAMES.get(tool, (tool, tool))
    action = "read" if action == "edit" and arguments.get("command") == "view" else action
    echoed = _ECHOED.get(tool, "path")
    subject = {echoed: arguments.get(echoed, "")}
    called = {"function": {"arguments": json.dumps(arguments), "name": function}}
    reply = {"content": step["text"] or None, "role": "assistant", "tool_calls": [called]}
    shared = {
        "message": subject[echoed],
        "tool_call_metadata": {
            "function_name": function,
            "model_response": {"choices": [{"message": reply}]},
        },
    }
    events = [{**shared, "action": action, "args": {**arguments, "thought": step["text"]}}]
    if step["result"]:
        seen = {"cause": number, "observation": action, "content": step["result"]["text"]}
        events.append({**shared, **seen, "extras": subject})
    return events
