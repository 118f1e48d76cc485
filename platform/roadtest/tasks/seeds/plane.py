"""The seed of plane."""

from roadtest.tasks.shapes import Keys


class PlaneSeed(Keys):
    pass
