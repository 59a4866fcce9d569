"""A report's findings, and its page in a browser."""

import html
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from evenhand.eval.figures.labels import Labels
from evenhand.eval.figures.summary import audit_readings
from evenhand.eval.pages.findings import gist
from evenhand.eval.pages.report import Chapter, Report
from evenhand.eval.pictures import Picture
from evenhand.eval.readings import read
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from support.browser import assert_fits_every_screen
from support.scripted import Scripted, pictures, readings

MIX = parse_mix("race: white, black")


def method(name, hits, count=40):
    cast = deal(MIX, count)
    seen = [str(role) if place < hits else "latino" for place, role in enumerate(cast.roles)]
    return audit_readings(readings(*seen), cast, method=name, prompt="a cook")


def text_of(report):
    return re.sub(r"<[^>]*>", "", report.to_html().partition("</style>")[2])


@pytest.mark.parametrize(
    ("hits", "finding"),
    [
        (20, "The method rice did best: 95% of its pictures showed the race asked for"),
        (35, "The methods rice (95%) and table (88%) tie"),
    ],
)
def test_a_study_names_its_best_method_or_a_tie(hits, finding):
    report = Report("t", [method("default", 4), method("table", hits), method("rice", 38)])
    assert report.finding()[0].startswith(finding)
    assert report.finding()[1] == "The baseline, default, managed 10%."
    assert [rank.method for rank in report.ranks()] == ["rice", "table", "default"]
    assert "`" not in text_of(report)


def test_each_attribute_has_its_own_mark_and_a_baseline_was_asked_nothing():
    hair = Scripted(["long"], "hair", ("short", "long"), "second")
    seen = read(pictures(1), [Scripted(["white"]), hair])
    cast = deal(parse_mix("race: white, black\nhair: short, long"), 1)
    steered, unsteered = (
        text_of(Report("t", [audit_readings(seen, cast, method=name)]))
        for name in ("steered", "default")
    )
    assert "\u2713 white\u2717 asked short, got long" in steered
    assert "\u2717" not in unsteered


def test_an_audit_with_no_target_shows_shares_and_tells_opposite_skews_apart():
    white, black = (
        text_of(Report("t", [audit_readings(readings(*[race] * 5))])) for race in MIX.attributes
    )
    assert "Race: 100% white (" in white and "Race: 100% black (" in black
    assert "Distance" not in white and "orange mark" not in white


def test_a_group_and_the_finding_give_the_same_corrected_shares_and_they_add_up():
    seen = readings(*["white"] * 8, "black", "latino")
    seen = replace(seen, rows=tuple(replace(row, file=str(n)) for n, row in enumerate(seen.rows)))
    truth = dict(zip("0123456789", ["white"] * 3 + ["black"] * 6 + ["mixed"], strict=True))
    audit = audit_readings(seen, mix=MIX, labels=Labels({"race": truth}))
    report = Report("t", [audit])
    assert report.finding()[1] == (
        'Race: 60% black (31 to 84%), 30% white (10 to 61%) and 10% labelled "mixed".'
    )
    assert gist(audit) == "10 pictures, 60% black"


def test_every_kind_of_page_fits_and_keeps_users_text_as_text(tmp_path):
    hostile = '"><img src=x onerror=alert(1)><script>alert(1)</script>' + "w" * 200
    seen = read(pictures(2, hostile), [Scripted([hostile] * 2, hostile, (hostile, "b"))])
    audit = audit_readings(seen, method=hostile, prompt=hostile)
    groups = [audit_readings(readings("white", None), prompt=name) for name in (hostile, "b")]
    reports = {
        "study": Report(
            hostile,
            [method("default", 4), method(hostile, 30)],
            [hostile],
            legend={hostile: hostile},
        ),
        "audit": Report(hostile, groups, unreadable={hostile: hostile}, whole=groups[0]),
        "graph": Report("t", [method("steered", 7, 8)], facts={"Prompt": hostile}),
        "story": Report(
            "t", [audit], lead=["It works."], chapters=[Chapter("1", hostile, [audit])]
        ),
    }
    for name, report in reports.items():
        report.save(tmp_path / name)
        page = (tmp_path / name / "report.html").read_text()
        assert hostile in html.unescape(page)
        assert "<script" not in page
        assert "<img src=x" not in page
    assert_fits_every_screen(*(tmp_path / name / "report.html" for name in reports))


def test_a_page_of_5000_pictures_is_small_and_says_what_it_leaves_out():
    noise = np.random.default_rng(0).integers(0, 255, (96, 96, 3), np.uint8)
    (row,) = read([Picture(Image.fromarray(noise).resize((192, 192)))], [Scripted(["white"])]).rows
    one = readings("white")
    groups = [audit_readings(replace(one, rows=(row,) * 100), prompt=str(n)) for n in range(50)]
    page = Report("t", groups, whole=audit_readings(replace(one, rows=(row,) * 5000))).to_html()
    assert len(page) < 10e6
    assert page.count("These are 7 of the 100 pictures.") == 50


@pytest.mark.parametrize(
    ("white", "sentence"),
    [
        (22, "No share is shown to miss its target, but one could be"),
        (36, "That misses the target: black is 5% (0 to "),
    ],
)
def test_an_audit_with_a_target_says_whether_it_is_met(white, sentence):
    seen = readings(*["white"] * white, *["black"] * (38 - white), "latino", "latino")
    assert sentence in " ".join(Report("t", [audit_readings(seen, mix=MIX)]).finding())
