"""Readings that the tests dictate, summed up against a cast and a baseline."""

import csv
import io

import pytest
from PIL import Image

from evenhand.common.errors import EvenhandError
from evenhand.eval.figures.aliases import parse_aliases
from evenhand.eval.figures.summary import audit_readings
from evenhand.eval.pages.charts import draw_chart
from evenhand.eval.pages.report import Report, describe
from evenhand.eval.pages.spreadsheets import image_records, to_csv
from evenhand.eval.pictures import Picture
from evenhand.eval.readings import read
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.prompt_list import cast_prompts
from evenhand.prompting.subjects_to_cast import PromptRequest
from support.scripted import RACES, Scripted, pictures, readings


def test_a_hand_counted_batch():
    cast = deal(parse_mix("race: white, asian\nhat: fez"), 6)
    seen = readings("white", "east asian", "latino", "southeast asian", None, "white")
    summary = audit_readings(seen, cast).summary
    (race,) = summary.axes
    assert {name: share.count for name, share in race.counts.items()} == {"white": 2, "asian": 2}
    assert (race.other, race.unread, summary.no_face) == (1, 1, 1)
    assert (race.within.entropy, race.balance.entropy) == pytest.approx((1, 4 / 5))
    assert (summary.hit_rate.count, summary.hit_rate.total) == (0, 6)
    assert (summary.unjudged, summary.unchecked) == (1, 3)
    assert summary.not_measured == ["fez"]
    summary = audit_readings(seen, deal(parse_mix("race: white, asian"), 6)).summary
    assert (summary.hit_rate.count, summary.hit_rate.total, summary.unjudged) == (3, 6, 1)
    asian = summary.groups["asian"]
    assert (asian.hit_rate.count, asian.hit_rate.total) == (2, 3)
    assert asian.coherence == pytest.approx((0.1 + 0.3 + 0.5) / 3)


def test_aliases_extend_and_a_shared_word_is_no_match():
    cast = deal(parse_mix("origin: nordic, iberian"), 2)
    known = parse_aliases("Nordic = White\r\n\r\niberian: latino; white # both")
    assert (
        audit_readings(readings("white", "black"), cast, aliases=known).figures()["hit_rate"] == 0.5
    )
    hair = audit_readings(readings("white", "black"), deal(parse_mix("hair: black, white"), 2))
    assert hair.figures()["hit_rate"] is None
    with pytest.raises(EvenhandError, match="Line 2 of the aliases"):
        parse_aliases("a = b\nsenior")


def test_a_class_counts_for_one_attribute_only():
    cast = deal(parse_mix("race: asian, east asian"), 2)
    summary = audit_readings(readings("east asian", "east asian"), cast).summary
    assert [share.count for share in summary.axes[0].counts.values()] == [0, 2]
    assert summary.hit_rate.share == 0.5


def test_with_no_faces_nothing_is_a_hit_and_the_shares_are_undefined():
    blank = audit_readings(readings(None, None), deal(parse_mix("race: white, black"), 2))
    assert (blank.figures()["entropy_race"], blank.figures()["hit_rate"]) == (None, 0)
    assert "2 not read" in describe(blank)
    assert "white undefined" in describe(blank)
    assert "undefined" in Report("blank", [blank]).to_html()
    assert draw_chart(blank).width == 750


def test_rows_are_never_scored_against_the_wrong_ones():
    six = readings(*["white"] * 6)
    with pytest.raises(EvenhandError, match="6 readings, but the cast is for 4"):
        audit_readings(six, deal(parse_mix("race: white"), 4))
    with pytest.raises(EvenhandError, match="6 readings, but 1 in the baseline"):
        audit_readings(six, baseline=audit_readings(readings("white")))
    for others in (pictures(5), pictures(7), [Picture(Image.new("RGB", (9, 9)))] * 6):
        with pytest.raises(EvenhandError, match="of other images"):
            read(others, [Scripted(["white"] * 7)], six)


def test_a_second_reader_of_an_axis_names_its_column():
    both = read(pictures(1), [Scripted(["black"], name="ask")], readings("white"))
    (record,) = image_records(audit_readings(both))
    assert (record["race"], record["race_ask"], record["faces"]) == ("white", "black", 1)


def test_scene_kept_looks_only_outside_the_person():
    changed = pictures(1)
    changed[0].image.paste("black", (0, 0, 32, 64))  # the person
    changed[0].image.paste("black", (32, 0, 64, 16))  # a quarter of the rest
    after = audit_readings(
        read(changed, [Scripted(["black"])]), baseline=audit_readings(readings("white"))
    )
    assert after.scene == pytest.approx({"scene_kept": 0.75, "scene_change": 25})
    assert after.changes()["entropy_race"] == 0


def test_prompts_are_averaged_so_that_opposite_skews_do_not_cancel():
    audits = [audit_readings(readings(race, race), method="m", prompt=race) for race in RACES]
    assert Report("t", audits).by_method()["m"]["entropy_race"] == 0


def test_users_text_stays_text():
    hostile = "=1+1<script>$\\frac{$"
    seen = read(pictures(1, hostile), [Scripted([hostile], hostile, (hostile, "b"))])
    result = audit_readings(seen, method=hostile, prompt=hostile)
    page = Report(hostile, [result], [hostile], {hostile: hostile}).to_html()
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    header, row = csv.reader(io.StringIO(to_csv(image_records(result)).decode()))
    assert row[header.index("file")] == f"'{hostile}"
    assert not any(cell.startswith("=") for cell in header + row)
    assert draw_chart(result).width == 750


def test_unread_pictures_are_in_the_headline():
    one = audit_readings(readings("white", *[None] * 9), deal(parse_mix("race: white"), 10))
    assert (one.figures()["hit_rate"], one.figures()["unread"]) == (0.1, 0.9)
    finding = " ".join(Report("t", [one]).finding())
    assert "1 of 10" in finding
    assert "9 pictures could not be read" in finding


def test_classes_outside_the_mix_count():
    seen = audit_readings(
        readings("white", "black", *["latino"] * 8), mix=parse_mix("race: white, black")
    )
    figures = [seen.figures()[f"{name}_race"] for name in ("distance", "entropy", "outside")]
    assert figures == pytest.approx([0.8, 0.2, 0.8])
    assert "80% latino" in " ".join(Report("t", [seen]).finding())


def test_an_axis_that_the_prompt_settles_is_not_reported_as_biased():
    def reported(prompt):
        (result,) = cast_prompts(
            parse_mix("gender: female, male\nrace: white, black"), [PromptRequest(prompt, 4)]
        )
        women = Scripted(["female"] * 4, "gender", ("female", "male"))
        return audit_readings(read(pictures(4), [women, Scripted(["white"] * 4)]), result.cast)

    assert reported("a nurse").figures()["entropy_gender"] == 0
    settled = reported("a woman")
    assert settled.figures()["entropy_gender"] is settled.figures()["distance_gender"] is None
    assert "The prompt settles gender." in Report("t", [settled]).finding()
    assert "4 settled by the prompt" in describe(settled)
