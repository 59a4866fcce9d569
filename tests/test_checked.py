"""Checked sampling, with a stand-in model that draws flat colours and can be made to miss."""

import pytest
import torch

from evenhand.common.errors import EvenhandError
from evenhand.common.notes import notes_text
from evenhand.eval.people.finding import Person
from evenhand.mix.cast import Cast, Role, deal
from evenhand.mix.parsing import parse_mix
from evenhand.sandbox.scenes.jobs import Jobs, colour_checker
from evenhand.sets.checked_sampling import Batch, CheckedRun
from support.painting import COLOURS, STEPS, ColourEncoder, FlatPainter, checker, in_turn

SCARLET, EMERALD, AZURE, NOBODY = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0)


def sample_checked(
    model, count=1, tries=3, prompts=None, mix="look: scarlet, emerald, azure", **options
):
    """Draws `count` roles. Returns the finished run, and the colours that it kept."""
    cast = deal(parse_mix(mix), count)
    empty = {"samples": torch.zeros(1, 3, 8, 8)}
    batches = []
    for index, role in enumerate(cast.roles):
        prompt = prompts[index] if prompts else "a cook"
        batches.append(Batch(model, ColourEncoder().encode(str(role)), empty, index, prompt))
    run = CheckedRun(batches, cast, checker(tries=tries), **options)
    return run, torch.stack([attempt.samples[:, 0, 0] for attempt in run.attempts()])


@pytest.mark.parametrize(("early", "steps"), [(False, 4 * STEPS), (True, 3.5 * STEPS)])
def test_only_the_miss_is_drawn_again(early, steps):
    model = FlatPainter(in_turn(SCARLET, AZURE))
    run, colours = sample_checked(model, 3, early=early)
    assert torch.equal(colours, torch.eye(3))
    assert model.steps == steps
    assert [row.made["first_try"] for row in run.readings().rows] == ["hit", "miss", "hit"]


def test_a_doubtful_miss_stays_and_is_named():
    model = FlatPainter(in_turn((0.4, 0.6, 0)))
    run, _ = sample_checked(model)
    assert model.steps == STEPS
    assert "Unmet: image 1, scarlet: read as emerald, too unsurely to redraw." in notes_text(
        run.notes()
    )


def test_when_the_tries_run_out_the_nearest_is_kept():
    run, colours = sample_checked(FlatPainter(in_turn(NOBODY, (0.2, 0.8, 0), (0.1, 0, 0.9))))
    assert colours[0].tolist() == pytest.approx([0.2, 0.8, 0])
    assert notes_text(run.notes()).startswith("Roles unmet: 1 of 1. 0 matched at the first try.")


def test_a_picture_that_cannot_be_read_is_no_hit():
    run, _ = sample_checked(FlatPainter(in_turn(NOBODY, NOBODY)), tries=2)
    assert "Unmet: image 1, scarlet: scarlet could not be read." in notes_text(run.notes())
    assert "Does this `reader` suit" in notes_text(run.notes())
    assert "suit" not in notes_text(sample_checked(FlatPainter())[0].notes())


def test_a_miss_fills_a_later_role_of_the_same_prompt_only():
    model = FlatPainter(in_turn(EMERALD))
    run, colours = sample_checked(model, 2, early=False, swap=True)
    assert torch.equal(colours, torch.eye(3)[:2])
    assert model.steps == 2 * STEPS
    assert "2. emerald, drawn for scarlet" in notes_text(run.notes())
    model = FlatPainter(in_turn(EMERALD))
    sample_checked(model, 2, prompts=["a cook", "a pilot"], early=False, swap=True)
    assert model.steps == 3 * STEPS


def test_a_miss_never_fills_a_role_that_differs_in_what_the_reader_cannot_see():
    mix = "look: scarlet, emerald\nhat (if scarlet): fez"
    run, _ = sample_checked(FlatPainter(in_turn(EMERALD)), 2, mix=mix, early=False, swap=True)
    assert "drawn for" not in notes_text(run.notes())


def test_each_picture_is_made_again_from_its_record_whatever_was_abandoned():
    def by_chance(colour, seed):
        chance = torch.rand(3, generator=torch.Generator().manual_seed(seed))
        return (colour if chance[0] < 0.5 else colour.roll(1)) + chance / 100

    run, early = sample_checked(FlatPainter(by_chance), 12, tries=8, early=True)
    _, late = sample_checked(FlatPainter(by_chance), 12, tries=8, early=False)
    assert run.abandoned > 3
    assert torch.equal(early, late)
    for row, colour in zip(run.readings().rows, early, strict=True):
        asked = torch.eye(3)[COLOURS.index(row.made["role"])]
        assert torch.equal(by_chance(asked, int(row.made["seed"])), colour)


def test_a_group_is_drawn_again_until_each_person_has_a_role():
    class Pairs(FlatPainter):
        """Its two people are the two halves of the picture."""

        def sample(self, *_):
            return torch.tensor(pairs.pop(0)).T[None, :, None].repeat_interleave(4, 3).float()

    pairs = [(SCARLET, SCARLET), (AZURE, EMERALD), (AZURE, SCARLET)]
    halves = [Person(box, box) for box in ((0, 0, 4, 1), (4, 0, 8, 1))]
    cast = Cast(
        parse_mix("look: scarlet, azure"), (Role(("scarlet",), others=(("cook", ("azure",)),)),)
    )
    batch = Batch(Pairs(), [], {"samples": torch.zeros(1, 3, 1, 8)}, 0)
    run = CheckedRun([batch], cast, checker(halves, tries=5))
    assert [attempt.row.made["try"] for attempt in run.attempts()] == ["3"]
    assert notes_text(run.notes()).startswith("No role is unmet. ")


def test_a_cast_of_another_size_and_too_many_tries_are_refused():
    with pytest.raises(EvenhandError, match="has 2 roles, but the sampler is given 0"):
        CheckedRun([], deal(parse_mix("look: scarlet"), 2), checker())
    with pytest.raises(EvenhandError, match="from 1 to 64, not 65"):
        checker(tries=65)


def test_on_the_scenes_model_another_reader_sees_the_misses_mended(scenes):
    jobs = Jobs(scenes, ["a photo of a nurse in a park"], 8, 3)
    words, checked = jobs.sampled(True), jobs.checked(colour_checker())
    assert words.hit_rate < checked.hit_rate == 1
    same = tuple(map(torch.equal, words.pixels, checked.pixels))
    assert same == checked.cast.first_tries
    assert sum(same) >= 5
