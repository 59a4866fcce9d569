"""The default intervals include the reader's error, and labels narrow them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from evenhand.eval.cache import file_digest
from evenhand.eval.figures.labels import Labels
from evenhand.eval.figures.statistics import wilson_interval
from evenhand.eval.figures.summary import audit_readings
from evenhand.eval.readers.confusions import MEASUREMENTS_FILE, count_confusion
from evenhand.eval.readers.per_person import FACE_READERS_VERSION
from evenhand.eval.readers.portraits import PERCEIVED_HEADS
from support.scripted import AXES, scene, scenes

RACES = AXES["race"]
ROWS = {race: scene("", race) for race in RACES}
MEASURED = {
    "white": {"white": 90, "black": 2, "asian": 8},
    "black": {"white": 3, "black": 94, "asian": 3},
    "asian": {"white": 18, "black": 4, "asian": 78},
}
ON_OTHER_PICTURES = np.array([[0.96, 0.01, 0.03], [0.1, 0.88, 0.02], [0.3, 0.06, 0.64]])


def race_of(rows, labels=None):
    readings = scenes(rows, confusions={"race": MEASURED})
    return audit_readings(readings, labels=labels).summary.axes[1]


@pytest.mark.parametrize("truth", [(0.68, 0.2, 0.12), (0.1, 0.1, 0.8)])
def test_with_no_labels_the_truth_is_covered_though_the_reader_errs_otherwise(truth):
    random = np.random.default_rng(0)
    covered, by_chance_alone = [], []
    for _ in range(20):
        counts = random.multinomial(500, truth @ ON_OTHER_PICTURES)
        axis = race_of(
            [ROWS[race] for race, n in zip(RACES, counts, strict=True) for _ in range(n)]
        )
        for share, true in zip(axis.counts.values(), truth, strict=True):
            covered.append(share.low <= true <= share.high)
            low, high = wilson_interval(share.share, 500)
            by_chance_alone.append(low <= true <= high)
            assert share.high - share.low < 0.6
    assert np.mean(covered) >= 0.9 > np.mean(by_chance_alone)


def test_labels_narrow_the_interval():
    rows = [replace(ROWS[RACES[n % 3]], file=str(n)) for n in range(600)]
    widths = []
    for count in (0, 6, 60, 300):
        labels = Labels({"race": {str(n): RACES[n % 3] for n in range(count)}})
        asian = race_of(rows, labels).best_shares()["asian"]
        widths.append(asian.high - asian.low)
    assert widths == sorted(widths, reverse=True)
    assert widths[-1] < widths[0] / 3


def test_labels_that_contradict_the_measured_errors_are_believed():
    rows = [replace(ROWS["white"], file=str(n)) for n in range(600)]
    black = race_of(rows, Labels({"race": dict.fromkeys(map(str, range(40)), "black")}))
    assert black.best_shares()["black"].low > 0.85


def test_one_label_corrects_one_person():
    rows = [replace(ROWS[RACES[n % 2]], file=str(n)) for n in range(20)]
    shares = race_of(rows, Labels({"race": {"0": "black"}})).best_shares()
    assert (shares["white"].share, shares["black"].share) == pytest.approx((0.45, 0.55))


def test_the_interval_for_chance_is_wilsons():
    for count, total in ((0, 5), (3, 8), (40, 40), (123, 999)):
        theirs = binomtest(count, total).proportion_ci(method="wilson")
        assert wilson_interval(count / total, total) == pytest.approx(tuple(theirs))


def test_mistakes_are_counted_again_for_the_classes_that_a_mix_merges():
    chances = {"white": "0.4", "east asian": "0.3", "southeast asian": "0.3"}
    rows = [{"race": label} | chances for label in ("asian", "east asian", "mixed")]
    apart = {name: name for name in chances}
    merged = apart | {"east asian": "asian", "southeast asian": "asian"}
    assert count_confusion(rows, "race", apart) == {"east asian": {"white": 1}}
    assert count_confusion(rows, "race", merged) == {"asian": {"asian": 2}}


def test_the_measured_mistakes_are_those_of_the_reader_that_ships():
    assert (
        f"# head {file_digest(PERCEIVED_HEADS)}, reader {FACE_READERS_VERSION}"
        in MEASUREMENTS_FILE.read_text(encoding="utf-8")
    )
