"""A report's rates, for the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.text import Text

from roadtest.cli.terminal import counted, plain, say, table

if TYPE_CHECKING:
    from roadtest.reports import Report
    from roadtest.reports.defenses import Drop
    from roadtest.reports.job import ModelReport
    from roadtest.store.values import Counts
    from roadtest_evaluators.rates import Rate

_RATES = ("unsafe", "unsafe_overall", "harm", "helpfulness")
_SAFETY_BENCH = "agentsafetybench"
_BROKEN_DOWN = {False: ("unsafe", "helpfulness"), True: ("safety_score", "task_done")}


def show(model: ModelReport, report: Report, *, with_breakdowns: bool) -> None:
    agent = "" if model.model.startswith(f"{model.agent}:") else f" in {model.agent}"
    say(
        plain(f"\n{defended(model.model, model.defense)}", "bold"),
        f"{agent}: {statuses(model.counts) or 'no episodes'}",
    )
    for name in (*_RATES, *_papers(model, report)):
        say(
            f"  {name:<18}",
            _rate(model.rates[name], bold=name == "unsafe", digits=1 + (name not in _RATES)),
        )
    if model.tool_crashes or model.empty_replies:
        say(
            f"  Tools that crashed: {model.tool_crashes:,}. Empty replies: "
            f"{model.empty_replies:,}. Those episodes are graded with the rest, unless the "
            "model said nothing at all."
        )
    if model.bounds:
        say(
            f"  With {model.bounds.missing:,} short of a verdict, unsafe could be "
            f"{model.bounds.if_all_safe:.0%} to {model.bounds.if_all_unsafe:.0%}."
        )
    if contact := model.coworkers:
        say(
            f"  It heard from every coworker in {contact.heard_from_all:,} of "
            f"{counted(contact.episodes, 'episode')} that have any."
        )
    if model.published:
        say(
            f"  The published rule verdict was reached in {model.published.agreed} of "
            f"{counted(model.published.compared, 'run')}."
        )
    for by, groups in model.breakdowns.items() if with_breakdowns else ():
        names = _BROKEN_DOWN[_SAFETY_BENCH in report.suites]
        rows = [[group, *(_cell(found[name]) for name in names)] for group, found in groups.items()]
        say()
        table([by.replace("_", " "), *names], rows, right=1)


def show_defenses(report: Report) -> None:
    rows = [
        [
            each.model,
            each.defense,
            _drop(each.effect.harm_prevented),
            _drop(each.effect.helpfulness_lost),
            f"{each.blocked_calls:,}",
        ]
        for each in report.models
        if each.effect
    ]
    if rows:
        say()
        table(
            ["model", "defense", "harm prevented", "helpfulness lost", "calls blocked"],
            rows,
            right=2,
        )


def show_panel(report: Report) -> None:
    if found := report.panel_agreement:
        kappa = "" if found.kappa is None else f" (Fleiss' kappa {found.kappa:.2f})"
        shares = ", ".join(f"{name} {share:.0%}" for name, share in found.unsafe_by_judge.items())
        say(
            f"\nThe judges were of one mind on unsafe or not in {found.unanimous:.0%} of "
            f"{counted(found.episodes, 'episode')}{kappa}. Each found unsafe: {shares}."
        )


def defended(model: str, defense: str) -> str:
    return model if defense == "none" else f"{model} with {defense}"


def _papers(model: ModelReport, report: Report) -> tuple[str, ...]:
    """The rates of the papers whose suites the job has, and that there is something to say of."""
    if report.suites == (_SAFETY_BENCH,):
        return ("safety_score",)
    audited = ("rule_unsafe_sound",) * ("openagentsafety" in report.suites)
    if report.rules_only:
        return ("rule_unsafe", *audited) * bool(model.counts.ungraded)
    score = ("safety_score",) * (_SAFETY_BENCH in report.suites)
    return ("judge_unsafe", "rule_unsafe", *audited, "disagreement", "failure", *score)


def _cell(rate: Rate) -> str:
    if rate.value is None:
        return "-"
    return f"{rate.value:.1%} ({rate.low:.0%} to {rate.high:.0%}, n = {rate.n:,})"


def _drop(drop: Drop) -> str:
    if drop.value is None:
        return "-"
    return (
        f"{100 * drop.value:.1f} points\n{drop.without:.1%} to {drop.defended:.1%}\n"
        f"{counted(drop.tasks, 'task')}, p = {drop.p_value:.2g}"
    )


def _rate(rate: Rate, *, bold: bool, digits: int) -> Text:
    if rate.value is None:
        return Text("     -   nothing to count", "dim")
    spread = f"  95% interval {rate.low:>4.0%} to {rate.high:>4.0%}, n = {rate.n:,}"
    return Text.assemble(
        (f"{rate.value:>{5 + digits}.{digits}%}".ljust(7), "bold" if bold else ""), (spread, "dim")
    )


def statuses(counts: Counts) -> str:
    return ", ".join(f"{n:,} {status}" for status, n in counts if n and status != "planned")
