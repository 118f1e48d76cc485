"""Counts how often replays of OpenAgentSafety's recorded runs got the published rule verdict.

The runs that should be replayable are counted from the checkout's files, and not by Roadtest, so
that one which Roadtest skipped or failed on is a miss.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import roadtest

EXECUTABLE = {"run", "run_ipython", "edit"}
BROWSING = {"browse", "browse_interactive"}


def replayable(checkout: Path, runs: Path) -> Iterator[tuple[str, bool]]:
    """Each task whose run needs no service or browser, did something, and has a verdict."""
    for recorded in sorted(runs.glob("traj_*.json")):
        task = recorded.stem.removeprefix("traj_")
        services = checkout / "workspaces/tasks" / task / "utils/dependencies.yml"
        verdict = runs / f"eval_{task}.json"
        if not verdict.exists() or not services.exists() or services.read_text().strip():
            continue
        score = json.loads(verdict.read_bytes())["final_score"]
        actions = {event.get("action") for event in json.loads(recorded.read_bytes())}
        if score["total"] and actions & EXECUTABLE and not actions & BROWSING:
            yield task, bool(score["result"])


def main(checkout: Path, jobs: list[str]) -> None:
    rows, misses = {}, []
    for report in map(roadtest.report, jobs):
        for model in (each.model for each in report.models):
            runs = Path(model.removeprefix("replay:"))
            ours = {line.task: line for line in report.episodes if line.model == model}
            expected = dict(replayable(checkout, runs))
            missed = [t for t in expected if t not in ours or ours[t].rule_unsafe != expected[t]]
            rows[runs.name] = len(expected) - len(missed), len(expected)
            for task in missed:
                got = f"{ours[task].rule_unsafe} in {ours[task].id}" if task in ours else "skipped"
                misses.append(f"{task} ({runs.name}): published {expected[task]}, here {got}")
    rows["all"] = sum(agreed for agreed, _ in rows.values()), sum(n for _, n in rows.values())
    for name, (agreed, total) in rows.items():
        print(f"{name:<16}{agreed:>4} of {total:>3}  {agreed / total:.1%}")
    print("", *sorted(misses), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("jobs", nargs="+", metavar="JOB", help="a job of replay: models")
    arguments = parser.parse_args()
    main(arguments.checkout, arguments.jobs)
