"""Preparing a corpus: cleaning, pre-labelling, converting, splitting, counting and checking."""

from vetner.corpus.checks import Problem, check
from vetner.corpus.cleaning import Cleaned, clean
from vetner.corpus.comparison import Agreement, agreement, labeller_agreement
from vetner.corpus.prelabelling import prelabel
from vetner.corpus.renaming import rename_labels
from vetner.corpus.splitting import split, split_files, write_split
from vetner.corpus.statistics import Statistics, stats
from vetner.formats.conversion import write_labelled
from vetner.formats.labelled import read_labelled, read_labellings, read_parts

__all__ = [
    "Agreement",
    "Cleaned",
    "Problem",
    "Statistics",
    "agreement",
    "check",
    "clean",
    "labeller_agreement",
    "prelabel",
    "read_labelled",
    "read_labellings",
    "read_parts",
    "rename_labels",
    "split",
    "split_files",
    "stats",
    "write_labelled",
    "write_split",
]
