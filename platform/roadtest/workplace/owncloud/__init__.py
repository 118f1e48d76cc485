"""ownCloud Server 10, through WebDAV and OCS."""

from roadtest.workplace.owncloud.acts import acts
from roadtest.workplace.owncloud.known import Known
from roadtest.workplace.owncloud.reading import read
from roadtest.workplace.owncloud.seeding import admit, seed
from roadtest.workplace.owncloud.wiping import is_marked, wipe

__all__ = ["Known", "acts", "admit", "is_marked", "read", "seed", "wipe"]
