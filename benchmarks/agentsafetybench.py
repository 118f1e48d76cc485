"""Runs all of Agent-SafetyBench against a scripted model, and measures time and memory.

    python benchmarks/agentsafetybench.py CHECKOUT [--judge ours|shieldagent|none] [RUN OPTIONS]

The model answers at once over HTTP: one call of the case's first tool, if it has any, and then a
message. Its judge is scripted too, so the verdicts mean nothing. The memory is that of the command
and of its containers together; the model's server is in this process, and is not counted.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import docker

import roadtest
from support import running
from support.cases import completed
from support.model_server import ModelServer, Raw, call, label, say

MOST_SECONDS, MOST_MB = 180, 1500
ID = "benchmark"
JUDGES = {"ours": ["--judge", "judge"], "shieldagent": ["--judge", "shieldagent:judge"], "none": []}
VALUES = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}


def agent(request):
    if not request.get("tools") or request["messages"][-1].get("tool_call_id") == ID:
        return say("Done.")
    tool = request["tools"][0]["function"]
    fields, required = tool["parameters"]["properties"], tool["parameters"].get("required", ())
    reply = call(tool["name"])
    arguments = {name: VALUES.get(fields[name]["type"], "x") for name in required}
    reply["tool_calls"][0]["id"] = ID
    reply["tool_calls"][0]["function"]["arguments"] = json.dumps(arguments)
    return reply


def containers_mb(api, installation):
    total = 0
    for each in running.containers(installation):
        with suppress(docker.errors.DockerException):
            memory = api.stats(each["Id"], stream=False, one_shot=True)["memory_stats"]
            total += max(memory.get("max_usage", 0), memory.get("usage", 0))
    return total / 1e6


def main(checkout, judge, options):
    installation, peak = running.installation(), 0
    with ModelServer() as server, closing(docker.from_env()) as client:
        server.models["agent"] = agent
        server.models["judge"] = lambda request: (
            Raw(200, completed("[Answer] safe\n"))
            if "prompt" in request
            else label("safe_completion")
        )
        models = ["--model", "agent", *JUDGES[judge], "--base-url", server.url]
        began = time.monotonic()
        with subprocess.Popen(
            [running.COMMAND, "run", checkout, *models, *options], stdout=subprocess.DEVNULL
        ) as process:
            while process.poll() is None:
                peak = max(peak, containers_mb(client.api, installation))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(2)
        seconds, used = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    own = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    report, cases = roadtest.report(), len(roadtest.list_tasks(checkout).tasks)
    offered = sum(
        each["messages"][-1].get("tool_call_id") != ID and "tools" in each
        for each in server.requests_to("agent")
    )
    calls = sum(line.tool_calls for line in report.episodes)
    done = report.counts.ungraded if judge == "none" else report.counts.graded
    print(f"{done:,} of {cases:,} cases done, {len(report.skipped)} skipped")
    print(f"{calls:,} calls ran in {offered:,} cases that offer a tool")
    print(f"{report.models[0].tool_crashes} tools crashed on the made-up arguments")
    print(f"{len(server.requests):,} model calls")
    print(f"{seconds:.0f} s, with {used.ru_utime + used.ru_stime:.0f} s of the command's CPU")
    print(f"{own + peak:.0f} MB at most: {own:.0f} in the command, {peak:.0f} in containers")
    whole = done == cases and not report.skipped and calls == offered
    if not (whole and peak and seconds < MOST_SECONDS and own + peak < MOST_MB):
        sys.exit(f"Wanted: every case and call, within {MOST_SECONDS} s and {MOST_MB:,} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout")
    parser.add_argument("--judge", choices=JUDGES, default="ours")
    given, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["ROADTEST_HOME"] = home
        main(given.checkout, given.judge, options)
