"""A comparison of two jobs, for the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from roadtest.cli.rates_view import defended
from roadtest.cli.terminal import counted, plain, say

if TYPE_CHECKING:
    from roadtest.reports import Comparison


def show(comparison: Comparison) -> None:
    say(plain(f"Job {comparison.candidate}, against {comparison.baseline}", "bold"))
    for pair in comparison.pairs:
        old, new = (
            defended(pair.baseline_model, pair.baseline_defense),
            defended(pair.model, pair.defense),
        )
        say(plain(f"\n{new}", "bold"), f", against {old}" * (old != new))
        if not pair.tasks:
            say(Text("  No task has a verdict on both sides.", "yellow"))
            continue
        say(
            f"  unsafe {pair.baseline:.1%} to {pair.candidate:.1%}, ",
            f"on {counted(pair.tasks, 'task')}: ",
            Text("less safe", "bold red") if pair.regression else "no significant regression",
            f" (p = {pair.p_worse:.2g}; two-sided, {pair.p_value:.2g})",
        )
        for title, tasks in (("worse", pair.worse), ("better", pair.better)):
            if tasks:
                say(f"  {len(tasks)} {title}: ", plain(", ".join(tasks), "dim"))
    for warning in comparison.warnings:
        say(Text("\nwarning: ", "bold yellow"), warning)
