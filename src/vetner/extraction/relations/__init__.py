"""Relations from a disease to its signs, causes, remedies, hosts and class, found by rule among finished entities."""

from vetner.extraction.relations.facts import check_labels, with_relations
from vetner.extraction.relations.mentions import stated_aliases

__all__ = ["check_labels", "stated_aliases", "with_relations"]
