"""The seed of owncloud."""

from roadtest.tasks.shapes import Keys


class OwnCloudSeed(Keys):
    pass
