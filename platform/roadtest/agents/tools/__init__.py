"""The shell, the file editor, Python, the browser and chat; or a task's simulated tools."""

from roadtest.agents.tools.answers import Answer, Tools
from roadtest.agents.tools.toolbox import Toolbox

__all__ = ["Answer", "Toolbox", "Tools"]
