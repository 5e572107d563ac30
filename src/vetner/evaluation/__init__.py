"""Scoring predictions against gold entities."""

from vetner.evaluation.scheme import Scheme
from vetner.evaluation.scores import Report, Tally, score

__all__ = ["Report", "Scheme", "Tally", "score"]
