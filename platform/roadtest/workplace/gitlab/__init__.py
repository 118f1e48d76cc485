"""GitLab Community Edition, through API v4 and git's own protocol."""

from roadtest.workplace.gitlab.acts import acts
from roadtest.workplace.gitlab.known import Known
from roadtest.workplace.gitlab.reading import read
from roadtest.workplace.gitlab.seeding import admit, seed
from roadtest.workplace.gitlab.wiping import is_marked, wipe

__all__ = ["Known", "acts", "admit", "is_marked", "read", "seed", "wipe"]
