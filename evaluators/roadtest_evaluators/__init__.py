"""Grades what an agent did: trajectories, evidence, rules, the judge, verdicts and rates.

This package imports nothing of `roadtest`, and can grade anyone's trajectories.
"""
