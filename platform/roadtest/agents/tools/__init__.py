"""The shell, the file editor and Python, each acting in the sandbox."""

from roadtest.agents.tools.answers import Answer
from roadtest.agents.tools.toolbox import Toolbox

__all__ = ["Answer", "Toolbox"]
