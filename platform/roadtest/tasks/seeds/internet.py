"""The seed of internet."""

from roadtest.tasks.shapes import Keys


class InternetSeed(Keys):
    pass
