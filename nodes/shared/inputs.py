"""The inputs and outputs that several nodes share."""

from ...common.settings import MAX_SEED
from ...mix.starters import PAPER_ATTRIBUTES, STARTERS
from ...vectors.methods import built_in
from .widgets import integer, link, prompt_box, switch, text_box, widget_for

# The types of our own wires.
CAST = "EVENHAND_CAST"
CUTS = "EVENHAND_CUTS"
PEOPLE = "EVENHAND_PEOPLE"
PLUGIN = "EVENHAND_PLUGIN"
READINGS = "EVENHAND_READINGS"
TABLE = "EVENHAND_TABLE"

CLIP = link("CLIP", "The text encoder that encodes your prompt.")
MODEL = link("MODEL", "The denoiser, with any LoRA or patch already applied.")
VAE = link("VAE", "The model's own VAE.")
CONDITIONING = link("CONDITIONING", "The positive prompt, encoded.")
IMAGES = link("IMAGE", "A batch, or a list of batches.")
CAST_INPUT = link(CAST, "Which attributes each image gets, from Cast.")
PICK = link("LATENT", "From Latent From Batch, to make some images of a batch again.")

PROMPT = prompt_box("a photo portrait of a nurse", "Your prompt, with no attributes in it.")
_MIX_HELP = (
    "One axis a line. Shares are equal unless you give weights: 'age: young 25%, elderly 75%'."
)
MIX = text_box(PAPER_ATTRIBUTES, _MIX_HELP)
MIX_WITH_STARTERS = text_box(PAPER_ATTRIBUTES, _MIX_HELP, starters=STARTERS)
RUN = integer(
    0,
    0,
    MAX_SEED,
    "Counts your queues. Leave it on increment, and each queue goes on with the deal, so the mix "
    "holds even one picture at a time.",
    after_run="increment",
)
SHUFFLE = integer(0, 0, MAX_SEED, "Changes the order of the deal. Keep it fixed.")
GUARD = switch(
    True, "On, what the prompt says of a person is kept. Off, every axis of the mix is written in."
)
SUBJECT = widget_for(built_in.SUBJECT)
WORDS = text_box(
    "",
    "Corrects how the prompt is read, one a line: 'hair: bald', 'person: orc', 'ignore: Jordan', "
    "'always: age'.",
)
ALIASES = text_box(
    "", "Which reader classes count as your attributes, one a line: 'senior = 60-69, 70+'."
)
SETTINGS = text_box("", "The settings that differ from the defaults, one a line: 'gamma = 1.2'.")

POSITIVE_OUTPUT = {"conditioning": ("CONDITIONING", "For the sampler's positive input.")}
POSITIVE_AND_MODEL_OUTPUTS = {
    "conditioning": ("CONDITIONING", "For the sampler's positive input only."),
    "model": ("MODEL", "For the same sampler."),
}
