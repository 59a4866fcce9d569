"""Works out what a set should hold, from a mix, a cast or a list of prompts."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import replace

from ..common.errors import EvenhandError
from ..mix.axes import Mix
from ..mix.cast import Cast, Role, deal, subjects_mix_of
from ..mix.file_names import seeds_for
from ..mix.set_file import Origin, Request, SetPlan
from ..prompting.prompt_list import PromptCast
from .state import SetState


def plan_for_prompts(prompt_casts: Sequence[PromptCast], models: Sequence[str] = ()) -> SetPlan:
    """Returns a plan with a place for each picture of each prompt."""
    wanted = []
    for each in prompt_casts:
        for role, written in zip(each.cast.roles, each.written(), strict=True):
            wanted.append(Request(role, written, each.request.prompt))
    casts = [each.cast for each in prompt_casts]
    return SetPlan(casts[0].target_mix, tuple(wanted), subjects_mix_of(casts), models=tuple(models))


def fresh_seeds(name: str, state: SetState, count: int, base_seed: int) -> list[int]:
    """Returns seeds that the set has not been given, whichever server or workflow asked before.

    They depend on its name, or two sets of one prompt would be copies of each other.
    """
    return seeds_for(count, state.stored.prompts_given, base_seed + zlib.crc32(os.fsencode(name)))


def plan_for_mix(mix: Mix, people: int) -> SetPlan:
    """Returns a plan for pictures that nobody asked for a role."""
    mix.check_no_sections("Keep without a cast")
    return SetPlan(mix, tuple(map(Request, deal(mix, people).roles)), counts_people=True)


def plan_for_cast(cast: Cast, origins: Sequence[Origin], count: int) -> SetPlan:
    """Returns a plan of `count` roles from the cast's mix, or with 0 of those that were asked for."""
    wanted = [Request(origin.request.role) for origin in origins if origin.request]
    if count:
        if any(request.role.others or request.role.crowds for request in wanted):
            raise EvenhandError(
                "For a set of groups, type its name and its `count` in Mix Prompt Text, and set "
                "Keep's `count` to 0."
            )
        wanted = list(map(Request, deal(cast.target_mix, count).roles))
    return SetPlan(cast.target_mix, tuple(wanted), cast.all_subjects_mix)


def origins_from(cast: Cast, batch_sizes: Sequence[int]) -> list[Origin]:
    """Returns how each picture was asked for. A role may have a whole batch, or one picture of it."""
    origins = _origins_of_pictures(cast)
    if len(origins) == sum(batch_sizes):
        return origins
    if len(origins) == len(batch_sizes):
        return [each for each, size in zip(origins, batch_sizes, strict=True) for _ in range(size)]
    raise EvenhandError(
        f"Wire the cast that these pictures were made with: it is for {len(origins)} pictures, but "
        f"there are {sum(batch_sizes)}."
    )


def with_typed_prompts(origins: Sequence[Origin], plan: SetPlan) -> list[Origin]:
    """Adds to each request the prompt that it was written from, which a cast does not carry."""
    typed = {request.prompt: request.typed_prompt for request in plan.wanted}
    return [
        replace(each, request=replace(asked, typed_prompt=typed.get(asked.prompt, "")))
        if (asked := each.request)
        else each
        for each in origins
    ]


def _origins_of_pictures(cast: Cast) -> list[Origin]:
    if cast.positions or cast.trailing_images:
        return [_recast_picture(cast, image) for image in range(cast.picture_count)]
    if not cast.plans:
        return [Origin(Request(role)) for role in cast.roles]
    pictures = zip(cast.roles, cast.plans, strict=True)
    return [Origin(Request(role, plan.prompt), plan.seed) for role, plan in pictures]


def _recast_picture(cast: Cast, image: int) -> Origin:
    """Joins the roles that Recast or Cut People gave to the people of one picture."""
    placed = zip(cast.roles, cast.positions, strict=True)
    people = [(role, position.head) for role, position in placed if position.image == image]
    if not people:
        return Origin(Request(Role((), settled=cast.mix.names)))
    main, *others = (role for role, _ in people)
    role = replace(
        main,
        others=tuple((other.noun or "person", other.attributes) for other in others),
        others_settled=tuple(other.settled for other in others),
    )
    return Origin(Request(role), heads=tuple(head for _, head in people))
