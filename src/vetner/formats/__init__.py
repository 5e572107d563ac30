"""File formats, one module each, to and from `Document`."""

from typing import TYPE_CHECKING, Any

from vetner.formats.options import ReadOptions
from vetner.formats.sources import read_stream, read_texts

if TYPE_CHECKING:
    from vetner.formats.labelled import read_labelled

__all__ = ["ReadOptions", "read_labelled", "read_stream", "read_texts"]


def __getattr__(name: str) -> Any:
    """Extraction starts sooner without the readers of labelled data."""
    if name != "read_labelled":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from vetner.formats.labelled import read_labelled

    return read_labelled
