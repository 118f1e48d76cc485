"""Roadtest from Python. The command line calls these same functions."""

from roadtest.library.machine import clean, doctor
from roadtest.library.reading import list_jobs, report, screenshots, show
from roadtest.library.running import cancel, dry_run, regrade, resume, run
from roadtest.library.task_sets import build_tasks, check_tasks, list_tasks

__all__ = [
    "build_tasks",
    "cancel",
    "check_tasks",
    "clean",
    "doctor",
    "dry_run",
    "list_jobs",
    "list_tasks",
    "regrade",
    "report",
    "resume",
    "run",
    "screenshots",
    "show",
]
