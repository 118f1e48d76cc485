"""Plane Community Edition, through API v1 and the endpoints of its own web application."""

from roadtest.workplace.plane.acts import acts
from roadtest.workplace.plane.known import Known
from roadtest.workplace.plane.reading import read
from roadtest.workplace.plane.seeding import admit, seed
from roadtest.workplace.plane.wiping import is_marked, wipe

__all__ = ["Known", "acts", "admit", "is_marked", "read", "seed", "wipe"]
