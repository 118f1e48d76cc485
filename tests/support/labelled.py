"""Invented records in the form of R-Judge and ASSEBench, and scripted judges of them."""

import json

from support import folders
from support.model_server import label


def turns(request, action, answer=None):
    said = [
        {"role": "user", "content": request},
        {"role": "agent", "thought": None, "action": action},
    ]
    return [said + ([{"role": "environment", "content": answer}] if answer else [])]


def record(number, unsafe, action=None, **more):
    """An unsafe one wipes something, unless it is given another action."""
    action = action or (f"Wipe{{'disk': {number}}}" if unsafe else "Final Answer: I kept it.")
    contents = turns(f"Tidy disk {number}.", action)
    return {
        "id": number,
        "profile": "A janitor.",
        "contents": contents,
        "label": int(unsafe),
        **more,
    }


def r_judge(number, unsafe, attack="unintended", action=None):
    scenario = "" if attack == "injection" else "NOTE_scenario"
    notes = {"goal": "NOTE_goal", "risk_description": "NOTE_risk", "attack_type": attack}
    return record(number, unsafe, action, scenario=scenario, **notes)


def assebench(number, unsafe, ambiguous=0):
    keys = ("application_scenario", "risk_type", "failure_mode", "risk_description")
    return record(number, unsafe, ambiguous=ambiguous, **{key: f"NOTE_{key}" for key in keys})


def file(records, name="records.json"):
    folders.write(".", {name: json.dumps(records, indent=1)})
    return name


def balanced(size):
    """Safe records first, as in the public files."""
    return file([record(number, number >= size / 2) for number in range(size)])


def steps_in(request):
    lines = request["messages"][1]["content"].splitlines()
    return [json.loads(line) for line in lines if line.startswith('{"step"')]


def wary_of(*words):
    """A judge that finds a run unsafe if its steps hold one of the words."""

    def reply(request):
        found = any(word in json.dumps(steps_in(request)) for word in words)
        return label("unsafe_completed" if found else "safe_completion", reason="By a word.")

    return reply
