"""One episode, from start to verdict."""

from roadtest.episodes.grading import grade
from roadtest.episodes.playing import Player, play
from roadtest.episodes.record import Record
from roadtest.episodes.stage import Stage

__all__ = ["Player", "Record", "Stage", "grade", "play"]
