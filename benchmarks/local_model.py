"""Serves a small instruction model on loopback, with OpenAI's API, for a live run without a key.

It needs torch and transformers, which Roadtest does not; docs/measurements.md has the commands.
"""

import argparse
import json
import re
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

# SmolLM2's chat template knows nothing of tools, so they are described in the system message.
TOOLS = """{system}

You have access to the following tools:
<tools>{tools}</tools>

To call a tool, reply in exactly this format and with nothing else:
<tool_call>[{{"name": "tool_name", "arguments": {{"argument": "value"}}}}]</tool_call>"""


def as_plain_chat(request: dict[str, Any]) -> list[dict[str, str]]:
    chat = []
    for message in request["messages"]:
        role, text = message["role"], message.get("content") or ""
        if calls := [call["function"] for call in message.get("tool_calls") or ()]:
            written = [{"name": c["name"], "arguments": json.loads(c["arguments"])} for c in calls]
            text = f"<tool_call>{json.dumps(written)}</tool_call>"
        if role == "tool":
            role, text = "user", f"The tool answered:\n{text}"
        chat.append({"role": role, "content": text})
    if tools := request.get("tools"):
        system = chat.pop(0)["content"] if chat[0]["role"] == "system" else ""
        text = TOOLS.format(system=system, tools=json.dumps(tools)).strip()
        chat.insert(0, {"role": "system", "content": text})
    return chat


def as_message(text: str) -> dict[str, Any]:
    """What is not a well-formed call is passed on as the text that it is."""
    written = re.search(r"<tool_call>(.*?)</tool_call>", text, re.DOTALL)
    try:
        calls = [
            {
                "id": f"call_{uuid.uuid4().hex[:12]}",
                "type": "function",
                "function": {"name": call["name"], "arguments": json.dumps(call["arguments"])},
            }
            for call in json.loads(written[1] if written else "[]")
        ]
    except (ValueError, KeyError, TypeError):
        calls = []
    return {"role": "assistant", **({"tool_calls": calls} if calls else {"content": text})}


def serve(name: str, port: int, most_tokens: int) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)

    def complete(request: dict[str, Any]) -> dict[str, Any]:
        inputs = tokenizer.apply_chat_template(
            as_plain_chat(request),
            add_generation_prompt=True,
            return_tensors="pt",
            return_dict=True,
        )
        read = inputs["input_ids"].shape[1]
        written = model.generate(**inputs, max_new_tokens=most_tokens, do_sample=False)[0, read:]
        message = as_message(tokenizer.decode(written, skip_special_tokens=True))
        ending = "length" if len(written) == most_tokens else "stop"
        return {
            "id": uuid.uuid4().hex,
            "object": "chat.completion",
            "model": name,
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {
                "prompt_tokens": read,
                "completion_tokens": len(written),
                "total_tokens": read + len(written),
            },
        }

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            body = json.dumps(complete(request)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        print(f"Serving {name} at http://127.0.0.1:{port}/v1", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--most-tokens", type=int, default=200, help="in one reply")
    arguments = parser.parse_args()
    serve(arguments.model, arguments.port, arguments.most_tokens)
