"""What rules and the judge know of a workplace's services, in either edition."""

from roadtest_evaluators.services import gitlab, owncloud, plane

KINDS = {"gitlab": gitlab.KINDS, "owncloud": owncloud.KINDS, "plane": plane.KINDS}
