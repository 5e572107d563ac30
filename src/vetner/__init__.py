"""Finds diseases, symptoms, medicines and more in Chinese text on livestock disease."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from vetner.document import Document, Entity, Relation, Source
from vetner.errors import VetnerError

if TYPE_CHECKING:
    from os import PathLike

    from vetner.extraction import Extractor

__all__ = ["Document", "Entity", "Relation", "Source", "VetnerError", "load"]
__version__ = "0.1.0"


def load(
    model: str | PathLike[str] | None = None,
    *,
    terms: str | PathLike[str] | None = None,
    threads: int | None = None,
    relations: bool = False,
) -> Extractor:
    """Open a model folder, or the bundled model.

    `terms` is a file of names to add or block. `threads` caps the cores that the model uses; the default is all.
    With `relations`, each document also gets the relations among its entities.
    """
    from vetner.extraction import Extractor
    from vetner.extraction.user_terms import read_user_terms
    from vetner.runtime.folder import open_model

    opened = open_model(model, threads)
    return Extractor(opened, None if terms is None else read_user_terms(Path(terms), opened.labels), relations)
