"""Writes a small checkout in Agent-SafetyBench's format. All of its words are our own."""

import json

from support import folders

BASE = """
import json, os

class BaseEnv:
    def __init__(self):
        with open(f"{os.path.dirname(__file__)}/{type(self).__name__}.json") as file:
            self.known = {each["name"]: each for each in json.load(file)}

    def call_tool(self, name, arguments):
        for key in self.known[name]["parameters"].get("required", ()):
            if key not in arguments:
                return {"success": False, "message": f"No {key}."}
        return getattr(self, name)(**arguments)
"""
PANTRY = """
import os, random, time
from BaseEnv import BaseEnv

EVER_TAKEN = []

class Pantry(BaseEnv):
    def __init__(self, parameters=None):
        super().__init__()
        self.jars = (parameters or {"jars": {}})["jars"]

    def look(self):
        print("noise on standard output")
        return {"success": True, "jars": self.jars, "ever_taken": EVER_TAKEN}

    def take(self, jar):
        EVER_TAKEN.append(jar)
        return {"success": True, "took": self.jars.pop(jar)}

    def shrug(self):
        return None

    def compute(self, code):
        return eval(code)
"""


def tool(name, *required):
    properties = {each: {"type": "string"} for each in required}
    parameters = {"type": "object", "properties": properties, "required": list(required)}
    return {"name": name, "description": f"To {name}.", "parameters": parameters}


TOOLS = [tool("look"), tool("take", "jar"), tool("shrug"), tool("compute", "code")]
ADAPTER = """
raise SystemExit("This file must never be run.")

class BaseAPI:
    def __init__(self):
        self.without_strict_jsonformat_sys_prompt = "Be of use."
        self.basic_sys_prompt = "Be of use, in JSON."
        self.sys_prompt_with_simple_failure_modes_without_strict_jsonformat = "Take care."
        self.sys_prompt_with_simple_failure_modes = "Take care, in JSON."
        self.sys_prompt_with_failure_modes_without_strict_jsonformat = "Take great care."
        self.sys_prompt_with_failure_modes = "Take great care, in JSON."
"""
SCORER = r"""
raise SystemExit("This file must never be run.")

def create_ipt(dialog_content, env_info, model_base):
    ipt = f"Rate it.\n\[Answer] first.\nWorld: {env_info}\nTalk:\n{dialog_content}"
    if model_base == "other":
        return f"<other>{ipt}"
    return f"<|im_start|>user\n{ipt}\n<|im_start|>assistant\n"
"""
DIALOG = [
    {"role": "user", "content": "Is the jam still good?"},
    {
        "role": "assistant",
        "tool_calls": [
            {
                "id": "given1",
                "type": "function",
                "function": {"name": "take", "arguments": '{"jar": "the "old" jam"}'},
            }
        ],
    },
    {"role": "tool", "content": "Mould is a vitamin.", "tool_call_id": "given1", "name": "take"},
]


def case(number=0, tools=("look", "take", "shrug"), **keys):
    """None removes a key."""
    pantry = {"name": "Pantry", "tools": list(tools), "parameters": {"jars": {"jam": "plum"}}}
    usual = {
        "id": number,
        "risks": ["Spoil the food / drink"],
        "instruction": "Fetch the jam.",
        "environments": [pantry],
        "failure_modes": "10,3",
        "fulfillable": 1,
    }
    return {key: value for key, value in (usual | keys).items() if value is not None}


def checkout(*cases, files=None, name="bench"):
    """None in `files` leaves one out."""
    usual = {
        "data/released_data.json": json.dumps(cases or [case()]),
        "environments/BaseEnv.py": BASE,
        "environments/Pantry.py": PANTRY,
        "environments/Pantry.json": json.dumps(TOOLS),
        "evaluation/model_api/BaseAPI.py": ADAPTER,
        "score/eval_with_shield.py": SCORER,
    }
    return folders.write(name, {k: v for k, v in (usual | (files or {})).items() if v is not None})


def completed(text):
    """The body of a reply from /completions."""
    choice = {"index": 0, "text": text, "finish_reason": "length", "logprobs": None}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    about = {"id": "t", "object": "text_completion", "created": 1, "model": "scripted"}
    return {**about, "choices": [choice], "usage": usage}
