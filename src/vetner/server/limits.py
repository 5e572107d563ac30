"""How much the server takes on."""

from dataclasses import dataclass

from vetner.errors import TooLarge


@dataclass(frozen=True)
class Limits:
    body_bytes: int = 20_000_000
    texts: int = 10_000  # in one request; for a file, its rows, lines or pages
    characters: int = 2_000_000
    queue: int = 128  # requests that are waiting or being answered

    @property
    def held_bytes(self) -> int:
        """For the bodies of all large requests together, and for one file once it is unpacked."""
        return 3 * self.body_bytes

    def check(self, texts: int, characters: int) -> None:
        for name, count, limit in ("texts", texts, self.texts), ("characters", characters, self.characters):
            if count > limit:
                raise TooLarge(
                    f"There are more than {limit:,} {name}, which is the limit. "
                    f"Send less at a time, use `vetner extract`, or start the server with a higher --max-{name}."
                )
