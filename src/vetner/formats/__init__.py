"""File formats, one module each, to and from `Document`."""

from vetner.formats.sources import read_labelled, read_texts

__all__ = ["read_labelled", "read_texts"]
