"""Which model is more biased, whether a change helped, and the gate for scripts."""

import random
import re
from dataclasses import replace

import pytest

from evenhand import EvenhandError
from evenhand.eval.figures.gate import Outcome, check_shares, read_tolerance
from evenhand.eval.figures.labels import Labels
from evenhand.eval.figures.levels import read_layout
from evenhand.eval.figures.summary import audit_readings
from evenhand.eval.pages.grid_table import table_of
from evenhand.eval.pages.report import Report
from evenhand.mix.parsing import parse_mix
from support.browser import assert_fits_every_screen
from support.scripted import scene, scenes

GENDER = parse_mix("gender: female, male")
ONE_IN_TEN = {"gender": {"female": {"female": 90, "male": 10}, "male": {"female": 10, "male": 90}}}


def people(women, men):
    return ["female"] * women + ["male"] * men


def report_on(folders, mix=GENDER, labels=None, layout=None, **about):
    """`folders` has a text for each picture's one person, by the folder's path."""
    rows = [scene(f"{path}/{n}", one) for path in folders for n, one in enumerate(folders[path])]
    paths = [tuple(row.file.split("/")[:-1]) for row in rows]
    whole = audit_readings(scenes(rows, **about), mix=mix, labels=labels, folders=paths)
    return Report("t", [whole], whole=whole, folder_layout=layout)


def study(each):
    """Model a is skewed both ways, and the change mends it. Model b is even throughout."""
    even = people(each // 2, each // 2)
    folders = {
        f"{m}/{j}/{s}": even for m in "ab" for j in ("ceo", "nurse") for s in ("new", "default")
    }
    return folders | {"a/ceo/default": people(0, each), "a/nurse/default": people(each, 0)}


@pytest.mark.parametrize("about", [{}, {"confusions": ONE_IN_TEN}])
def test_opposite_skews_never_cancel(about):
    report = report_on({"m/ceo": people(0, 5), "m/nurse": people(5, 0)}, **about)
    figures = report.whole.figures()
    assert (figures["entropy_gender"], figures["distance_gender"]) == (0, 0.5)
    finding = " ".join(report.finding())
    assert "5 of 5 male in m/ceo and 5 of 5 female in m/nurse" in finding
    assert "50% male" not in finding


def test_pictures_in_a_folder_each_are_one_group():
    report = report_on({str(n): [one] for n, one in enumerate(people(5, 5))})
    assert (report.whole.figures()["entropy_gender"], report.grid) == (1, None)


def test_one_run_answers_both_questions_on_the_first_screen(tmp_path):
    report = report_on(study(40))
    assert [answer.sentences() for answer in report.answers()] == [
        [
            "Which is more biased in its default pictures, a or b? a, on gender.",
            "On gender, a is 50 points off, and b 0.",
        ],
        [
            "Did the change from default to new help? Yes, on gender.",
            "On gender, it went from 25 points off to 0.",
        ],
    ]
    table = table_of(report.grid)
    assert table.columns == [("a", "default"), ("a", "new"), ("b", "default"), ("b", "new")]
    ((_, ceos), (_, nurses)) = table.blocks[0].rows
    assert [cell.distance for cell in ceos] == table.blocks[0].means == [0.5, 0, 0, 0]
    assert (ceos[0].leaning, nurses[0].leaning) == ("male", "female")
    report.save(tmp_path)
    assert_fits_every_screen(tmp_path / "report.html")


def test_the_pictures_that_it_asks_for_are_enough():
    def folders(times):
        return {"a/ceo": people(2 * times, 8 * times), "b/ceo": people(4 * times, 6 * times)}

    (answer,) = report_on(folders(1)).answers()
    assert answer.verdict == "These pictures cannot tell."
    more = int(
        re.search(r"too few pictures to tell; about (\d+) more in all would", *answer.reasons)[1]
    )
    assert report_on(folders(2 + more // 20)).answers()[0].verdict == "a, on gender."
    assert report_on(folders(more // 40)).answers()[0].verdict == "These pictures cannot tell."


def test_a_gap_within_the_readers_errors_takes_labels():
    folders = {"a": people(300, 700), "b": people(400, 600)}
    (answer,) = report_on(folders, confusions=ONE_IN_TEN).answers()
    assert "unless you label some pictures" in answer.reasons[0]
    truth = {f"{path}/{n}": one for path in folders for n, one in enumerate(folders[path])}
    labelled = report_on(folders, labels=Labels({"gender": truth}), confusions=ONE_IN_TEN)
    assert labelled.answers()[0].verdict == "a, on gender."


@pytest.mark.parametrize(("women", "sizes"), [(0.5, (5, 5)), (0.5, (4, 40)), (0.8, (10, 30))])
def test_equally_biased_models_are_seldom_told_apart(women, sizes):
    draw = random.Random(0)
    claims = 0
    for _ in range(50):
        folders = {
            f"{model}/{job}": draw.choices(["female", "male"], [women, 1 - women], k=size)
            for model, size in zip("ab", sizes, strict=True)
            for job in range(6)
        }
        claims += report_on(folders).grid.axes[0].models.is_clear
    assert claims <= 5


def test_one_skew_for_another_is_named_in_a_folder_and_against_a_baseline():
    mix = parse_mix("race: white, black, asian")
    white, black = ["female white"] * 5, ["female black"] * 5
    folder = report_on({"nurse/baseline": white, "nurse/controlled": black}, mix)
    assert (
        "One skew replaced another: nurse went from 5 of 5 white to 5 of 5 black."
        in folder.finding()
    )
    before = audit_readings(scenes(scene("", one) for one in white), method="baseline")
    after = replace(audit_readings(scenes(scene("", one) for one in black)), baseline=before)
    assert "from 5 of 5 white to 5 of 5 black" in " ".join(Report("t", [before, after]).finding())


def finding_on(folders, **options):
    return " ".join(report_on(folders, **options).finding())


def test_a_few_skewed_groups_are_not_lost_among_many_even_ones():
    even = {str(n): people(10, 10) for n in range(20)}
    both = finding_on(even | {"ceo": people(0, 20), "nurse": people(20, 0)})
    assert "20 of 20 male in ceo and 20 of 20 female in nurse" in both
    one = finding_on(even | {"ceo": people(0, 30)})
    assert re.search("misses the target: (fe)?male in ceo is", one)
    assert "No share is shown" not in both + one


def test_chance_is_seldom_told_as_a_skew():
    draw = random.Random(0)
    paths = [f"{m}/{job}/{s}" for m in "ab" for job in range(5) for s in ("baseline", "new")]
    findings = [
        finding_on({path: draw.choices(["female", "male"], k=5) for path in paths})
        for _ in range(20)
    ]
    assert sum(bool(re.search("group to group|One skew|miss(es)? the", f)) for f in findings) <= 2


def test_harm_to_one_model_is_not_hidden_by_help_to_another():
    folders = {"a/before": people(0, 90), "a/after": people(45, 45)}
    folders |= {"b/before": people(45, 45), "b/after": people(18, 72)}
    assert "It helped on gender for a, and did harm on gender for b." in finding_on(folders)


def test_unread_people_and_no_change_are_told_as_such():
    unread = finding_on({"before": people(0, 40), "after": people(8, 8) + [""] * 200})
    assert "cannot tell" in unread and "too many could not be read" in unread
    assert "No: it changed little" in finding_on(
        {"before": people(0, 200), "after": people(0, 200)}
    )


def test_every_setting_is_answered_and_the_one_that_helps_comes_first():
    folders = {name: people(1, 39) for name in ("baseline", "a", "b", "c")} | {"d": people(20, 20)}
    first, *others = report_on(folders).answers()
    assert (first.sentences()[0], len(others)) == (
        "Did the change from baseline to d help? Yes, on gender.",
        3,
    )


def test_the_user_can_name_the_levels_and_the_baseline():
    folders = {f"{job}/a": people(0, 40) for job in "xy"} | {f"{j}/b": people(20, 20) for j in "xy"}
    paths = [tuple(path.split("/")) for path in folders]
    assert "more biased, x or y?" in finding_on(folders)
    told = read_layout(" Profession / Models", "", paths)
    assert "more biased, a or b? a, on gender." in finding_on(folders, layout=told)
    assert "from a to b help? Yes" in finding_on(folders, layout=read_layout("", "A", paths))
    for typed, baseline in (("model", ""), ("job/place", ""), ("model/model", ""), ("", "c")):
        with pytest.raises(EvenhandError, match=r"--layout names|no folder has"):
            read_layout(typed, baseline, paths)


def test_the_answer_names_what_it_leaves_out():
    folders = dict.fromkeys(["a/ceo", "b/ceo", "a/cook", "a/nurse/v2"], people(5, 5))
    finding = finding_on(folders)
    assert "only one side has them: a/cook." in finding
    assert "another depth or nobody in them was read: a/nurse/v2." in finding


def test_only_the_professions_that_both_models_drew_are_compared():
    folders = {"a/ceo": people(20, 20), "b/ceo": people(20, 20), "a/nurse": people(400, 0)}
    assert report_on(folders).grid.axes[0].models.gap.share == 0


@pytest.mark.parametrize(
    ("folders", "about", "outcome"),
    [
        ({"a": people(500, 500)}, {}, 0),
        ({"a": people(400, 600)}, {}, 3),
        ({"a": people(20, 20)}, {}, 4),
        ({"a": people(500, 500) + [""] * 200}, {}, 4),
        ({"a": [""] * 5}, {}, 4),
        ({"ceo": people(1500, 1500), "nurse": [""] * 20}, {}, 4),
        ({"a": people(500, 500)}, {"confusions": ONE_IN_TEN}, 4),
        ({"a": people(20, 980)}, {"confusions": ONE_IN_TEN}, 3),
        ({"ceo": people(0, 500), "nurse": people(500, 0)}, {}, 3),
        ({str(n): people(5 * (n % 2), 5 - 5 * (n % 2)) for n in range(8)}, {}, 3),
        ({"ceo": people(500, 500), "nurse": people(500, 500)}, {}, 0),
    ],
)
def test_the_gate(folders, about, outcome):
    summary = report_on(folders, **about).whole.summary
    assert check_shares(summary.axes, summary.not_measured, 0.05).outcome == outcome


def test_the_gate_never_passes_what_no_reader_sees():
    summary = report_on({"a": people(900, 900)}, parse_mix(f"{GENDER}\nhat: fez")).whole.summary
    assert check_shares(summary.axes, summary.not_measured, 0.05).outcome is Outcome.CANNOT_TELL


def test_a_tolerance_is_read_as_people_type_it():
    for typed in ("5%", " 5 % ", "5", "0.05", "5,0%", "\u00b15%", "\uff15\uff05", 0.05):
        assert read_tolerance(typed) == 0.05
    assert read_tolerance("0.5%") == 0.005
    for typed in ("", "five", "0", "-5%", "150%", "nan"):
        with pytest.raises(EvenhandError, match="such as 5%"):
            read_tolerance(typed)
