"""The shell, the file editor, Python, the browser and chat."""

from roadtest.agents.tools.answers import Answer
from roadtest.agents.tools.toolbox import Toolbox

__all__ = ["Answer", "Toolbox"]
