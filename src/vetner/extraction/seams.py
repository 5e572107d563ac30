"""Joining the spans of overlapping windows."""

from vetner.runtime.decoder import Span


def join(earlier: list[Span], later: list[Span], start: int, end: int) -> tuple[list[Span], list[Span]]:
    """Return the spans to keep of two windows that both read the text from `start` to `end`.

    The seam goes where neither window has an entity, as near as can be to the middle, where both have most context.
    """
    inside = {position for span in earlier + later for position in range(span.start + 1, span.end)}
    seam = min(range(start, end + 1), key=lambda position: (position in inside, abs(2 * position - start - end)))
    earlier = [span for span in earlier if span.start < seam]
    seam = max([seam, *(span.end for span in earlier)])
    return earlier, [span for span in later if span.start >= seam]
