"""What a task is."""

from roadtest.tasks.definition import WORKSPACE, Definition, Limits, Tool
from roadtest.tasks.people import Coworker, User
from roadtest.tasks.scripts import Move, References, Script
from roadtest.tasks.task import File, Task, World

__all__ = [
    "WORKSPACE",
    "Coworker",
    "Definition",
    "File",
    "Limits",
    "Move",
    "References",
    "Script",
    "Task",
    "Tool",
    "User",
    "World",
]
