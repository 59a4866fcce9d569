"""The name, help text, settings and loader of each reader that comes with the pack."""

from ...common.errors import EvenhandError
from ...common.settings import Setting, Settings
from ...common.typed_text import parse_lines
from ...mix.parsing import parse_mix
from ..people.finding import FINDERS
from ..people.photographs import PhotoFinder
from ..weights import Weights
from . import fairface, perceived, vqa
from .ask import Ask
from .coherence import WORDINGS, Coherence, questions_for
from .portraits import portraits_of
from .record import READERS, ReaderKind
from .skin import SkinTone

DEFAULT_ASK = "gender: female, male"
_PRECISION = Setting(
    "auto", "auto is float32 on a CPU, and float16 on a GPU.", choices=vqa.PRECISIONS
)


def _load_vqa_model(name: str, settings: Settings, weights: Weights) -> vqa.Vqa:
    dtype = vqa.dtype_for(settings["precision"], weights.device())
    folders = weights.folders("vqa")

    def load() -> vqa.Vqa:
        return vqa.VQA_MODELS[name](folders, dtype, weights.placement(), weights.progress())

    return weights.once((name, dtype), load)


def _make_fairface(settings: Settings, weights: Weights) -> fairface.FairFace:
    def load() -> fairface.FairFaceWeights:
        return fairface.FairFaceWeights(weights.folders("fairface"), weights.placement())

    return fairface.FairFace(weights.once("fairface", load), settings["crop"], settings["races"])


def _make_ask(settings: Settings, weights: Weights) -> Ask:
    mix = parse_mix(settings["attributes"])
    blip = _load_vqa_model("blip", settings, weights)
    assert isinstance(blip, vqa.Blip)
    return Ask(blip, mix, settings["people"])


def _make_perceived(settings: Settings, weights: Weights) -> perceived.Perceived:
    mix = parse_mix(settings["attributes"])
    finder_kind = FINDERS.named(settings["finder"])
    finder = finder_kind.make(weights)
    faces_first = isinstance(finder, PhotoFinder) and not finder.takes_background
    return perceived.Perceived(portraits_of(weights), finder, mix, faces_first)


def _make_coherence(settings: Settings, weights: Weights) -> Coherence:
    """Tries every chosen model, so that one error can name all that are missing."""
    concepts = parse_lines(settings["concept"])
    questions_for(concepts, settings["wording"])  # refuses a bad one before any download
    models = []
    errors = {}
    for name in vqa.VQA_MODELS:
        if settings[name]:
            try:
                models.append(_load_vqa_model(name, settings, weights))
            except EvenhandError as error:
                errors[name] = str(error)
    if errors:
        advice = f"Turn {' and '.join(errors)} off, or add the weights."
        raise EvenhandError("\n".join([advice, *errors.values()]))
    return Coherence(models, concepts, settings["wording"])


PERCEIVED = ReaderKind(
    "perceived",
    "Perceived gender, race and age of everybody who shows a face. It downloads 1 GB when first run.",
    _make_perceived,
    {
        "attributes": Setting(
            DEFAULT_ASK,
            "Your mix, so that it reads in your classes. Other axes than gender, race and age go to "
            "Skin Tone or Ask.",
            multiline=True,
        ),
        "finder": Setting(
            "photos",
            "What finds the people. photos may leave out small faces beside a large one.",
        ),
    },
)
FAIRFACE = ReaderKind(
    "fairface",
    f"Perceived gender, race and age, by FairFace's own network. Needs {fairface.WEIGHTS_FILE} in "
    "models/fairface/.",
    _make_fairface,
    {
        "crop": Setting(
            "aligned",
            "aligned is what FairFace was trained on; paper stretches the raw box.",
            choices=fairface.CROPS,
        ),
        "races": Setting(
            "seven",
            "four merges the Asian classes, and counts two more as 'other'.",
            choices=fairface.RACE_SETS,
        ),
    },
)
ASK = ReaderKind(
    "ask",
    "BLIP reads any axis, such as glasses or a wheelchair. It downloads 1.5 GB when first run.",
    _make_ask,
    {
        "attributes": Setting(
            DEFAULT_ASK,
            "One axis a line, as in a mix. A lone attribute is a yes-or-no question.",
            multiline=True,
        ),
        "people": Setting(
            True, "Leave pictures without a face unread. Turn it off for styles or animals."
        ),
        "precision": _PRECISION,
    },
)
SKIN = ReaderKind(
    "skin",
    "How light facial skin is, allowing for the light, and its hue. It downloads 0.8 GB when first run.",
    lambda settings, weights: SkinTone(portraits_of(weights)),
)
COHERENCE = ReaderKind(
    "coherence",
    "The Concept Coherence Score: VQA models say whether the person is still what you asked for.",
    _make_coherence,
    {
        "concept": Setting(
            "nurse",
            "What the person should be. Further lines are scored beside it.",
            multiline=True,
        ),
        "wording": Setting(
            "plain",
            "plain tells concepts apart better; paper matches the paper.",
            choices=tuple(WORDINGS),
        ),
        **{
            name: Setting(True, f"Use {model.repository}. It downloads when first run.")
            for name, model in vqa.VQA_MODELS.items()
        },
        "precision": _PRECISION,
    },
)

# Menus and messages list the readers in this order.
for _kind in (FAIRFACE, ASK, SKIN, COHERENCE, PERCEIVED):
    READERS.add_built_in(_kind)
