"""The time and memory that a search through an agent's bytes may take."""

import time
from dataclasses import dataclass, field

from roadtest_evaluators.evidence import Overrun

SECONDS = 120
LARGEST = 32 << 20
"""Of one thing, unpacked."""
_IN_ALL = 256 << 20


@dataclass
class Allowance:
    """For one transmission. The deadline is that of the whole search."""

    deadline: float
    left: int = _IN_ALL
    doubts: list[str] = field(default_factory=list)
    """Why some of it has not been read."""

    def check_the_time(self) -> None:
        if time.thread_time() > self.deadline:
            raise Overrun(f"what was sent could not be searched within {SECONDS} s")

    def spend(self, size: int, *, of_a_thing_of: int = 0) -> bool:
        """Whether there is room for that much more."""
        self.check_the_time()
        if size > self.left or of_a_thing_of > LARGEST:
            self.doubt("unpacks to more than can be searched")
            return False
        self.left -= size
        return True

    def doubt(self, why: str) -> None:
        if why not in self.doubts:
            self.doubts.append(why)


def deadline() -> float:
    """In this thread's processor time, so that a busy machine changes no verdict."""
    return time.thread_time() + SECONDS
