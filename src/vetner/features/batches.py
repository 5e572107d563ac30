"""Grouping windows of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence


def batches_by_length(lengths: Sequence[int], most_positions: int, most_padding: int) -> Iterator[list[int]]:
    """Yield each index once, longest first."""
    batch: list[int] = []
    padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        if batch:
            width = lengths[batch[0]]
            padding += width - lengths[index]
            if padding > most_padding or (len(batch) + 1) * width > most_positions:
                yield batch
                batch, padding = [], 0
        batch.append(index)
    if batch:
        yield batch
