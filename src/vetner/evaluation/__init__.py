"""Scoring predictions against gold entities and relations."""

from vetner.evaluation.relations import score_relations
from vetner.evaluation.scheme import Scheme
from vetner.evaluation.scores import Report, Tally, score

__all__ = ["Report", "Scheme", "Tally", "score", "score_relations"]
