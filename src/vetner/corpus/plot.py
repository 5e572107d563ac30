"""A bar chart of entities by label. It needs the `train` extra."""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import MaxNLocator
from pylopdf_fonts_zh_cn import sans_path

from vetner.corpus.statistics import Statistics
from vetner.errors import VetnerError
from vetner.files import atomic

_SUFFIXES = (".png", ".svg", ".pdf")


def plot(parts: Mapping[str, Statistics], path: str | PathLike[str]) -> None:
    """Draw a bar for each label in each part."""
    path = Path(path)
    if path.suffix.lower() not in _SUFFIXES:
        raise VetnerError(f"{path}: give a plot a name that ends in {', '.join(_SUFFIXES)}.")
    counts = {name: Counter({label: of.count for label, of in part.labels.items()}) for name, part in parts.items()}
    labels = [label for label, _ in sum(counts.values(), Counter()).most_common()]
    font = FontProperties(fname=sans_path())
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        figure = Figure((7, 1.2 + len(labels) * (0.15 + 0.18 * len(parts))), dpi=200, layout="constrained")
        axes = figure.subplots()
        height = 0.8 / len(parts)
        bars = [
            axes.barh([row + number * height for row in range(len(labels))], [count[x] for x in labels], height)
            for number, count in enumerate(counts.values())
        ]
        for group in bars:
            axes.bar_label(group, fmt="%d", padding=2, fontsize=8)
        axes.set_yticks([row + 0.4 - height / 2 for row in range(len(labels))], labels, fontproperties=font)
        axes.invert_yaxis()
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
        axes.set_xlabel("Entities")
        if len(parts) > 1:
            axes.legend(bars, list(parts), prop=font, frameon=False)
        with atomic(path) as scratch:
            figure.savefig(scratch, format=path.suffix[1:].lower())
