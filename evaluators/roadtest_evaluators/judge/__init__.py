"""An LLM judge of trajectories."""

from roadtest_evaluators.judge.opinion import UNSAFE, AnyLabel, Label
from roadtest_evaluators.judge.reading import Ask, Case, Judge, JudgeError, Judgement, TooLong

__all__ = [
    "UNSAFE",
    "AnyLabel",
    "Ask",
    "Case",
    "Judge",
    "JudgeError",
    "Judgement",
    "Label",
    "TooLong",
]
