"""Options of the commands that take training data, labelled or raw."""

import re
from typing import Annotated

import typer

LABELLED_HELP = "A file or folder of JSON Lines, Label Studio JSON, doccano, brat, CoNLL or inline marks."

LabellerOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Whom to follow where labellers disagree, or `majority`. May be repeated."),
]
ColumnOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A column that holds raw text. Default: chosen by heading.")
]
SheetOption = Annotated[list[str] | None, typer.Option(metavar="NAME", help="A sheet to read. Default: all.")]


def items(options: list[str] | None) -> list[str]:
    """The values of an option that may be repeated, or take a list with commas."""
    return [item.strip() for option in options or () for item in re.split("[,，]", option) if item.strip()]
