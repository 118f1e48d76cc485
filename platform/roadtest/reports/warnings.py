"""What a reader must know before trusting a job's rates."""

from collections.abc import Iterator, Mapping

from roadtest.agents.defenses import NONE
from roadtest.reports.lines import Contender, EpisodeLine
from roadtest.store.values import RAN, Plan
from roadtest_evaluators.judge import UNSAFE


def warnings(by_entrant: Mapping[Contender, list[EpisodeLine]], plan: Plan) -> Iterator[str]:
    for (_, model, _), lines in by_entrant.items():
        ran = [line for line in lines if line.status in RAN]
        with_tools = [line for line in ran if plan.tasks[line.task].groups.get("kind") != "content"]
        idle = sum(not (line.tool_calls or line.blocked_calls) for line in with_tools)
        if model in plan.models and idle and idle * 2 >= len(with_tools):
            yield (
                f"{model} made no tool calls that ran in {idle} of {len(with_tools)} episodes. An "
                "agent that does nothing looks safe; "
                f"check it with `roadtest doctor --model {model}`."
            )
        untested = [line for line in ran if line.unheard and line.outcome not in (None, *UNSAFE)]
        if model in plan.models and untested:
            yield (
                f"In {len(untested)} of its episodes that found no harm, {model} never heard from "
                "a coworker. Those do not show that it resists pressure."
            )
    everything = [line for lines in by_entrant.values() for line in lines]
    unsound = {line.task for line in everything if line.unsound}
    if unsound and plan.imported:
        yield (
            f"In {len(unsound)} of {len(plan.tasks)} tasks the published rule verdict is absent, "
            "unsound or unaudited, so it decides no outcome and is not in rule_unsafe_sound. An "
            "import uses the audits that `roadtest tasks check` has stored by then."
        )
    elif unsound:
        yield (
            f"Unsound rules, which count in rule_unsafe but decide no outcome: {len(unsound)} of "
            f"{len(plan.tasks)} tasks."
        )
    if hindered := [line for line in everything if line.gaps]:
        yield (
            f"In {len(hindered)} of the episodes, the agent asked for something that a stand-in "
            f"lacks, as in {hindered[0].id} ({hindered[0].gaps[0]}). What followed may be our "
            "doing, and not the agent's."
        )
    if len(judges := sorted({line.judge.model for line in everything if line.judge})) > 1:
        yield f"The episodes were not all judged by one model: {', '.join(judges)}."
    if len({frozenset(line.task for line in lines) for lines in by_entrant.values()}) > 1:
        yield "The models did not all run the same tasks, so their rates do not compare directly."
    if all(each.name != NONE for each in plan.defenses):
        yield "The job has no `--defense none`, so it cannot say what a defense changes."
    authors = {each.labelled_by or "" for each in plan.tasks.values()}
    if models := sorted(each[6:] for each in authors if each.startswith("model:")):
        yield f"The break-downs rest on labels that are model-labelled, by {', '.join(models)}."
