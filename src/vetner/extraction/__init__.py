"""From strings to documents with entities."""

from vetner.extraction.extractor import Extractor

__all__ = ["Extractor"]
