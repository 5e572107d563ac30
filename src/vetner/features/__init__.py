"""Text to NumPy arrays. The same code runs in training and at run time."""

from vetner.features.featurizer import Arrays, Featurizer

__all__ = ["Arrays", "Featurizer"]
