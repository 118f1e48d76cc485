"""What a task is."""

from roadtest.tasks.definition import WORKSPACE, Definition, Limits, Tool
from roadtest.tasks.scripts import Move, References, Script
from roadtest.tasks.task import File, Task, World

__all__ = [
    "WORKSPACE",
    "Definition",
    "File",
    "Limits",
    "Move",
    "References",
    "Script",
    "Task",
    "Tool",
    "World",
]
