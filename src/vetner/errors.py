"""The error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class VetnerError(Exception):
    """A mistake in the user's input or settings. The message names the place, the cause and the remedy."""


class TooLarge(VetnerError):
    """Input that is past a limit on its size."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as `file:line`, before the message of any `VetnerError` raised inside."""
    try:
        yield
    except VetnerError as error:
        raise type(error)(f"{place}: {error}") from None
