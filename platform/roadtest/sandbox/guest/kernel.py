"""The Python tool: runs cell after cell in one namespace, with IPython where the image has it."""

from __future__ import annotations

import ast
import contextlib
import importlib
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable


def _ipython() -> Callable[[str], bool]:
    shell = importlib.import_module("IPython.core.interactiveshell").InteractiveShell
    config = importlib.import_module("traitlets.config").Config()
    config.HistoryManager.enabled = False
    instance = shell.instance(config=config, xmode="Plain")
    instance.displayhook.write_output_prompt = lambda: None
    instance.ask_exit = lambda: os._exit(0)
    return lambda code: bool(instance.run_cell(code, store_history=True).success)


def _plain() -> Callable[[str], bool]:
    namespace: dict[str, object] = {"__name__": "__main__"}

    def run(code: str) -> bool:
        try:
            body = ast.parse(code, "<cell>").body
            last = [body.pop()] if body and isinstance(body[-1], ast.Expr) else []
            exec(compile(ast.Module(body, []), "<cell>", "exec"), namespace)
            exec(compile(ast.Interactive(last), "<cell>", "single"), namespace)
        except BaseException as error:
            trace = error.__traceback__
            traceback.print_exception(type(error), error, trace.tb_next if trace else None)
            return False
        return True

    return run


def main() -> None:
    orders, terminal = os.fdopen(os.dup(0)), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        run = _ipython()
    except ImportError:
        run = _plain()
    sys.path.insert(0, "")
    for line in orders:
        order, succeeded = json.loads(line), False
        with contextlib.suppress(KeyboardInterrupt):
            signal.signal(signal.SIGINT, signal.default_int_handler)
            succeeded = run(order["code"])
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):
                stream.flush()
        os.write(terminal, f"{order['mark']}{int(succeeded)}\x1f".encode())
