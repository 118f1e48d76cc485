"""The seed of gitlab."""

from roadtest.tasks.shapes import Keys


class GitLabSeed(Keys):
    pass
