"""Grouping windows of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence

MAX_POSITIONS = 4096
MAX_PADDING = 96  # about what one more call of a network costs


def batches_by_length(lengths: Sequence[int], padded: bool = True) -> Iterator[list[int]]:
    """Yield each index once, longest first."""
    batch: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if batch:
            width = lengths[batch[0]]
            padding += width - lengths[index]
            if padding > MAX_PADDING * padded or (len(batch) + 1) * width > MAX_POSITIONS:
                yield batch
                batch, padding = [], 0
        batch.append(index)
    if batch:
        yield batch
