"""Finds diseases, symptoms, medicines and more in Chinese text on livestock disease."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vetner.document import Document, Entity, Relation
from vetner.errors import VetnerError

if TYPE_CHECKING:
    from os import PathLike

    from vetner.extraction import Extractor

__all__ = ["Document", "Entity", "Relation", "VetnerError", "load"]
__version__ = "0.1.0"


def load(model: str | PathLike[str] | None = None, *, threads: int | None = None) -> Extractor:
    """Open a model folder, or the bundled model. `threads` caps the cores that it uses; the default is all."""
    from vetner.extraction import Extractor
    from vetner.runtime.folder import open_model

    return Extractor(open_model(model, threads))
