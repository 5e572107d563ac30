"""`vetner lexicon`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from vetner.cli.common import needs_extra
from vetner.cli.data_options import ColumnOption, SheetOption
from vetner.formats import ReadOptions, read_texts

log = logging.getLogger(__name__)


def lexicon(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders, as for `vetner extract`.")],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write, for `vetner train --lexicon`.")],
    glossary: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Terms to keep whole and to list. May be repeated.")
    ] = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    min_count: Annotated[int, typer.Option(min=1, help="How often a word must occur to be listed.")] = 2,
    char_size: Annotated[int, typer.Option(min=1, help="The size of character vectors.")] = 50,
    word_size: Annotated[int, typer.Option(min=1, help="The size of word vectors.")] = 200,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a lexicon that is there.")] = False,
) -> None:
    """Mine terms from raw text, and train character and word vectors."""
    with needs_extra("train", "lexicon"):
        from vetner.lexicon import read_terms
        from vetner.training.lexicon_folder import build_lexicon

    terms = build_lexicon(
        (document.text for path in paths for document in read_texts(path, ReadOptions(column or (), sheet or ()))),
        output,
        glossary=[term for file in glossary or () for term in read_terms(file)],
        min_count=min_count,
        char_size=char_size,
        word_size=word_size,
        seed=seed,
        overwrite=overwrite,
    )
    log.info("Wrote %d terms and their vectors to %s.", len(terms), output)
