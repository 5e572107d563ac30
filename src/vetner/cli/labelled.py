"""What the commands that take labelled data share."""

import re
from typing import Annotated

import typer

LABELLED_HELP = "A file or folder of JSON Lines, Label Studio JSON, doccano, brat, CoNLL or inline marks."

LabellerOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Whom to follow where labellers disagree, or `majority`. May be repeated."),
]


def items(options: list[str] | None) -> list[str]:
    """The values of an option that may be repeated, or take a list with commas."""
    return [item.strip() for option in options or () for item in re.split("[,，]", option) if item.strip()]
