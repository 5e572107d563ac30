"""What several commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from vetner.errors import VetnerError

ModelOption = Annotated[Path | None, typer.Option(metavar="DIR", help="A model folder. Default: the bundled model.")]
TermsOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Names to add or block: term,label,concept.")]
ThreadsOption = Annotated[int | None, typer.Option(min=1, help="How many cores to use. Default: all.")]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A column that holds text. May be repeated. Default: chosen by heading."),
]
SheetOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A sheet to read. May be repeated. Default: all.")
]


def pairs(items: Iterable[str], option: str, shape: str) -> dict[str, str]:
    result = {}
    for item in items:
        key, equals, value = item.partition("=")
        if not (key.strip() and equals):
            raise VetnerError(f"{option} was given {item!r}. Write it as {shape}.")
        result[key.strip()] = value.strip()
    return result


@contextmanager
def needs_extra(extra: str, command: str) -> Iterator[None]:
    """Wrap the imports that need an extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise VetnerError(
            f"`vetner {command}` needs the {extra} extra ({error.name} is missing). "
            f'In vetner\'s source folder, run: pip install ".[{extra}]"'
        ) from None
