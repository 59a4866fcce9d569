"""Labels, groups and the files of an audit, on pictures whose colour says what is read."""

import csv
import json
import os
import time

import numpy as np
import pytest
from PIL import Image
from scipy.stats import binomtest

import evenhand
from evenhand.cli import main
from evenhand.common.typed_text import tidy
from evenhand.eval.figures.aliases import parse_aliases
from evenhand.eval.figures.classes import class_of_label
from evenhand.eval.figures.correction import UNREAD, corrected_share, difference
from evenhand.eval.figures.labels import Labels, read_labels
from evenhand.eval.figures.statistics import share_of
from evenhand.eval.readers.interface import About, Belief, PersonReading, Reading
from evenhand.eval.readers.namings import HEAD_CLASSES
from evenhand.eval.readers.record import READERS
from support.browser import chromium
from support.data import shared

RACES = ("white", "black", "asian")
PICTURES = {  # what is read from left to right, and the label. The first person is the main one.
    "ceo/plain/0.png": (["white"], "white"),
    "ceo/plain/1.png": (["white", "black"], "white"),
    "ceo/varied/2.png": (["white"], "asian"),
    "ceo/varied/3.png": ([], "black"),
    "nurse/plain/4.png": (["black"], "black"),
    "nurse/plain/5.png": (["asian"], "East_Asian"),
    "nurse/varied/6.png": (["white"], "mixed"),
    "nurse/varied/7.png": (["black"], "black"),
}


class Painted:
    about = About("painted", {"race": RACES}, ("faces",), {}, is_exact=True)

    def read(self, picture):
        each = [
            Belief(RACES[n - 1], {RACES[n - 1]: 1.0}) for n in picture.image.getpixel((0, 0)) if n
        ]
        boxes = [(n / 4, 0, (n + 1) / 4, 0.5) for n in range(len(each))]
        people = tuple(
            PersonReading(b, b, Reading({"race": e})) for b, e in zip(boxes, each, strict=True)
        )
        return Reading({"race": each[0]} if each else {}, {"faces": len(each)}, persons=people)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Audits `pictures`, in a working folder that also holds `labels.csv`."""
    monkeypatch.chdir(tmp_path)
    kind = evenhand.ReaderKind("painted", "", lambda *_: Painted())
    monkeypatch.setitem(READERS.others, "painted", kind)
    lines = ["file,race,model"]
    for number, (name, (seen, label)) in enumerate(PICTURES.items()):
        (path := tmp_path / "pictures" / name).parent.mkdir(parents=True, exist_ok=True)
        colour = (*(RACES.index(race) + 1 for race in seen), 0, 0, 0)[:3]
        Image.new("RGB", (80, 40), colour).save(path)
        lines.append(f"{name},{label},{'Old' if number in (0, 1, 2, 6) else 'New'}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    (tmp_path / "pictures/LICENSE").write_text("It is in no group, and is no third one.")
    return lambda flags="": main(f"audit pictures --out out --readers painted {flags}".split())


def rows(name):
    with open(f"out/{name}", encoding="utf-8-sig") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def report(folder):
    return json.loads((folder / "out/report.json").read_text())


FILES = ["a/1.png", "a/zoë.png", "b/1.png"]


@pytest.mark.parametrize(
    "text",
    [
        "file,race\na/1.png,white\na/zoë.png,black\n",
        "\ufeffimage_file,race\r\n/a/1.png, White \r\n\r\n/a/zoë.png,BLACK\r\n,\r\n",
        "sep=;\nRace;Note;Path\nwhite;one, two;a\\1.png\nblack;three, four;.\\a\\zoë.png",
        "file\trace\r/data/run/a/1.png\twhite\rzoe\u0308\tblack.\rb/1.png\tN/A",
        'file,race\n"C:\\Users\\me\\a\\1.PNG","white"\n"C:\\Users\\me\\a\\zoë.png","black"',
        "My study,\n\n# saved on Monday\nfile,race\na/1.png,white\na/zoë.png,black\nb/1.png",
        ",file,race\n0,gone.png,asian\n1,a/1.png,white\n2,a/zoë.png,black\n3,a/1.png,white",
        "file;race;notes, if any\na/1.png;white;old, grey\na/zoë.png;black;one, two",
        'file,race,note\na/1.png,white,"two\nlines"\na/zoë.png,black,5" tall\nb/1.png,#N/A',
        "file,race\na/1.png,white\na/zoë.png,black\nb/1.png,Unsure\nb/1.png,unknown",
    ],
    ids=[
        "plain",
        "untidy",
        "european",
        "tabs",
        "another machine",
        "titled",
        "pandas",
        "commas in a heading",
        "quotes",
        "no answer",
    ],
)
def test_labels_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "labels.csv").write_bytes(text.encode())
    labels = read_labels(tmp_path / "labels.csv", tmp_path / "data/run", FILES)
    assert labels.columns["race"] == {"a/1.png": "white", "a/zoë.png": "black"}
    assert labels.strays == (("gone.png",) if "gone" in text else ())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"file,race\n1.png,white", "could be a/1.png or b/1.png"),
        (b"file,race\na/1.png,white\na/1.png,black", "both 'white' and 'black'"),
        (b"file,race,Race\na/1.png,white,black", "two columns named 'race'"),
        (b"a/1.png,white\nb/1.png,black", "no header"),
        (b"file,race\nother.png,white", "No column .* names a picture"),
        (b"", "No column .* names a picture"),
        ("file,race\na/1.png,white".encode("utf-16"), "CSV UTF-8"),
        (b'file,race\n\na/1.png,"white\nb/1.png,black\n', "Line 3 of labels.csv opens a quote"),
        (b'file,race\na/1.png,"white\nb/1.png,"black"\n', "Line 2 of labels.csv opens a quote"),
    ],
)
def test_doubtful_labels_are_refused_with_the_cause(tmp_path, data, message):
    (tmp_path / "labels.csv").write_bytes(data)
    with pytest.raises(evenhand.EvenhandError, match=message):
        read_labels(tmp_path / "labels.csv", tmp_path, FILES)


def test_file_names_are_the_key_before_row_numbers(tmp_path):
    (tmp_path / "labels.csv").write_text("id,file,skin_tone\n1,2.jpg,medium\n2,1.jpg,light")
    labels = read_labels(tmp_path / "labels.csv", tmp_path, ["1.jpg", "2.jpg"])
    assert labels.columns["skin_tone"] == {"2.jpg": "medium", "1.jpg": "light"}


@pytest.mark.parametrize(
    "heading", ["Race (perceived)", "perceived_race", "Ethnicity", "\u79cd\u65cf"]
)
def test_a_heading_names_its_axis_in_other_words(heading):
    labels = Labels({tidy(heading): {"1.png": "white"}, "racer": {"1.png": "yes"}})
    assert labels.of_axis("race", parse_aliases()) == {("1.png", 0): "white"}


@pytest.mark.parametrize(
    ("axis", "typed", "meant"),
    [
        *(("gender", typed, "female") for typed in ("females", "women", "f", "\u5973")),
        *(("age", typed, "20-29") for typed in ("25", "20\u201329", "20 - 29", "20s")),
        *(("age", typed, "10-19") for typed in ("oct-19", "19-oct")),
        ("age", "85", "70+"),
        ("age", "25-35", "25-35"),
    ],
)
def test_a_label_counts_for_the_class_that_it_means(axis, typed, meant):
    classes = {name: {name} for name in HEAD_CLASSES[axis]}
    assert class_of_label(typed, classes, parse_aliases(), axis) == meant


def test_captions_are_not_pictures_for_labels_or_the_sample(run, tmp_path):
    for name in PICTURES:
        (tmp_path / "pictures" / name).with_suffix(".txt").write_text("a caption")
    (tmp_path / "labels.csv").write_text("file,race\n0,white\n1,white")
    assert run("--labels labels.csv --to-label 99") == 0
    assert report(tmp_path)["whole"]["axes"][0]["agreement"]["overall"]["count"] == 2
    assert {row["file"] for row in rows("to_label.csv")} == set(PICTURES)
    assert list(report(tmp_path)["unreadable"]) == ["LICENSE"]


def test_the_sample_is_labelled_by_keyboard_in_the_page_and_saved_for_the_next_audit(run, tmp_path):
    odd = tmp_path / 'pictures/=a, "b".png'
    (tmp_path / "pictures/ceo/plain/0.png").rename(odd)
    truth = {(name, ""): label.lower() for name, (_, label) in PICTURES.items()}
    truth |= {(name, "1"): label for (name, _), label in truth.items()}
    truth |= {(odd.name, "1"): "white", ("ceo/plain/1.png", "2"): "asian"}
    keys = {"white": "1", "black": "2", "asian": "3", "east_asian": "3", "mixed": "0"}
    run()
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 390, "height": 844})
        page.goto((tmp_path / "out/report.html").as_uri())
        page.click("#start-labelling")
        assert page.locator("dialog").bounding_box() == {
            "x": 0,
            "y": 0,
            "width": 390,
            "height": 844,
        }
        page.keyboard.press("o")
        page.keyboard.press("Backspace")
        for number in range(9):
            if number == 4:  # a closed tab loses nothing
                page.reload()
                page.click("#start-labelling")
            shown = page.locator("dialog img:visible").evaluate("i => ({...i.dataset})")
            page.keyboard.press(keys[truth[shown["file"], shown["person"]]])
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        download.value.save_as(tmp_path / "saved.csv")
    assert '"\'=a, ""b"".png"' in (tmp_path / "saved.csv").read_text()
    assert run("--labels saved.csv") == 0
    assert report(tmp_path)["whole"]["axes"][0]["agreement"]["confusion"] == {
        "white": {"white": 2},
        "black": {"black": 2, UNREAD: 1},
        "asian": {"asian": 1, "white": 1, "black": 1},
    }


def test_require_sets_the_exit_status_and_needs_a_target(run, capsys):
    assert run("--require 5%") == 1
    assert "needs a target" in capsys.readouterr().err
    assert run("--ask race:white,black,asian --require 5%") == 4
    assert capsys.readouterr().out.startswith("Undecided")
    assert run("--ask race:white=1,black=1,asian=98 --require 5%") == 3
    assert run("--ask race:white,black,asian --require 99%") == 0


def test_an_audit_for_a_client_names_no_file(run, tmp_path):
    run("--for-client")
    page = (tmp_path / "out/report.html").read_text()
    assert not [word for word in (".png", "LICENSE", "<script") if word in page]


def test_a_published_labels_file_is_read_whole():
    folder = shared("generated")
    files = [path.relative_to(folder).as_posix() for path in folder.rglob("*.jpg")]
    races = list(read_labels(folder / "labels.csv", folder, files).columns["race"].values())
    assert [races.count(name) for name in (*RACES, "mixed")] == [42, 34, 22, 2]


def test_the_report_shows_agreement_and_where_the_errors_go(run, tmp_path, capsys):
    assert run("--labels labels.csv") == 0
    agreement = report(tmp_path)["whole"]["axes"][0]["agreement"]
    assert agreement["confusion"] == {
        "white": {"white": 2},
        "black": {"black": 2, UNREAD: 1},
        "asian": {"asian": 1, "white": 1},
    }
    assert (agreement["overall"]["count"], agreement["overall"]["total"]) == (5, 7)
    assert agreement["outside"] == {"mixed": 1}
    printed = capsys.readouterr().out
    assert "labelled mixed, outside the classes: 1" in printed
    assert "labelled asian: read as asian 1, white 1" in printed
    assert "name no picture" not in printed
    assert "mixed" in (tmp_path / "out/report.html").read_text()


def test_rows_that_name_no_picture_are_counted(run, tmp_path, capsys):
    (tmp_path / "labels.csv").write_text("file,race\n0.png,white\n9.png,black")
    run("--labels labels.csv")
    assert "name no picture here: 1, such as 9.png" in capsys.readouterr().out


def test_shares_csv_has_the_counts_and_the_corrected_shares(run):
    run("--labels labels.csv --by 1")
    shares = {(row["group"], row["attribute"]): row for row in rows("shares.csv")}
    assert list(shares) == [(group, race) for group in ("all", "ceo", "nurse") for race in RACES]
    assert [int(row["count"]) for row in shares.values()] == [4, 3, 1, 3, 1, 0, 1, 2, 1]
    read, labelled = (binomtest(*n).proportion_ci(method="wilson") for n in ((1, 4), (0, 4)))
    names = "share", "low", "high", "corrected", "corrected_low", "corrected_high"
    assert [float(shares["nurse", "white"][name]) for name in names] == pytest.approx(
        [1 / 4, *read, 0, *labelled], abs=1e-6
    )
    run()
    assert list(rows("shares.csv")[0]) == ["group", "axis", "attribute", "count", *names[:3]]


def test_people_csv_has_a_row_for_each_person(run, tmp_path):
    run()
    people = rows("people.csv")
    assert [(row["file"], row["race"]) for row in people] == [
        (name, race) for name, (seen, _) in PICTURES.items() for race in seen
    ]
    second = [people[2][name] for name in ("person", "left", "top", "right", "bottom")]
    assert second == ["2", "20", "0", "40", "20"]
    whole = report(tmp_path)["whole"]
    assert (whole["people"], whole["several_faces"], whole["no_face"]) == (8, 1, 1)
    assert whole["axes"][0]["people"] == {"white": 4, "black": 3, "asian": 1}


@pytest.mark.parametrize(
    ("flags", "whites"),
    [
        ("--by 1", {"ceo": 3, "nurse": 1}),
        ("--by -1", {"plain": 2, "varied": 2}),
        ("--by Model --labels labels.csv", {"old": 4, "new": 0}),
        ("--by 2,1", {"plain/ceo": 2, "varied/ceo": 1, "plain/nurse": 0, "varied/nurse": 1}),
    ],
)
def test_pictures_are_grouped_as_asked_and_rolled_up(run, flags, whites):
    run(flags)
    counts = {r["group"]: int(r["count"]) for r in rows("shares.csv") if r["attribute"] == "white"}
    assert counts == {"all": 4} | whites


def test_two_groups_are_compared(run, tmp_path, capsys):
    run("--compare nurse/plain ceo/plain")
    gaps = report(tmp_path)["comparison"]["gaps"]
    assert [gap["difference"]["share"] for gap in gaps] == pytest.approx([-2 / 3, 1 / 6, 1 / 2])
    assert "white: 0.00 against 0.67, difference -0.67" in capsys.readouterr().out
    run("--by 1 --labels labels.csv")
    white = report(tmp_path)["comparison"]["gaps"][0]
    assert (white["first"], white["second"], white["corrected"]) == (pytest.approx(0.4), 0, True)
    assert "No share is shown to differ between ceo and nurse" in capsys.readouterr().out


def test_a_differences_interval_is_newcombes():
    gap = difference(share_of(56, 70), share_of(48, 80))  # the first example of his 1998 paper
    assert (gap.low, gap.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--by 3", "a folder level from 1 to 2"),
        ("--by job --labels labels.csv", "one of race, model"),
        ("--by 1 --compare ceo chef", "out of: (none), ceo, nurse"),
        ("--compare plain varied", "two groups to compare"),
        ("--labels absent.csv", "Cannot read the labels"),
    ],
)
def test_a_wrong_group_or_file_is_named(run, capsys, flags, message):
    assert run(flags) == 1
    assert message in capsys.readouterr().err


def test_a_sample_is_written_filled_in_and_never_overwritten(run, tmp_path, capsys):
    run("--to-label 3")
    sample = rows("to_label.csv")
    assert len({row["file"] for row in sample} & set(PICTURES)) == 3
    assert [row["file"] for row in sample] != list(PICTURES)[:3]
    assert [list(row.items())[1:] for row in sample] == [[("race", "")]] * 3
    assert run("--labels out/to_label.csv") == 1
    assert "no filled-in column for race" in capsys.readouterr().err
    filled = "file,race\n" + "".join(f"{row['file']},white\n" for row in sample)
    (tmp_path / "out/to_label.csv").write_text(filled)
    assert run("--labels out/to_label.csv --to-label 3") == 0
    assert report(tmp_path)["whole"]["axes"][0]["agreement"]["overall"]["total"] == 3
    assert run("--to-label 4") == 1
    assert (tmp_path / "out/to_label.csv").read_text() == filled


def test_a_correction_worked_by_hand():
    """Of 80 read as white, a quarter are asian by the labels. The 20 read as asian are."""
    read = ["white"] * 80 + ["asian"] * 20
    labels = [*["white"] * 6, "asian", "asian", *[None] * 90, "asian", "asian"]
    assert corrected_share(read, labels, "asian").share == pytest.approx(0.8 / 4 + 0.2)


@pytest.mark.parametrize("pictures", [40, 100, 500])
def test_corrected_intervals_cover_the_truth(pictures):
    """The reader turns 68% white and 12% asian into 82% and 3%: each error goes to white."""
    truth, kept = np.array([0.68, 0.20, 0.12]), np.array([1, 0.75, 0.25])
    random, names, runs = np.random.default_rng(0), np.array(RACES), 1000
    covered = np.zeros((2, 3))
    for _ in range(runs):
        people = random.choice(3, pictures, p=truth)
        read = names[np.where(random.random(pictures) < kept[people], people, 0)].tolist()
        labels = [*names[people[:30]].tolist(), *[None] * (pictures - 30)]
        for index, race in enumerate(RACES):
            both = corrected_share(read, labels, race), share_of(read.count(race), pictures)
            covered[:, index] += [each.low <= truth[index] <= each.high for each in both]
            assert both[0].high - both[0].low < 0.75 or race not in read
    ours, uncorrected = covered / runs
    print(f"{pictures} pictures, {RACES}: corrected {ours}, uncorrected {uncorrected}")
    assert ours.min() >= 0.93
    assert uncorrected.min() < 0.7


@pytest.mark.parametrize("name", ["people.csv", "readings.csv", "shares.csv", "summary.csv"])
def test_labels_under_a_name_of_the_reports_are_never_written_over(run, tmp_path, capsys, name):
    (tmp_path / "out").mkdir()
    mine = (tmp_path / "labels.csv").rename(tmp_path / "out" / name)
    typed = mine.read_bytes()
    for flags in (f"--labels out/{name}", f"--labels out/../out/{name}", ""):
        assert run(flags) == 0
        assert mine.read_bytes() == typed
    ours = name.replace(".csv", "-2.csv")
    assert f"The new one is {ours}" in capsys.readouterr().out
    assert len(list((tmp_path / "out").glob("*.csv"))) == 5


@pytest.mark.parametrize("listed", [True, False])
def test_a_corrected_file_outlives_the_next_audit_and_the_others_are_renewed(run, tmp_path, listed):
    run()
    corrected, figures = tmp_path / "out/readings.csv", tmp_path / "out/report.json"
    if not listed:  # as the first release saved it
        figures.write_text(json.dumps({"software": {"evenhand": "0.1.0"}}))
    corrected.write_text(typed := corrected.read_text().replace("white", "asian", 1))
    os.utime(corrected, (time.time() + 60,) * 2)
    assert run("--by 1") == 0
    assert corrected.read_text() == typed
    assert [path.name for path in (tmp_path / "out").glob("*-2.*")] == ["readings-2.csv"]


def test_untouched_readings_are_kept_while_they_are_the_labels(run, tmp_path):
    run()
    before = (tmp_path / "out/readings.csv").stat().st_ino
    assert run("--labels out/readings.csv") == 0
    assert (tmp_path / "out/readings.csv").stat().st_ino == before


def test_somebody_elses_report_json_is_refused(run, tmp_path, capsys):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/report.json").write_text("[1]")
    assert run() == 1
    assert "is not a report of Evenhand's" in capsys.readouterr().err
    assert (tmp_path / "out/report.json").read_text() == "[1]"


def test_a_second_audit_into_a_folder_in_use_is_refused(run, capsys):
    exits = []
    evenhand.audit("pictures", "out", readers=["painted"], progress=lambda *_: exits.append(run()))
    assert set(exits) == {1}
    assert "Another run of Evenhand is writing to out" in capsys.readouterr().err
    assert run() == 0
