"""The plots of an experiment's report."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from pylopdf_fonts_zh_cn import sans_path

from vetner.experiments.summary import Summary
from vetner.files import atomic

_FONT = FontProperties(fname=sans_path())  # for names and labels, which may be Chinese


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def scores(path: Path, summaries: Sequence[Summary]) -> None:
    """F1 over the share of training text, if that varies; else each model's F1 beside its gain."""
    shares = sorted({summary.row.share for summary in summaries})
    if len(shares) > 1:
        with _drawing(path, 6, 4) as (axes,):
            models = list(dict.fromkeys(summary.row.model for summary in summaries))
            curves = []
            for model in models:
                points = [(s.row.share, s.score()) for s in summaries if s.row.model == model]
                xs, ys, spreads = zip(*((x, y.mean, y.deviation or 0) for x, y in points), strict=True)
                curves.append(axes.errorbar(xs, ys, spreads, marker="o"))
            axes.set(xscale="log", xlabel="Share of the training text", ylabel="Test F1")
            axes.set_xticks(shares, [f"{100 * share:g}%" for share in shares])
            axes.minorticks_off()
            axes.legend(curves, models, prop=_FONT, frameon=False)
        return
    with _drawing(path, 9, 1 + 0.3 * len(summaries), 2) as (left, right):
        for row, summary in enumerate(summaries):
            mean, deviation = summary.score()
            left.errorbar(mean, row, xerr=deviation, fmt="o", color="C0")
            if gain := summary.gain:
                right.plot([gain.low, gain.high], [row, row], "C1-", gain.points, row, "C1o")
                right.annotate(
                    summary.row.against, (1.02, row), xycoords=("axes fraction", "data"), va="center", font=_FONT
                )
        right.axvline(0, color="grey", linewidth=1)
        left.set_xlabel("Test F1, ± standard deviation")
        right.set_xlabel("Gain over the model at right, with 95% interval")
        _name_rows(left, summaries)


def labels(path: Path, summaries: Sequence[Summary], names: Sequence[str]) -> None:
    values = [[summary.score(label=name).mean for name in names] for summary in summaries]
    with _drawing(path, 3 + 0.7 * len(names), 1.6 + 0.3 * len(summaries)) as (axes,):
        axes.imshow(values, cmap="Blues", vmin=0, vmax=100, aspect="auto")
        for row, cells in enumerate(values):
            for column, value in enumerate(cells):
                axes.text(column, row, f"{value:.1f}", ha="center", va="center", color="w" if value > 60 else "k")
        axes.set_xticks(range(len(names)), names, font=_FONT, rotation=30, ha="right")
        axes.set_title("Test F1")
        _name_rows(axes, summaries)


def cost(path: Path, summaries: Sequence[Summary], columns: Sequence[str]) -> None:
    with _drawing(path, 2 + 2.2 * len(columns), 1 + 0.3 * len(summaries), len(columns)) as panels:
        for axes, name in zip(panels, columns, strict=True):
            bars = axes.barh(range(len(summaries)), [summary.costs()[name] for summary in summaries])
            axes.bar_label(bars, fmt=figure, padding=2, fontsize=8)
            axes.set(xlabel=name, xticks=[], xmargin=0.3)
        _name_rows(panels[0], summaries)


def _name_rows(axes: Axes, summaries: Sequence[Summary]) -> None:
    axes.set_yticks(range(len(summaries)), [summary.name for summary in summaries], font=_FONT)
    axes.set_ylim(len(summaries) - 0.5, -0.5)


@contextmanager
def _drawing(path: Path, width: float, height: float, panels: int = 1) -> Iterator[list[Axes]]:
    with rc_context({"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}):
        drawing = Figure((width, height), dpi=150, layout="constrained")
        yield list(drawing.subplots(1, panels, sharey=True, squeeze=False)[0])
        with atomic(path) as scratch:
            drawing.savefig(scratch, format="png")
