"""A model's predictions as Label Studio tasks, for people to correct."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from vetner.document import Document
from vetner.errors import VetnerError
from vetner.formats import label_studio
from vetner.formats.conversion import check_tasks_name, write_tasks

if TYPE_CHECKING:
    from vetner.extraction import Extractor


def prelabel(
    texts: Iterable[Document | str],
    extractor: Extractor,
    path: str | PathLike[str],
    *,
    limit: int | None = None,
    add_labels: Iterable[str] = (),
) -> list[Document]:
    """Write tasks to a `.json` file, and their labelling config in `.config.xml`. Return the tasks' documents.

    The least certain come first, and `limit` keeps only so many. Blank texts make no task. The config offers the
    model's labels and `add_labels`.
    """
    check_tasks_name(Path(path))
    documents = sorted((document for document in extractor.pipe(texts) if document.text.strip()), key=certainty)[:limit]
    if not documents:
        raise VetnerError("There is no text to label. Check the input.")
    tasks = (label_studio.task(document, round(certainty(document), 4)) for document in documents)
    write_tasks(tasks, label_studio.config(documents, [*extractor.labels, *add_labels]), Path(path))
    return documents


def certainty(document: Document) -> float:
    """The mean probability of its entities. A text in which the model finds nothing counts as certain."""
    return fmean([entity.score for entity in document.entities if entity.score is not None] or [1.0])
