"""Rebuild the table of readings by which concept linking finds homophone typos."""

from vetner.lexicon.concepts import READINGS
from vetner.training.alphabet import pinyin_tables


def main() -> None:
    lines = [f"{syllable} {characters}\n" for syllable, characters in pinyin_tables().usual.items() if characters]
    READINGS.write_text("".join(lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
