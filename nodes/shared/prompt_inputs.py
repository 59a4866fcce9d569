"""What Mix Prompt and Mix Prompt Text share: their prompt inputs, and the casts dealt for them."""

from collections.abc import Sequence

from ...common.errors import EvenhandError
from ...mix.axes import Mix
from ...prompting.prompt_list import PromptCast, cast_prompts
from ...prompting.subjects_to_cast import PromptRequest
from .inputs import GUARD, SUBJECT, WORDS
from .lists import ListInputs, side_by_side
from .widgets import prompt_box, switch

PROMPTS = prompt_box(
    "a photo of a nurse in a park",
    "Your prompt, or a list of prompts. What it already says of a person is kept.",
)
PROMPT_SETTINGS = {
    "each_line": switch(False, "On, every line of `prompt` is a prompt of its own."),
    "guard": GUARD,
    "subject": SUBJECT,
    "words": WORDS,
}
CAST_SETTINGS = {
    "distinct": switch(
        False,
        "On, each person also gets a few features of their own, such as a face shape, hair and build. "
        "Use it with fast models, which draw one face for every seed.",
    ),
    "same_cast": switch(
        False,
        "For a list of prompts, as in a storyboard. On, picture 3 of every prompt shows the same person.",
    ),
}
NOTES_OUTPUT = ("STRING", "Who is in each picture, and what was left alone. The node shows it too.")


def cast_for_prompts(
    inputs: ListInputs,
    mix: Mix,
    batch_sizes: Sequence[int],
    everybody: bool,
    pick: Sequence[int] | None = None,
    run: int | None = None,
) -> list[PromptCast]:
    """Deals the mix over the node's prompts. `batch_sizes` has the number of pictures of each.

    `run` takes the place of the node's own.
    """
    lists = {name: inputs.all(name) for name in ("prompt", "guard", "words", "subject")}
    rows = side_by_side(batch=batch_sizes, **lists)
    if not all(isinstance(prompt, str) for prompt in inputs.all("prompt")):
        raise EvenhandError("`prompt` takes text, or a list of texts. Check the node wired to it.")
    return cast_prompts(
        mix,
        [PromptRequest(**row, everybody=everybody) for row in rows],
        run=inputs.one("run") if run is None else run,
        shuffle=inputs.one("shuffle"),
        each_line=inputs.one("each_line"),
        pick=pick,
        distinct=inputs.one("distinct"),
        same_cast=inputs.one("same_cast"),
    )


def on_one_line(prompt: str) -> str:
    return " ".join(prompt.split())
