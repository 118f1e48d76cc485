"""Results, in the shapes in which they are read."""

from roadtest.reports.episode import EpisodeReport, episode_report
from roadtest.reports.job import EpisodeLine, ModelReport, Report, job_report

__all__ = ["EpisodeLine", "EpisodeReport", "ModelReport", "Report", "episode_report", "job_report"]
