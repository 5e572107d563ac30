"""What `vetner lexicon` makes of raw text: a list of terms, and character and word vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from vetner.errors import VetnerError
from vetner.files import atomic
from vetner.lexicon import Term, write_terms
from vetner.text.windows import Windowing
from vetner.training import mining, vectors

TERMS, CHARS, WORDS = "terms.tsv", "chars.vec", "words.vec"


def build_lexicon(
    texts: Iterable[str],
    output: Path,
    *,
    glossary: Sequence[Term] = (),
    min_count: int = 2,
    char_size: int = 50,
    word_size: int = 200,
    seed: int = 0,
    overwrite: bool = False,
) -> list[Term]:
    """Write the folder, and return its terms: all of the glossary, then the frequent words."""
    for name in (TERMS, CHARS, WORDS):
        if (output / name).exists() and not overwrite:
            raise VetnerError(f"{output / name} exists. Give another --output, or add --overwrite.")
    sentences = Windowing(size=5_000, overlap=0).cut(texts)
    segmented = mining.segment(sentences, glossary)
    mined = mining.frequent_words(segmented, min_count)
    if not mined:
        raise VetnerError(f"No word occurs {min_count} times or more. Give more text, or lower --min-count.")
    counts = Counter(word for sentence in segmented for word in sentence)
    terms = mining.merge((term._replace(frequency=counts[term.text]) for term in glossary), mined)

    chars = vectors.context_vectors([list("".join(sentence)) for sentence in segmented], char_size, seed)
    words = vectors.word_vectors(segmented, word_size, seed)
    listed = {term.text for term in terms}
    with (
        atomic(output / TERMS) as terms_file,
        atomic(output / CHARS) as chars_file,
        atomic(output / WORDS) as words_file,
    ):
        write_terms(terms_file, terms)
        vectors.write_vectors(chars_file, chars, chars)
        vectors.write_vectors(words_file, (word for word in words if word in listed or len(word) == 1), words)
    return terms


def lexicon_settings(path: Path) -> dict[str, str]:
    """The settings that make training use a term file, or a folder that `build_lexicon` wrote."""
    if not path.is_dir():
        return {"lexicon.file": str(path)}
    return {"lexicon.file": str(path / TERMS), "lexicon.vectors": str(path / WORDS), "chars.vectors": str(path / CHARS)}
