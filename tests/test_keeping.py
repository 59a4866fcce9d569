"""Which pictures Keep and Checked Sampler take, and for which role."""

from dataclasses import replace

import pytest

import evenhand
from evenhand.common.errors import EvenhandError
from evenhand.eval.figures.aliases import parse_aliases
from evenhand.mix.cast import Cast, Position, Role
from evenhand.mix.parsing import parse_mix
from evenhand.mix.set_file import Origin, Request
from evenhand.sets.checker import Checker
from evenhand.sets.choosing import choose_pictures
from evenhand.sets.judging import Judge
from evenhand.sets.planning import origins_from
from support.patches import AZURE, EMERALD, FACING_AWAY, MIX, SCARLET, PatchReader, dim, picture
from support.sets import patch_reader  # noqa: F401

CHECKER = Checker([PatchReader()], parse_aliases())


def role(text):
    """'scarlet fez; azure' is a role for two people."""
    main, *others = (tuple(person.split()) for person in text.split(";"))
    return Role(main, others=tuple(("cook", other) for other in others))


def choose(asked_and_drawn, missing, mix=MIX):
    """Returns each picture's decision. A role may come with its typed prompt."""

    def request(each):
        text, typed = (each, "") if isinstance(each, str) else each
        return Request(role(text), typed_prompt=typed)

    rows = [CHECKER.read_frames([drawn]) for _, drawn in asked_and_drawn]
    origins = [Origin(asked and request(asked)) for asked, _ in asked_and_drawn]
    judge = Judge(CHECKER, Cast(parse_mix(mix), ()))
    return choose_pictures(rows, origins, list(map(request, missing)), judge)


def filled(*arguments, **options):
    return [each.role if each.is_kept else None for each in choose(*arguments, **options)]


@pytest.mark.parametrize(
    ("colour", "is_kept", "miss", "doubt"),
    [
        (SCARLET, True, "", ""),
        ((50, 190, 0), True, "", "read as emerald"),
        ((20, 220, 0), False, "read as emerald", ""),
        (FACING_AWAY, True, "", ""),
        ((0, 0, 0), False, "scarlet could not be read", ""),
    ],
)
def test_only_a_sure_miss_or_nobody_is_turned_down(colour, is_kept, miss, doubt):
    (decision,) = choose([("scarlet", picture(colour))], ["scarlet"])
    assert (decision.is_kept, decision.miss, decision.doubt) == (is_kept, miss, doubt)


def test_a_more_typical_picture_does_not_push_out_an_earlier_one():
    drawn = [("scarlet", picture((90, 150, 0))), ("scarlet", picture(SCARLET))]
    assert filled(drawn, ["scarlet", "azure"]) == [role("scarlet"), None]


def test_a_miss_fills_another_role_but_not_one_that_its_own_picture_fills():
    miss = ("azure", picture(EMERALD))
    assert filled([miss], ["azure", "emerald"]) == [role("emerald")]
    drawn = [miss, ("emerald", picture(EMERALD))]
    assert filled(drawn, ["azure", "emerald"]) == [None, role("emerald")]


def test_a_miss_fills_no_role_that_is_doubtful_or_of_another_prompt_or_differs_unseen():
    assert filled([("azure", picture((5, 235, 0)))], ["azure", "emerald"]) == [None]
    assert filled([(("azure", "a cook"), picture(EMERALD))], [("emerald", "a pilot")]) == [None]
    hats = f"{MIX}\nhat: fez, cap"
    drawn = [("azure fez", picture(EMERALD))]
    assert filled(drawn, ["emerald cap"], hats) == [None]
    assert filled(drawn, ["emerald cap", "emerald fez"], hats) == [role("emerald fez")]


def test_a_picture_that_was_not_asked_for_fills_its_likeliest_role_if_all_of_that_is_seen():
    drawn = [(None, picture((100, 140, 0)))]
    assert filled(drawn, ["scarlet", "emerald"]) == [role("emerald")]
    assert filled(drawn, ["emerald fez"], f"{MIX}\nhat: fez, cap") == [None]


@pytest.mark.parametrize(
    ("drawn", "miss"),
    [
        (picture(SCARLET, AZURE), ""),
        (picture(AZURE, SCARLET), ""),
        (picture(AZURE, SCARLET, passer_by=EMERALD), ""),
        (picture(SCARLET, FACING_AWAY), ""),
        (picture(SCARLET, (180, 0, 60)), ""),
        (picture((180, 0, 60), SCARLET), ""),
        (picture(SCARLET, SCARLET), "role 2: read as scarlet"),
        (picture(SCARLET, SCARLET, passer_by=AZURE), "role 2: read as scarlet"),
        (picture(SCARLET, SCARLET, FACING_AWAY), "role 2: read as scarlet"),
        (picture(SCARLET), "role 2: azure could not be read"),
    ],
)
def test_each_role_of_a_group_needs_a_person_of_its_own(drawn, miss):
    (decision,) = choose([("scarlet; azure", drawn)], ["scarlet; azure"])
    assert (decision.is_kept, decision.miss) == (not miss, miss)


def test_recast_people_are_judged_where_they_stand():
    first, second = (0, 0, 0.25, 1), (0.25, 0, 0.5, 1)
    places = (Position(0, first), Position(0, second), Position(1, second))
    cast = Cast(parse_mix(MIX), tuple(map(role, ["azure", "scarlet", "azure"])), positions=places)
    origins = origins_from(replace(cast, trailing_images=1), [3])
    pictures = [picture(SCARLET, AZURE), picture(SCARLET, AZURE), picture()]
    rows = [CHECKER.read_frames([each]) for each in pictures]
    missing = [origin.request for origin in origins]
    decisions = choose_pictures(rows, origins, missing, Judge(CHECKER, cast))
    assert [decision.is_kept for decision in decisions] == [False, True, True]


def test_a_batch_shares_its_prompts_role_and_other_numbers_are_refused():
    cast = Cast(parse_mix(MIX), (role("azure"), role("scarlet")))
    asked = [str(origin.request.role) for origin in origins_from(cast, [2, 2])]
    assert asked == ["azure", "azure", "scarlet", "scarlet"]
    with pytest.raises(EvenhandError, match="is for 2 pictures, but there are 3"):
        origins_from(cast, [3])


def test_with_a_mix_alone_everybody_in_a_picture_must_be_needed():
    pictures = [
        picture(SCARLET, SCARLET, SCARLET),
        picture(SCARLET, (0, 130, 110), passer_by=SCARLET),
        picture(AZURE),
        picture(),
        picture(SCARLET),
        picture(SCARLET, serial=1),
        picture(SCARLET),
    ]
    kept = evenhand.keep(pictures, "look: scarlet, emerald", 4, reader="patches")
    assert [id(each) for each in kept] == [id(pictures[1]), id(pictures[4])]
    assert len(kept.missed) == 5
    assert kept.notes.splitlines() == [
        "3 of 4 people kept. Pictures so far: 6.",
        "Missing: 1 x emerald",
        "1. Turned down: scarlet; person 1: scarlet; person 2: scarlet (not needed)",
        "2. Kept: scarlet; person: emerald",
        "3. Turned down: read as azure",
        "4. Turned down: nobody was found",
        "5. Kept: scarlet",
        "6. Turned down: scarlet (not needed)",
        "7. Skipped, since it was given before",
    ]


def test_a_mix_with_conditions_and_none_is_kept_to():
    pictures = [picture(colour, serial=n) for n in range(3) for colour in (SCARLET, AZURE)]
    pictures += [picture(dim(SCARLET), serial=n) for n in range(3)]
    mix = "look: scarlet, azure\nshade (if scarlet): dim, none"
    kept = evenhand.keep(pictures, mix, 4, reader="patches")
    assert sorted(each.getpixel((16, 16)) for each in kept) == [AZURE, AZURE, dim(SCARLET), SCARLET]


def test_a_mix_alone_that_the_reader_cannot_see_is_refused():
    with pytest.raises(EvenhandError, match="cannot read fez, cap"):
        evenhand.keep([picture(SCARLET)], f"{MIX}\nhat: fez, cap", 1, reader="patches")
