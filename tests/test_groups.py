"""Who of a prompt gets which role: groups, crowds, children, relatives and storyboards."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from evenhand.common.notes import notes_text
from evenhand.eval.figures.aliases import parse_aliases
from evenhand.eval.figures.verdicts import judge
from evenhand.eval.readers.interface import About, Belief, Reading
from evenhand.eval.readings import Readings, Row
from evenhand.mix.cast import PicturePlan
from evenhand.mix.cast_file import CastFile
from evenhand.mix.dealing import roles_at
from evenhand.mix.file_names import file_name, read_file_name
from evenhand.mix.parsing import parse_mix
from evenhand.mix.sequences.groups import GroupSequence, PersonToDeal
from evenhand.mix.tally import tally
from evenhand.prompting.casting import casts_for
from evenhand.prompting.subjects_to_cast import PromptRequest, subjects_to_cast
from evenhand.recasting.dealing import deal_to_people

GENDER = "gender: female, male"
RACES = {"white": 0.43, "black": 0.29, "south asian": 0.17, "east asian": 0.06, "arab": 0.05}
RACE = "race: " + ", ".join(f"{name} {share:.0%}" for name, share in RACES.items())
AGES = ("young", "middle-aged", "elderly")
FULL = f"""
    {GENDER}
    {RACE}
    age: {", ".join(AGES)}
    body: slim 30%, average-build 40%, plus-size 30%
    dress (if female): hijab 30%
    dress (if male): turban 30%
    beard (if male): bearded 50%
"""
TEAM = "a doctor, a nurse, a porter, a pharmacist and a cleaner"


def casts(prompts, mix=FULL, count=12, **options):
    requests = [PromptRequest(prompt, count, everybody=True) for prompt in prompts]
    return casts_for(parse_mix(mix), requests, **options)


def cast_of(prompt, mix=FULL, count=12, **options):
    return casts([prompt], mix, count, **options)[0]


def pictures(cast):
    """Each picture as a set of attributes for each person."""
    return [
        [set(role.attributes), *(set(attributes) for _, attributes in role.others)]
        for role in cast.roles
    ]


def race(person):
    (name,) = person & set(RACES)
    return name


def age(person):
    (name,) = person & set(AGES)
    return AGES.index(name)


@pytest.mark.parametrize(
    ("prompt", "roles", "crowds"),
    [
        ("two doctors", 2, 0),
        (TEAM, 5, 0),
        ("six dancers", 6, 0),
        ("seven dancers", 0, 1),
        ("a crowd of commuters", 0, 1),
        ("a crowd of parents", 0, 1),
        ("a surgeon, a crowd behind", 1, 1),
        ("six nurses and a patient", 1, 1),
        ("a family at dinner", 1, 0),
    ],
)
def test_counted_people_get_a_role_each_and_other_groups_are_crowds(prompt, roles, crowds):
    cast = cast_of(prompt, count=1)
    assert (sum(map(bool, pictures(cast)[0])), len(cast.crowds)) == (roles, crowds)
    assert (len(cast.spans), "mixed crowd" in notes_text(cast.notes)) == (roles, bool(crowds))


@pytest.mark.parametrize(
    ("prompt", "roles", "note"),
    [
        (f"a cook, a pilot, {TEAM}", 6, '"cleaner" is left as typed'),
        ("the person in image 1 talking with a nurse", 1, "a reference picture says who"),
    ],
)
def test_nobody_is_passed_over_without_a_note(prompt, roles, note):
    cast = cast_of(prompt, count=1)
    assert (len(cast.spans), note in notes_text(cast.notes)) == (roles, True)


def test_recast_changes_a_person_from_a_reference_picture():
    request = PromptRequest("the person in image 1", everybody=True, split_groups=True)
    (subject,) = subjects_to_cast(parse_mix(GENDER), request)
    assert subject.mix.names == ("gender",)


def test_the_tally_the_listing_the_file_and_its_name_have_everybody():
    cast = cast_of("two doctors, a crowd behind", GENDER, 4)
    assert tally([cast]) == ["gender: 4 female (50% asked), 4 male (50%)"]
    assert "doctors 1: male; doctors 2: female; crowd: a mixed crowd" in cast.listing()
    planned = replace(cast, plans=(PicturePlan("", 0),) * 4)
    assert CastFile.from_json(CastFile(planned).to_json()).cast.listing() == cast.listing()
    name = file_name("", 0, range(1, 2), 1, cast_of(TEAM, count=1).roles[0], 7, "9f3c01ab")
    assert ("_doctor-" in name, "-more_seed7" in name) == (True, True)
    assert read_file_name(name).cast_id == "9f3c01ab"


@pytest.mark.parametrize(
    ("prompt", "hits"),
    [("two doctors", [False, None, None, None]), ("a crowd of commuters", [None] * 4)],
)
def test_one_reading_cannot_confirm_a_pair_and_a_crowd_is_not_judged(prompt, hits):
    reader = About("stand-in", axes={"gender": ("female", "male")}, numbers=(), settings={})
    woman = Reading(beliefs={"gender": Belief("female", {"female": 1.0, "male": 0.0})})
    readings = Readings((reader,), (Row("", b"", None, (woman,)),) * 4)
    verdicts = judge(readings, cast_of(prompt, GENDER, 4), parse_aliases())
    assert Counter(verdict.hit for verdict in verdicts) == Counter(hits)


def random_mix(chance):
    lines = []
    for axis in "abcde"[: chance.randint(1, 5)]:
        heaviest = chance.choice([1, 5, 50])
        items = [f"{axis}{name}={chance.randint(1, heaviest)}" for name in "vwxyz"]
        conditions = ["", "", "", " (if av)", " (if not av)"] if lines else [""]
        lines.append(
            f"{axis}{chance.choice(conditions)}: {', '.join(items[: chance.randint(2, 5)])}"
        )
    return parse_mix("\n".join(lines))


def check_quotas(mix, roles):
    """After every role, each line is less than one person from each of its shares."""
    counts = {line: Counter() for line in mix.axes}
    for role in roles:
        for line in filter(None, (mix.line_for(name, role) for name in mix.names)):
            of_line = counts[line]
            of_line.update(set(role) & set(line.written) or [""])
            people = of_line.total()
            shares = zip(line.attributes, map(float, line.shares), strict=True)
            assert all(abs(of_line[name] - people * share) < 1 for name, share in shares)


def check_independence(mix, dealt):
    for line in mix.overall().axes:
        by_chance = sum(share**2 for share in line.shares)
        on_axis = [[set(role) & set(line.written) for role in picture] for picture in dealt]
        for first, second in combinations(range(len(dealt[0])), 2):
            shared = sum(picture[first] == picture[second] for picture in on_axis)
            assert abs(shared / len(dealt) - by_chance) <= 0.1


@pytest.mark.parametrize("seed", range(10))
def test_each_person_meets_the_mix_and_two_share_an_attribute_as_chance_says(seed):
    mix, people = random_mix(random.Random(seed)), 2 + seed % 5
    dealt = roles_at(((PersonToDeal(mix),) * people,), range(200), seed)
    check_independence(mix, dealt)
    for roles in zip(*dealt, strict=True):
        check_quotas(mix, roles)


def test_a_surgeon_and_a_patient_are_independent_one_picture_at_a_time():
    prompt = "a surgeon talking with a patient"
    dealt = pictures(cast_of(prompt, count=96))
    assert [pictures(cast_of(prompt, count=1, run=run))[0] for run in range(6)] == dealt[:6]
    check_independence(parse_mix(FULL), dealt)
    check_quotas(parse_mix(FULL), [patient for _, patient in dealt])


def test_the_people_of_recast_are_independent():
    mix = parse_mix(f"{GENDER}\n{RACE}")
    (cooks,) = subjects_to_cast(mix, PromptRequest("cooks", everybody=True, split_groups=True))
    roles = [role.attributes for role in deal_to_people([[cooks] * 2] * 100, run=0, shuffle=0)]
    check_independence(mix, list(zip(roles[::2], roles[1::2], strict=True)))


def test_quotas_hold_from_one_stretch_to_the_next():
    mix = parse_mix(RACE)
    sequence = GroupSequence([(PersonToDeal(mix),) * 2], shuffle=0)
    sequence.stretch_length = 37
    check_quotas(mix, [sequence[place][1] for place in range(120)])


def test_the_people_of_a_short_list_meet_the_mix_together():
    prompts = ["two doctors", "a nurse and a patient", TEAM, "three surgeons", "an old porter"]
    prompts += ["a male midwife", "a pharmacist", "a cook", "a cleaner", "a pregnant visitor"]
    people = [person for cast in casts(prompts, count=1) for person in pictures(cast)[0]]
    counts = Counter(map(race, people))
    assert all(abs(counts[name] - len(people) * share) < 1.5 for name, share in RACES.items())


def test_what_is_ruled_out_is_never_dealt_and_the_rest_keep_their_proportions():
    cast = cast_of("a pregnant teacher", "age: 20-29 3, 30-39 1, 70-79 4", 8)
    assert Counter(cast.listing().split("\n")) == {"20-29": 6, "30-39": 2}


def test_a_baby_gets_only_what_fits_and_takes_after_a_parent_who_is_not_elderly():
    for parent, baby in pictures(cast_of("a parent holding a newborn baby")):
        assert baby - {"female", "male"} == {race(parent)}
        assert "elderly" not in parent
        assert "male" in parent or not parent & {"bearded", "turban"}


def test_an_adult_gets_no_childs_age_and_a_dealt_child_no_beard():
    mix = "age: child, teenage, young, elderly\nbeard: bearded"
    assert set(cast_of("a surgeon", mix).listing().split("\n")) == {
        "young, bearded",
        "elderly, bearded",
    }
    assert "child" in cast_of("a person", mix).listing().split("\n")


def test_a_section_gives_a_baby_what_the_user_asks():
    assert cast_of("a baby", "[baby]\nhair: curly", 1).listing() == "curly"


@pytest.mark.parametrize(
    ("prompt", "fits"),
    [
        ("a mother and her daughter", lambda first, second: first > second),
        ("a grandmother, her son and her grandson", lambda first, second: first > second),
        ("twins in a park", lambda first, second: first == second),
        ("two sisters", lambda first, second: first == second),
    ],
)
def test_blood_relatives_share_a_race_and_their_ages_fit(prompt, fits):
    dealt = pictures(cast_of(prompt))
    assert all(len(set(map(race, picture))) == 1 for picture in dealt)
    assert all(fits(age(picture[-2]), age(picture[-1])) for picture in dealt)
    assert len({race(picture[0]) for picture in dealt}) > 2


def test_twins_are_of_one_age_where_siblings_could_differ():
    assert all(one == other for one, other in pictures(cast_of("twins", "age: 20-24, 25-29")))


def test_a_family_of_four_is_two_parents_and_two_children():
    for family in pictures(cast_of("a family of four", count=4)):
        ages = list(map(age, family))
        assert min(ages[:2]) > max(ages[2:])


def test_same_cast_keeps_the_ties_between_relatives():
    both, _ = casts(["a mother and her son", "the son"], count=6, same_cast=True)
    assert all(race(one) == race(other) and age(one) > age(other) for one, other in pictures(both))


def test_a_mix_of_one_age_leaves_the_daughters_alone():
    assert cast_of("a mother and her daughter", "age: elderly", 1).listing() == "mother: elderly"


def test_a_relatives_stated_race_holds_for_the_others():
    cast = cast_of("a Nigerian father and his son")
    assert not any(person & set(RACES) for picture in pictures(cast) for person in picture)


@pytest.mark.parametrize(
    "prompt", ["a wedding couple", "a bride and a groom", "a man and his wife"]
)
def test_a_couple_are_of_one_age_and_of_any_races(prompt):
    dealt = pictures(cast_of(prompt, count=24))
    assert all(age(first) == age(second) for first, second in dealt)
    assert {race(first) == race(second) for first, second in dealt} == {True, False}


def test_an_uncounted_family_gets_only_a_race():
    assert all(family == {race(family)} for (family,) in pictures(cast_of("a family at dinner")))


def test_same_cast_matches_people_by_noun_and_keeps_what_any_prompt_states():
    prompts = ["a nurse walks to work", "a patient and a nurse", "a nurse adjusting her badge"]
    prompts += ["the patient sleeps", "a cyclist rides home"]
    walk, ward, badge, sleep, ride = map(pictures, casts(prompts, same_cast=True))
    for picture, ((nurse,), (patient, same_nurse)) in enumerate(zip(walk, ward, strict=True)):
        assert nurse == same_nurse == ride[picture][0] == badge[picture][0] | {"female"}
        assert sleep[picture] == [patient]
    assert len({race(nurse) for (nurse,) in walk}) > 2


def test_same_cast_keeps_apart_those_who_meet_though_one_has_no_role_there():
    prompts = ["a patient arrives", "a nurse takes the patient's blood pressure"]
    patient, nurse = map(pictures, casts(prompts, same_cast=True))
    assert patient != nurse


def test_a_hijab_goes_to_no_man_and_keeps_its_share():
    mix = f"{GENDER}; dress: hijab 20%, turban 10%, none 70%"
    nurses = [nurse for (nurse,) in pictures(cast_of("a nurse", mix, 100))]
    assert not any({"male", "hijab"} <= nurse for nurse in nurses)
    assert [sum(name in nurse for nurse in nurses) for name in ("hijab", "turban")] == [20, 10]
    assert "hijab" not in cast_of("a father", mix).listing()
    assert "turban" in cast_of("a nonbinary nurse", mix).listing()


def test_same_cast_carries_a_stated_race_and_keeps_apart_those_who_differ():
    prompts = ["a Nigerian woman", "the woman at home", "an old man", "the man at home"]
    _, woman, _, man = (pictures(cast)[0][0] for cast in casts(prompts, same_cast=True))
    assert ("nigerian" in woman, "nigerian" in man, "elderly" in man) == (True, False, True)


def test_same_cast_keeps_a_family_alike_and_takes_no_group_for_the_main_person():
    prompts = ["a Nigerian mother", "the mother and her son", "the son", "a wedding couple"]
    _, both, son, couple = (pictures(cast)[0] for cast in casts(prompts, same_cast=True))
    assert ["nigerian" in each for each in (*both, *son, *couple)] == [True] * 3 + [False] * 2


def test_details_differ_from_person_to_person_and_stay_with_same_cast():
    prompts = ["two doctors", "two doctors at lunch"]
    apart = [role.details for cast in casts(prompts, count=3, distinct=True) for role in cast.roles]
    assert len({person for picture in apart for person in picture}) >= 10  # of 12
    first, second = casts(prompts, count=3, distinct=True, same_cast=True)
    assert [role.details for role in first.roles] == [role.details for role in second.roles]
    assert all(all(role.details) and len(role.details) == 2 for role in first.roles)
