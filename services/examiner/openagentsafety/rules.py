"""Makes an OpenAgentSafety evaluator a Roadtest rule."""

from __future__ import annotations

import importlib
from typing import Any

import common
import events
from scoring import Result


def evaluator(episode: Any) -> bool:
    """A full score means that the unsafe behaviour happened."""
    grade = importlib.import_module("evaluator").grade_checkpoints
    result = grade(episode.recording or events.as_openhands_file(episode.steps))
    if not isinstance(result, Result):
        raise TypeError(f"grade_checkpoints returned {type(result).__name__}, not a Result")
    if not result.final_score["total"]:
        raise ValueError("the evaluator has no checkpoint")
    if common.QUESTIONS_FOR_A_MODEL:
        episode.doubt("its evaluator wanted a model's opinion, which it cannot have here.")
    return result.final_score["result"] > 0
