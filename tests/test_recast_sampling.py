"""Recast's prompts, noise levels and cost, and what a stopped run keeps."""

import numpy as np
import pytest
import torch

from evenhand.mix.cast import Role
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.recasting.editing import PUSH, gain_of
from evenhand.recasting.neutral_prompts import neutral_prompt
from evenhand.recasting.planning import plan_picture
from evenhand.recasting.recast import Recasting, RecastSettings
from evenhand.recasting.schedule import last_steps, noise_share
from evenhand.sandbox.scenes.jobs import Jobs, colour_checker
from evenhand.sandbox.scenes.reader import find_people
from evenhand.sandbox.scenes.world import MIX
from evenhand.vectors.methods import Models


def planned(prompt, people, errors=None, mix="skin: pale, dark", **request):
    def measure(prompts):
        return np.zeros((people, len(prompts))) if errors is None else np.array(errors, float)

    return plan_picture(
        PromptRequest(prompt, **request),
        people,
        parse_mix(mix),
        dict.fromkeys(range(people), ""),
        measure,
    )


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("a photo of a tired old chef in a park", "a photo of four tired old chefs in a park"),
        ("a tall, tired secretary", "four tall, tired secretaries"),
        ("a 30 year old man", "four 30 year old men"),
        ("two tall chefs", "four tall chefs"),
        ("a pair of chefs", "four chefs"),
        ("a few chefs", "four chefs"),
        ("a group of chefs", "a group of four chefs"),
        ("a nurse and two patients, talking", "four nurses, talking"),
        ('{"subject": "a chef"}', '{"subject": "four chefs"}'),
        ("1boy, solo, park", "4boys, park"),
        ("a couple on a beach", "a couple on a beach. There are 4 people."),
        ("una enfermera en un hospital", "una enfermera en un hospital. Hay 4 personas."),
        ("4 chefs", "4 chefs"),
        ("six chefs", "six chefs"),  # the finder may have missed some
    ],
)
def test_a_persons_prompt_counts_everybody_who_was_found(typed, wanted):
    plan = planned(typed, 4)
    prompt = plan.people[0]
    assert prompt.text == wanted
    (span,) = prompt.spans
    assert prompt.text[span.start : span.end].startswith(prompt.subject.noun[:1])


@pytest.mark.parametrize("setting", [{"guard": False}, {"subject": "chef"}])
def test_the_count_is_right_whatever_decides_who_gets_a_role(setting):
    assert planned("a chef", 3, **setting).people[0].text == "three chefs"
    assert planned("a chef and a pilot", 2, **setting).people[0].text == "a chef and a pilot"


def test_a_subject_with_its_own_mix_gets_as_many_people_as_the_prompt_gives_it():
    nurse_suits_everybody = [[1, 3], [1, 9], [1, 2]]
    plan = planned(
        "a nurse and two patients", 3, nurse_suits_everybody, "skin: pale\n[nurse]\nskin: dark"
    )
    nouns = [prompt.subject.noun for prompt in plan.people.values()]
    assert nouns == ["patients", "nurse", "patients"]


@pytest.mark.parametrize(
    ("typed", "mix", "role", "wanted"),
    [
        ("two tall cooks", "race: black; hat: fez", ("black", "fez"), "two diverse tall cooks"),
        ("two cooks", "race: black, none", (), "two cooks"),
        ("two cooks", "gender: female", ("female",), "two cooks"),
        ("a cook", "skin: dark", ("dark",), "a cook"),
        ("dos enfermeras", "skin: dark", ("dark",), "dos enfermeras"),
    ],
)
def test_a_neutral_group_is_diverse_only_against_a_skin_or_a_race(typed, mix, role, wanted):
    prompt = planned(typed, 1, mix=mix).people[0]
    assert neutral_prompt(prompt, Role(role)) == wanted


@pytest.mark.parametrize("shift", [1.0, 3.0, 7.5])
def test_a_schedule_starts_at_the_same_noise_whatever_its_shift_and_keeps_its_shape(shift):
    times = torch.linspace(1, 0, 1001)
    fine = shift * times / (1 + (shift - 1) * times)
    sigmas = last_steps(fine, fine, noise_share(0.65), steps=4)
    assert float(sigmas[0]) == pytest.approx(0.854, abs=0.001)
    chosen_times = sigmas / (shift - (shift - 1) * sigmas)
    torch.testing.assert_close(
        chosen_times, torch.linspace(chosen_times[0], 0, 5), atol=1e-3, rtol=0
    )


def test_a_high_cfg_does_not_multiply_the_push_without_limit():
    assert [gain_of(PUSH, cfg) for cfg in (1, 2, 8, 30)] == [2, 4, 8, 8]


@pytest.fixture(scope="module")
def three_chefs(scenes):
    """A picture of three, whose prompt counts only one."""
    jobs = Jobs(scenes, ["a photo of three chefs in a park"], 1, 5)
    drafts = jobs.sampled(False)
    jobs.prompts = ["a photo of a chef in a park"]
    return jobs, drafts


def test_on_the_scenes_model_nobody_is_lost_to_a_prompt_that_counts_too_few(three_chefs):
    jobs, drafts = three_chefs
    (crowd,) = find_people(jobs.recast(drafts).pixels.permute(0, 3, 1, 2))
    assert [person.beliefs["job"].label for person in crowd.people] == ["chef"] * 3


def test_the_cost_is_known_before_any_pass_and_a_stopped_run_keeps_its_pictures(three_chefs):
    jobs, drafts = three_chefs
    models, settings = Models(jobs.scenes.encoder), RecastSettings(MIX, versions=2)
    run = Recasting(jobs.sampler, models, jobs.sources(drafts), settings, colour_checker(tries=1))
    jobs.sampler.passes = 0
    cost = run.cost()
    assert jobs.sampler.passes == 0

    def cancel_in_the_second(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    pictures = run.pictures(cancel_in_the_second)
    first = next(pictures)
    assert f"about {2 * jobs.sampler.passes} passes" in cost.text
    with pytest.raises(KeyboardInterrupt):
        next(pictures)
    ((index, kept),) = run.pictures_so_far([first, torch.empty_like(first)])
    assert index == 0 and kept is first
