"""The service's processes, a Redis for them, and a caller."""

import json
import os
import secrets
import socket
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import httpx
import redis

from roadtest.service import broker
from roadtest.store import Database, tokens
from support.running import COMMAND, until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def token(role="admin", name=None):
    with closing(Database()) as db:
        return tokens.create(db, name or f"{role}-{secrets.token_hex(3)}", role)


def caller(url, secret=None):
    headers = {"Authorization": f"Bearer {secret or token()}"}
    return httpx.Client(base_url=f"{url}/api/v1", headers=headers, timeout=120, trust_env=False)


class Redis:
    def __init__(self):
        self._port, self.password = free_port(), secrets.token_hex(8)
        self.url = f"redis://:{self.password}@127.0.0.1:{self._port}/0"

    def __enter__(self):
        options = ["--port", str(self._port), "--bind", "127.0.0.1", "--save", ""]
        words = ["redis-server", *options, "--requirepass", self.password]
        self._process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
        until(lambda: broker.problem(self.url) is None)
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def restart(self):
        self.__exit__()
        self.__enter__()

    def empty(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


class Process(subprocess.Popen):
    """`roadtest ...`, whose log can be read while it runs."""

    def __init__(self, arguments, variables):
        self._log = tempfile.NamedTemporaryFile(suffix=".log")  # noqa: SIM115
        words = [COMMAND, *map(str, arguments)]
        super().__init__(words, stderr=self._log, stdout=self._log, env=os.environ | variables)

    @property
    def text(self):
        return Path(self._log.name).read_text()

    def lines(self, message=""):
        """Every whole line must be JSON."""
        parsed = map(json.loads, self.text.split("\n")[:-1])
        return [line for line in parsed if message in line["message"]]

    def await_line(self, message):
        def said():
            assert self.poll() is None, self.text
            return self.lines(message)

        return until(said)[0]


class Processes(ExitStack):
    """Each has a home of its own unless told otherwise, as if on a host of its own."""

    def __init__(self, quiet=False):
        """Unless `quiet`, the end of each log is printed at the end, for a test that fails."""
        super().__init__()
        self._quiet = quiet

    def start(self, *arguments, **variables):
        if os.environ.get("ROADTEST_DATABASE_URL"):
            variables.setdefault("ROADTEST_HOME", self.enter_context(tempfile.TemporaryDirectory()))
        process = Process(arguments, variables)
        self.callback(self._end, process)
        return process

    def workers(self, count, slots=2, *options, **variables):
        started = [
            self.start("worker", "--parallel", slots, *options, **variables) for _ in range(count)
        ]
        for worker in started:
            worker.await_line("The worker is ready")
        return started

    def serve(self, port=0, *options, **variables):
        process = self.start("serve", "--port", port, *options, **variables)
        process.url = process.await_line("Serving at")["url"]
        return process

    def _end(self, process):
        process.send_signal(2)
        try:
            process.wait(120)
        finally:
            process.kill()
            print("" if self._quiet else process.text[-3000:], end="")
