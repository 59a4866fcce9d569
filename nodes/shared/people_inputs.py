"""What Recast and Cut People share: their pictures, and where and who the people in them are."""

from torch import Tensor

from ...backends.comfy.progress import host_progress
from ...common.errors import EvenhandError
from ...common.progress import with_progress
from ...eval.figures.aliases import parse_aliases
from ...eval.people.finding import FINDERS
from ...eval.people.found import Found, find_in
from ...eval.pictures import Picture, to_image
from ...eval.weights import Weights
from ...mix.axes import Mix
from ...prompting.subjects_to_cast import PromptRequest
from ...recasting.painted import people_of_masks
from ...recasting.source import Source
from ...sets.checker import Checker
from ...sets.readers import AUTO_READER, readers_for
from .lists import ListInputs
from .sampling_inputs import NO_READER
from .widgets import changing_choice, line

FINDER = changing_choice(
    lambda: list(FINDERS),
    "photos is for any real model, and downloads 410 MB when first run. scenes is for the scenes model.",
)
WHO = line(
    "",
    "Who changes: '1, 3', 'the two on the left', 'women', 'all but 2', or '1: nurse, 2: patient'. "
    "Numbers count from the left. Empty: everybody.",
)


def sources_of(inputs: ListInputs, weights: Weights) -> list[Source]:
    """Returns each of the node's `images` with its people and its prompt."""
    pictures = [picture.float().cpu() for batch in inputs.all("images") for picture in batch]
    people = people_in(pictures, inputs, weights)
    names = [name for name in ("guard", "subject", "words") if inputs.all(name)]
    prompt_settings = {name: inputs.one(name) for name in names}
    requests = [PromptRequest(prompt, **prompt_settings) for prompt in _prompt_of_each(inputs)]
    return list(map(Source, pictures, people, requests))


def checker_for(inputs: ListInputs, weights: Weights, mix: Mix) -> Checker:
    """Returns the reader that looks at the people as they are, for `who` and `keep_fitting`."""
    name = AUTO_READER if inputs.one("reader") == NO_READER else inputs.one("reader")
    readers = readers_for(name, mix, weights, inputs.one("reader_settings"))
    return Checker(readers, parse_aliases(inputs.one("aliases")), sure=inputs.one("sure"))


def _prompt_of_each(inputs: ListInputs) -> list[str]:
    """The node takes one prompt for all the pictures, one for each batch, or one for each picture."""
    prompts, batches = inputs.all("prompt"), inputs.all("images")
    if len(prompts) == sum(map(len, batches)):
        return prompts
    if len(prompts) not in (1, len(batches)):
        raise EvenhandError(f"Give one prompt, or one for each picture: there are {len(prompts)}.")
    repeated = []
    for pair in inputs.side_by_side("prompt", "images"):
        repeated += [pair["prompt"]] * len(pair["images"])
    return repeated


def people_in(pictures: list[Tensor], inputs: ListInputs, weights: Weights) -> list[Found]:
    """Returns each picture's people, from the node's `people`, `mask` or `finder`."""
    people, masks = inputs.all("people"), inputs.all("mask")
    if people and masks:
        raise EvenhandError("Wire `people` or `mask`, not both.")
    if masks:
        layers = [layer for mask in masks for layer in mask.reshape(-1, *mask.shape[-2:])]
        return _people_from_masks(pictures, layers)
    if not people:
        return find_people(pictures, inputs.one("finder"), weights)
    found = [each for batch in people for each in batch]
    if [each.masks.shape[1:] for each in found] != [tuple(pixels.shape[:2]) for pixels in pictures]:
        raise EvenhandError("Wire the same images to Find People and to this node: these differ.")
    return found


def find_people(pictures: list[Tensor], finder_name: str, weights: Weights) -> list[Found]:
    finder = FINDERS.named(finder_name).make(weights)
    return [
        find_in(Picture(to_image(pixels)), finder)
        for pixels in with_progress(pictures, host_progress())
    ]


def _people_from_masks(pictures: list[Tensor], masks: list[Tensor]) -> list[Found]:
    if not any(mask.any() for mask in masks):
        raise EvenhandError("Paint over each person, or unwire `mask`: it is empty.")
    if len(pictures) == 1:  # several masks are then one for each person
        masks_by_picture = [masks]
    elif len(masks) == 1:
        masks_by_picture = [masks] * len(pictures)
    elif len(masks) == len(pictures):
        masks_by_picture = [[mask] for mask in masks]
    else:
        raise EvenhandError(
            f"Give one mask, or one for each picture: there are {len(masks)} for {len(pictures)}. "
            "From Find People, wire `people`."
        )
    found: list[Found] = []
    for pixels, its_masks in zip(pictures, masks_by_picture, strict=True):
        layers = [mask.float().cpu().numpy() for mask in its_masks]
        found.append(people_of_masks(layers, (pixels.shape[1], pixels.shape[0])))
    return found
