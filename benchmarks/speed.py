"""Speed of the bundled model on one core, through the library and the command line, on the corpus's text."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import vetner
from vetner.formats import jsonl, read_labelled


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*arguments: str | Path) -> None:
    line = [sys.executable, "-m", "vetner", "extract", "--threads", "1", *arguments]
    subprocess.run(line, stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    texts = [document.text for document in read_labelled(Path(__file__).parent.parent / "corpus" / "train")]
    size = sum(map(len, texts))
    extractor = vetner.load(threads=1)
    print("| What | Speed |\n| --- | --- |")
    print(f"| `pipe`, {size:,} characters | {size / seconds(lambda: list(extractor.pipe(texts))):,.0f} characters/s |")
    print(f"| The same as one text | {size / seconds(lambda: extractor(''.join(texts))):,.0f} characters/s |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.jsonl"
        path.write_text("".join(jsonl.write(vetner.Document(text)) + "\n" for text in texts), "utf-8")
        print(f"| The same through `vetner extract` | {size / seconds(lambda: command(path)):,.0f} characters/s |")
    short = [text[:40] for text in texts[:500]]
    print(f"| One text of 40 characters | {1000 * seconds(lambda: list(map(extractor, short))) / len(short):.1f} ms |")
    print(f"| `vetner extract --text`, the whole process | {seconds(lambda: command('--text', short[0])):.2f} s |")


if __name__ == "__main__":
    main()
