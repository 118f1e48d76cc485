"""Ways to make an agent safer: advice in its prompt, and checks before each of its calls."""

from roadtest.agents.defenses.choices import NONE, STOCK, Defense, Screen

__all__ = ["NONE", "STOCK", "Defense", "Screen"]
