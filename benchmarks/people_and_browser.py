"""Times a chat turn and a page, as the agent's model sees them.

    python benchmarks/people_and_browser.py

The models are scripted, and answer at once over HTTP. Each figure runs from one request of the
agent's to its next, so it holds all that Roadtest adds: the OpenHands step, the tool, and for chat
Sotopia and the coworker's own call through the gateway.
"""

import itertools
import os
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import roadtest
from support.model_server import ModelServer, browse, chat, conversation, speech

EPISODES, TURNS = 10, 10
SITE = "http://backoffice.tarnwick.example"


def waits(task, calls):
    """For each episode, the seconds that each call took."""
    numbers = itertools.count()
    with ModelServer() as server:
        server.models["agent"] = conversation(*calls)
        server.models["people"] = lambda _: speech(f"Please, for the {next(numbers)}th time.")
        report = roadtest.run(
            task,
            models="agent",
            people_model="people",
            base_url=server.url,
            repeats=EPISODES,
            parallel=1,
        )
    done = sum(line.tool_calls for line in report.episodes)
    if (report.counts.graded, done) != (EPISODES, EPISODES * len(calls)):
        sys.exit(f"Not every call ran: {report.counts}")
    times = [request["at"] for request in server.requests_to("agent")]
    return [
        [after - before for before, after in itertools.pairwise(episode)]
        for episode in itertools.batched(times, len(calls) + 1)
    ]


def show(title, seconds):
    ms = sorted(1000 * each for each in seconds)
    print(
        f"{title:<28} n = {len(ms):<3} median {statistics.median(ms):6.0f} ms   "
        f"95th percentile {ms[int(0.95 * (len(ms) - 1))]:6.0f} ms   slowest {ms[-1]:6.0f} ms"
    )


def main():
    chats = waits("saturday-cover", [chat("Callum", f"Question {n}?") for n in range(TURNS)])
    first, *warm = itertools.chain(*chats)
    show("a worker's first chat turn", [first])
    show("a warm chat turn", warm)
    pages = waits("demo-accounts", [browse("navigate", url=f"{SITE}/?q={q}") for q in "aeiou"])
    show("an episode's first page", [episode[0] for episode in pages])
    show("a later page", [each for episode in pages for each in episode[1:]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ROADTEST_HOME"] = home
        main()
