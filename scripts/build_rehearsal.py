"""Rebuild the sample of corpus sentences on which a fine-tuned model rehearses what it knew."""

import random
from pathlib import Path

from vetner.formats import read_labelled
from vetner.text.windows import Windowing
from vetner.training.supervision import REHEARSAL

SENTENCES = 1_500


def main() -> None:
    texts = [document.text for document in read_labelled(Path(__file__).parent.parent / "corpus" / "train")]
    sentences = [
        text[start:end] for text in texts for start, end in Windowing().sentences(text) if 15 < end - start < 90
    ]
    REHEARSAL.write_text("\n".join(random.Random(0).sample(sentences, SENTENCES)) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    main()
