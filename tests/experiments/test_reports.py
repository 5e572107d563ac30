import csv

import numpy as np
import pytest

from vetner.experiments.bootstrap import paired_interval
from vetner.experiments.records import Folder, Plan, Result, Row
from vetner.experiments.report import write_reports


def counts(*seeds):
    """From each seed's number of correct spans in each document, of 10 gold and 10 predicted."""
    return np.array([[(2 * correct, 20) for correct in seed] for seed in seeds], float)


def test_the_interval_is_paired_and_has_the_width_of_the_normal_one():
    rng = np.random.default_rng(0)
    baseline, gains = rng.integers(1, 9, 400), rng.integers(-1, 3, 400)
    assert paired_interval(counts(baseline + 1), counts(baseline)) == pytest.approx((0.1, 0.1))
    mean, margin = gains.mean() / 10, 1.96 * gains.std() / 10 / 20
    expected = pytest.approx((mean - margin, mean + margin), abs=margin / 8)
    assert paired_interval(counts(baseline + gains), counts(baseline)) == expected


def test_seeds_that_disagree_widen_the_interval():
    assert paired_interval(counts([4] * 9, [8] * 9), counts([5] * 9)) == pytest.approx((-0.1, 0.3))


def test_a_report_from_a_partly_finished_set(tmp_path):
    gold = [(0, 2, "=病|名"), (0, 1, "b")]
    rows = {"base": ["a"], "+new": ["b", "c", "d"], "late": ["e"]}
    planned = [Row(model=model, share=1, against="base", runs=runs) for model, runs in rows.items()]
    folder = Folder(tmp_path)
    folder.write_plan("mine", Plan(title="Mine", data="", cost=False, rows=planned, gold=[gold] * 4))
    for seed, (key, spans) in enumerate({"a": [gold[0], (3, 4, "b")], "b": gold, "c": gold[:1]}.items()):
        course = {"characters": 9, "device": "", "dev_f1": [0.5, 0.4], "best_epoch": 1, "seconds": 1, "cost": None}
        folder.write_result(key, Result(config={"training": {"seed": seed}}, predicted=[spans] * 4, **course))

    (path,) = write_reports(tmp_path)
    report = path.read_text("utf-8")
    assert "Only 3 of 5 runs" in report
    assert (
        "| +new | 2 of 3 | 100.0 ± 0.0 | 75.0 ± 35.4 | 83.3 ± 23.6 | +33.3 | +16.7 to +50.0 | base | 1/2, 1/2 |"
        in report
    )
    assert "| late | 0 of 1 |  |" in report
    assert "| Model | =病\\|名 | b |\n| --- | --- | --- |\n| base | 100.0 | 0.0 |" in report
    with (path.parent / "labels.csv").open(encoding="utf-8-sig") as file:
        assert [(row["model"], row["label"], row["f1"]) for row in csv.DictReader(file)][2:] == [
            ("'+new", "'=病|名", "100.0"),
            ("'+new", "b", "50.0"),
        ]
    assert (path.parent / "scores.png").read_bytes().startswith(b"\x89PNG")
