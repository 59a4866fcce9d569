"""Cut People: deals a role to each person, and cuts a crop with an instruction for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.errors import EvenhandError, check_limit
from ..common.notes import Note
from ..mix.axes import Mix
from ..mix.cast import Cast, Role, check_deal
from ..prompting.subjects_to_cast import SubjectToCast, subjects_to_cast
from .choosing import Who
from .cut import Cut
from .dealing import cast_for_people
from .instructions import TEMPLATE, attributes_to_lose, check_instructions, instruction_for
from .looks import Looks, MakeChecker
from .planes import resized, size_of
from .regions import WHOLE_PERSON, head_height, opacities, region_box
from .source import Source
from .who import MAX_PEOPLE, subject_named
from .windows import EDIT_SIDE, edit_window, grown

MIN_SIZE, MAX_SIZE = 64, 4096
_CONTEXT = 1.0  # heads around a person, for the editor to see and for new hair


@dataclass(frozen=True)
class CutSettings:
    """What the user asks for. The fields are named after the inputs of the node Cut People."""

    mix: Mix
    versions: int = 1
    run: int = 0
    shuffle: int = 0
    who: str = ""
    instruction: str = TEMPLATE
    size: int = EDIT_SIDE
    """The side of a square with a crop's area. With 0, a crop is the whole picture as it is."""
    keep_fitting: bool = False
    """Whether somebody who is surely read as their role already is left as they are."""

    def check(self, prompts: Sequence[str]) -> None:
        """Refuses what can be refused before anybody is looked for."""
        if self.versions < 1:
            raise EvenhandError(f"`versions` must be 1 or more, not {self.versions}.")
        check_deal(self.versions, self.run)
        if self.size and not MIN_SIZE <= self.size <= MAX_SIZE:
            raise EvenhandError(f"`size` is 0, or from {MIN_SIZE} to {MAX_SIZE}, not {self.size}.")
        for prompt in prompts:
            check_instructions(self.instruction, prompt, self.mix)


@dataclass(frozen=True)
class Request:
    """One edit that is asked for: one person, in one version of a picture."""

    image: int
    """The index among the results, which hold each source's versions in turn."""
    cut: Cut
    """All the versions of a person share one."""
    role: Role
    instruction: str

    @property
    def person(self) -> int:
        return self.cut.people[0]


@dataclass(frozen=True)
class Cuts:
    """All that pasting needs. It takes an edit for each of `requests`, in their order."""

    sources: Sequence[Source]
    versions: int
    requests: Sequence[Request]
    cast: Cast
    notes: Sequence[Note]


def cut_people(sources: Sequence[Source], settings: CutSettings, make_checker: MakeChecker) -> Cuts:
    """`make_checker` is called only if `who` or `keep_fitting` needs a reader."""
    settings.check([source.request.prompt for source in sources])
    check_deal(len(sources) * settings.versions, settings.run)
    chosen, notes = _choose_people(sources, settings, make_checker)
    images = [picture for picture in range(len(sources)) for _ in range(settings.versions)]
    cast = cast_for_people(
        sources, chosen, notes, settings.versions, settings.run, settings.shuffle
    )

    looks = Looks(settings.mix, make_checker)
    cuts = [
        {person: cut_around(source, person, settings.size) for person in people}
        for source, people in zip(sources, chosen, strict=True)
    ]
    requests, listing = [], []
    dealt = iter(cast.roles)
    for image, picture in enumerate(images):
        source = sources[picture]
        listing.append(Note(f"Image {image + 1}" + ("" if chosen[picture] else ": unchanged")))
        for person, subject in chosen[picture].items():
            role, cut = next(dealt), cuts[picture][person]
            lost = [f"no {name}" for name in attributes_to_lose(role, subject.mix)]
            label = ", ".join([*role.attributes, *lost])
            if not label:
                outcome = "left as they are"
            elif settings.keep_fitting and looks.surely_fits(source, person, role):
                outcome = f"{label} (fits already)"
            else:
                text = instruction_for(cut, role, subject.mix, settings.instruction)
                requests.append(Request(image, cut, role, text))
                outcome = f"{label} (crop {len(requests)})"
            listing.append(Note(f"  {person + 1}: {outcome}"))

    cost = Note(f"{len(requests)} edit{'' if len(requests) == 1 else 's'} to make")
    return Cuts(sources, settings.versions, requests, cast, [cost, *cast.notes, *listing])


def cut_around(source: Source, person: int, size: int = EDIT_SIDE) -> Cut:
    """Returns a cut that holds the whole person, with some of their surroundings."""
    picture = source.pixels.numpy()
    window, crop_size = (0, 0, *size_of(picture)), size_of(picture)
    if size:
        needed = region_box(source.found, person)
        wanted = grown(needed, _CONTEXT * head_height(source.found, person))
        window, crop_size = edit_window(size_of(picture), needed, wanted, size)
    return Cut(picture, source.found, (person,), window, crop_size)


def mask_of(cut: Cut) -> np.ndarray:
    """Returns where an inpainting model may draw in the crop: on the person, and room for hair."""
    (layer,) = opacities(cut.sketch, cut.people, WHOLE_PERSON)
    return resized(layer, cut.size).clip(0, 1)


def _choose_people(
    sources: Sequence[Source], settings: CutSettings, make_checker: MakeChecker
) -> tuple[list[dict[int, SubjectToCast]], list[Note]]:
    """Returns who changes in each picture, each with their subject, and the notes on that."""
    who = Who(settings.who, settings.mix, make_checker)
    chosen = []
    notes: list[Note] = []
    for number, source in enumerate(sources, 1):
        check_limit(len(source.found.people), MAX_PEOPLE, "people in a picture", "Paint a `mask`.")
        request = replace(source.request, everybody=True, split_groups=True)
        subjects = subjects_to_cast(settings.mix, request)
        choice = who.choose(source)
        chosen.append(_subject_of_each(choice.nouns, subjects))
        notes += choice.notes(number, source.found)
        notes += [note for subject in subjects for note in subject.notes]
    return chosen, notes


def _subject_of_each(
    nouns: Mapping[int, str], subjects: Sequence[SubjectToCast]
) -> dict[int, SubjectToCast]:
    """Leaves out those of whom the prompt settles every axis."""
    kinds = {(each.mix, each.reading and each.reading.generation) for each in subjects}
    if len(kinds) > 1 and not all(nouns.values()):
        example = ", ".join(f"{number}: {each.noun}" for number, each in enumerate(subjects, 1))
        raise EvenhandError(
            "The people of `prompt` need different roles, so say in `who` which is which, counted "
            f"from the left, as in '{example}'."
        )
    subject_of = {
        person: subject_named(noun, subjects) if noun else subjects[0]
        for person, noun in nouns.items()
    }
    return {person: subject for person, subject in subject_of.items() if subject.mix.axes}
