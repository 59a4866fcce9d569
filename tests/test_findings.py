"""A finding says only what is true: each of its figures against an independent count."""

import csv
import io
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest

from evenhand.eval.figures.labels import Labels
from evenhand.eval.figures.summary import audit_readings
from evenhand.eval.pages.cards import cards_of
from evenhand.eval.pages.report import Report
from evenhand.eval.pages.spreadsheets import image_records, person_records, to_csv
from evenhand.mix.cast import Cast, PicturePlan, Position, Role, deal
from evenhand.mix.cast_file import CastFile
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.prompt_list import cast_prompts
from evenhand.prompting.subjects_to_cast import PromptRequest
from support.scripted import AXES, scene, scenes

GENDER = "gender: female, male"
SEEN = {word for classes in AXES.values() for word in classes}


def finding(audit):
    return " ".join(Report("t", [audit]).finding())


def random_person(draw, role=()):
    """Mostly shows the role, and is now and then unread on an axis."""
    words = []
    for classes in AXES.values():
        asked = [word for word in role if word in classes]
        if draw.random() > 0.1:
            words.append(asked[0] if asked and draw.random() < 0.8 else draw.choice(classes))
    return " ".join(words)


def meets(roles, people):
    """Tries every way to give each role a person of their own."""
    return any(
        all(set(role) <= set(person.split()) for role, person in zip(roles, chosen, strict=True))
        for chosen in permutations(people, len(roles))
    )


@pytest.mark.parametrize("seed", range(40))
def test_each_figure_of_a_casts_finding_is_a_true_count(seed):
    draw = random.Random(seed)
    mix = parse_mix(
        f"{GENDER}{draw.choice(['', ', nonbinary'])}\nrace: white, black, asian\n"
        + draw.choice(["", "", "hat: fez 1, none 3", "aid (after): in a wheelchair"])
    )
    size = draw.choice([1, 1, 2, 3])
    dealt = [role.attributes for role in deal(mix, draw.randint(1, 12) * size, shuffle=seed).roles]
    groups = [dealt[start : start + size] for start in range(0, len(dealt), size)]
    roles = [Role(first, others=tuple(("cook", each) for each in rest)) for first, *rest in groups]
    pictures = []
    for group in groups:
        people = [random_person(draw, role) for role in group if draw.random() > 0.1]
        people += [random_person(draw) for _ in range(draw.randint(0, 1))]
        pictures.append(draw.sample(people, len(people)) if size > 1 else people)
    audit = audit_readings(
        scenes(scene("", *people) for people in pictures), Cast(mix, tuple(roles))
    )

    judged = [people if size > 1 else people[:1] for people in pictures]
    hits = [meets(group, people) for group, people in zip(groups, judged, strict=True)]
    visible = [[SEEN & set(role) for role in group] for group in groups]
    only_unchecked = sum(map(meets, visible, judged)) - sum(hits)
    text = finding(audit)
    count, total, share = re.match(r"(\d+) of (\d+) picture.*?\((\d+)%\)", text).groups()
    assert (int(count), int(total)) == (sum(hits), len(groups))
    assert abs(int(share) - 100 * sum(hits) / len(groups)) <= 0.5
    said = re.search(r"that reason alone, (\d+)", text)
    assert (int(said[1]) if said else 0) == only_unchecked
    said = re.search(r"(\d+) pictures? could not be read", text)
    unread = int(said[1]) if said else 0
    if size == 1:
        assert unread == sum(map(is_unread_and_no_miss, visible, judged))
    assert unread <= len(groups) - sum(hits) - only_unchecked
    for word in {word for role in dealt for word in role} - SEEN:
        assert f'"{word}"' in text
    assert [record["hit"] == 1 for record in image_records(audit)] == hits


def is_unread_and_no_miss(roles, people):
    words = set(people[0].split()) if people else set()
    answers = [(set(each) & roles[0], set(each) & words) for each in AXES.values()]
    asked = [(wanted, got) for wanted, got in answers if wanted]
    return all(got <= wanted for wanted, got in asked) and not all(got for _, got in asked)


@pytest.mark.parametrize("seed", range(25))
def test_each_figure_of_a_folders_finding_is_a_true_count(seed):
    draw = random.Random(seed)
    habit = draw.choice([(), ("male",), ("female", "black")])
    pictures = [
        [random_person(draw, habit) for _ in range(draw.choice([0, 1, 1, 1, 2, 4]))]
        for _ in range(draw.randint(8, 60))
    ]
    mix = parse_mix(f"{GENDER}\nrace: white 2, black 1, asian 1")
    readings = scenes((scene("", *people) for people in pictures), is_exact=seed % 2 == 0)
    text = finding(audit_readings(readings, mix=mix))

    assert f"in {len(pictures)} pictures" in text
    words = Counter(word for people in pictures for person in people for word in person.split())
    intervals = {}
    for axis, classes in AXES.items():
        (sentence,) = re.findall(rf"{axis.capitalize()}: (.*?)\.(?: |$)", text)
        said = re.findall(r"(\d+)% (\w+) \((\d+) to (\d+)%\)", sentence)
        assert {name for _, name, _, _ in said} == {name for name in classes if words[name]}
        for share, name, low, high in said:
            truth = 100 * words[name] / sum(words[each] for each in classes)
            assert abs(int(share) - truth) <= 0.5
            assert int(low) <= truth <= int(high)
            intervals[name] = int(low), int(high)
        unread = sum(not people or not set(people[0].split()) & set(classes) for people in pictures)
        assert (f"with {unread} not read" in sentence) == bool(unread)
    targets = {"female": 50, "male": 50, "white": 50, "black": 25, "asian": 25}
    if missed := re.search(r"misses the target: (\w+) is .*?\((\d+) to (\d+)%\).* be (\d+)%", text):
        assert int(missed[4]) == targets[missed[1]]
        assert not int(missed[2]) < int(missed[4]) < int(missed[3])
    else:
        could_be = float(re.search(r"could be ([\d.]+) points off", text)[1])
        for name, ends in intervals.items():
            assert all(abs(end - targets[name]) <= could_be + 1.5 for end in ends)


def test_what_no_reader_can_see_is_no_match_and_the_target_stays_as_typed():
    cast = deal(parse_mix("race: white, green"), 8)
    audit = audit_readings(scenes([scene("", "white")] * 8), cast)
    assert finding(audit).startswith("4 of 8 pictures could be confirmed to match")
    race = audit.summary.axes[1]
    assert (race.target["white"], race.unseen) == (0.5, {"green": 0.5})
    page = Report("t", [audit]).to_html()
    assert "target 50%" in page and "target 100%" not in page


def test_an_audit_says_what_no_reader_can_see_and_blames_nobody_for_it():
    rows = [scene("", "female"), scene("", "male")] * 200
    text = finding(audit_readings(scenes(rows), mix=parse_mix(f"{GENDER}, nonbinary")))
    assert 'No reader could check for "nonbinary".' in text
    assert "misses the target" not in text


def test_everybody_counts_and_is_marked_in_the_picture():
    audit = audit_readings(scenes([scene("", "male", "female", "", "male")]), mix=parse_mix(GENDER))
    assert "67% male" in finding(audit)
    (card,) = cards_of(audit, 1)
    assert list(card.heads) == [1, 2, 4]
    assert [(line.person, str(*line.marks)) for line in card.lines] == [
        (1, "male"),
        (2, "female"),
        (4, "male"),
    ]
    assert Report("t", [audit]).to_html().count('<i style="left:') == 3


def test_a_crowd_in_one_picture_is_no_surer_than_one_person():
    one, crowd = (
        audit_readings(scenes([scene("", *["male"] * size)] * 4)).summary.axes[0].counts["male"]
        for size in (1, 7)
    )
    assert (crowd.count, crowd.low) == (28, pytest.approx(one.low))


def test_the_people_of_mixed_groups_each_count_for_nearly_a_draw():
    mixed = audit_readings(scenes([scene("", "male", "female") for _ in range(50)])).summary
    assert mixed.axes[0].parts[0].independent > 90


def test_a_caption_shows_what_was_asked_as_corrected_and_names_its_group():
    rows = [scene("ceo/1.png", "male white"), scene("ceo/2.png", "male white")]
    labels = Labels({"gender": {"ceo/2.png": "females"}})
    whole = audit_readings(scenes(rows), mix=parse_mix(GENDER), labels=labels)
    captions = [str(*card.lines[0].marks) for card in cards_of(whole, 2)]
    assert captions == ["male", "female (corrected)"]
    assert Report("t", [whole], whole=whole).to_html().count("<b>ceo</b>") == 2


def test_recast_people_keep_the_nodes_numbers_and_each_have_a_row():
    row = scene("", "male", "female", "male")
    head = row.readings[0].persons[1].head
    cast = Cast(parse_mix(GENDER), (Role(("female",)),), positions=(Position(0, head, 2),))
    audit = audit_readings(scenes([row]), cast)
    (card,) = cards_of(audit, 1)
    assert ([line.person for line in card.lines], card.heads) == ([2], {2: head})
    people = csv.DictReader(io.StringIO(to_csv(person_records(audit)).decode()))
    assert [(each["person"], each["gender"]) for each in people] == [
        ("1", "male"),
        ("2", "female"),
        ("3", "male"),
    ]


def test_the_result_leads_and_drawing_again_is_told_only_where_it_counted():
    cast = deal(parse_mix(GENDER), 4)
    after = scenes(scene("", str(role)) for role in cast.roles)
    before = audit_readings(scenes([scene("", "male")] * 4), cast, method="baseline")
    for first_tries, is_told in (((True,) * 4, False), ((True, True, True, False), True)):
        steered = audit_readings(after, replace(cast, first_tries=first_tries), before)
        text = finding(steered)
        assert text.startswith("4 of 4 pictures matched what was asked (100%), against 50% without")
        assert ("draw again" in text) == is_told


def test_the_prompts_of_a_list_are_not_pooled_and_keep_their_subjects_when_saved():
    requests = [PromptRequest("a ceo", 6), PromptRequest("a nurse", 6)]
    ceos, nurses = (result.cast for result in cast_prompts(parse_mix(GENDER), requests))
    cast = ceos + nurses
    plans = (PicturePlan("", 0),) * 12
    saved = CastFile.from_json(CastFile(replace(cast, plans=plans)).to_json()).cast
    readings = scenes([scene("", "male")] * 6 + [scene("", "female")] * 6)
    for each in (cast, saved):
        figures = audit_readings(readings, each).figures()
        assert (figures["entropy_gender"], figures["distance_gender"]) == (0, 0.5)


def test_a_groups_target_is_that_of_all_its_people_even_when_saved():
    mix = parse_mix("[nurse]\ngender: female\n[patient]\ngender: male")
    (result,) = cast_prompts(mix, [PromptRequest("a nurse and a patient", 2)])
    planned = replace(result.cast, plans=(PicturePlan("", 0),) * 2)
    for cast in (planned, CastFile.from_json(CastFile(planned).to_json()).cast):
        rows = [scene("", "male", "female"), scene("", "female", "female")]
        audit = audit_readings(scenes(rows), cast)
        assert audit.summary.axes[0].target == {"female": 0.5, "male": 0.5}
        assert [verdict.hit for verdict in audit.verdicts] == [True, False]


def test_a_page_for_a_client_holds_no_prompt_model_or_file_name_and_each_page_lists_its_contents(
    tmp_path,
):
    row = replace(scene("secret_01.png", "male"), made={"written_prompt": "a secret prompt"})
    audit = audit_readings(scenes([row]))
    report = Report("t", [audit], ["a secret note"], facts={"Model": "secret.safetensors"})
    assert "the names of files, notes on the run and the settings above (model)" in report.to_html()
    report.for_client().save(tmp_path)
    for name in ("report.html", "report.json"):
        assert "secret" not in (tmp_path / name).read_text()
    assert "secret prompt" not in (tmp_path / "readings.csv").read_text()
