"""File formats, one module each, to and from `Document`."""

from vetner.formats.labelled import read_labelled
from vetner.formats.options import ReadOptions
from vetner.formats.sources import read_stream, read_texts

__all__ = ["ReadOptions", "read_labelled", "read_stream", "read_texts"]
