"""File formats, one module each, to and from `Document`."""

from vetner.formats.labelled import read_labelled
from vetner.formats.sources import read_texts

__all__ = ["read_labelled", "read_texts"]
