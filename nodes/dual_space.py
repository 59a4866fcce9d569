"""Apply RICE, Apply RIIDL and Dual Space."""

from typing import Any, TypeVar

from ..casting.cast import Cast
from ..casting.errors import EvenhandError
from ..vectors.conditioning import Conditioning
from ..vectors.plugins.dual import DEFAULT_LAMBDA, apply_dual
from ..vectors.plugins.loading import Plugin, check_encoder
from ..vectors.plugins.rice import Rice, apply_rice
from ..vectors.plugins.riidl import Riidl, Window, apply_riidl
from ..vectors.streams import Encoded
from ..vectors.weighting import Gammas
from .host.denoiser import family_of
from .host.encoder import HostEncoder
from .host.patching import obeying_marks
from .schema import (
    CAST_INPUT,
    CLIP,
    CONDITIONING,
    MODEL,
    PLUGIN,
    PROMPT,
    Inputs,
    choice,
    line,
    link,
    number,
)

Kind = TypeVar("Kind", Rice, Riidl)

_RICE = link(PLUGIN, "From Fit RICE or Load Plug-in.")
_RIIDL = link(PLUGIN, "From Train RIIDL or Load Plug-in.")
_GAMMAS = {
    "gamma": number(
        1, -10, 10, "How hard to push. 1 stands in for writing the attribute; 0 is the base model."
    ),
    "axis_gammas": line("", "Other gammas for some axes, such as 'race: 1.2, age: 0.6'."),
}
_WINDOW = {
    "start": number(
        0, 0, 1, "RIIDL acts from this share of sampling on. Early steps decide who is shown."
    ),
    "end": number(1, 0, 1, "RIIDL stops at this share of sampling."),
}


def _of_kind(plugin: Plugin, kind: type[Kind]) -> Kind:
    if not isinstance(plugin, kind):
        wanted, found = kind.__name__.upper(), type(plugin).__name__.upper()
        raise EvenhandError(
            f"`{wanted.lower()}` needs a {wanted} plug-in, but it got a {found} one."
        )
    return plugin


def _encode(clip: Any, prompt: str, rice: Rice) -> Encoded:
    encoder = HostEncoder(clip)
    check_encoder(rice, encoder)
    return encoder.encode_streams(prompt)


class _Steering:
    CATEGORY = "evenhand/steering"
    FUNCTION = "apply"
    RETURN_TYPES: tuple[str, ...] = ("CONDITIONING", "MODEL")
    RETURN_NAMES: tuple[str, ...] = ("conditioning", "model")
    OUTPUT_TOOLTIPS: tuple[str, ...] = (
        "For the sampler's positive input only.",
        "For the same sampler. Without it, RIIDL does nothing.",
    )


class ApplyRice(_Steering):
    DESCRIPTION = (
        "Encodes your prompt once, whole, and steers each image toward its attributes. It takes "
        "the place of CLIP Text Encode."
    )
    RETURN_TYPES = ("CONDITIONING",)
    RETURN_NAMES = ("conditioning",)
    OUTPUT_TOOLTIPS = ("For the sampler's positive input.",)

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "clip": CLIP,
                "rice": _RICE,
                "cast": CAST_INPUT,
                "prompt": PROMPT,
                **_GAMMAS,
            }
        }

    def apply(
        self, clip: Any, rice: Plugin, cast: Cast, prompt: str, gamma: float, axis_gammas: str
    ) -> tuple[Conditioning]:
        rice, gammas = _of_kind(rice, Rice), Gammas.parse(gamma, axis_gammas)
        return (apply_rice(_encode(clip, prompt, rice), rice, cast, gammas),)


class ApplyRiidl(_Steering):
    DESCRIPTION = "Steers each image from inside the denoiser. Wire both outputs to the sampler."

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        links = {"model": MODEL, "conditioning": CONDITIONING, "riidl": _RIIDL, "cast": CAST_INPUT}
        return {"required": {**links, **_GAMMAS, **_WINDOW}}

    def apply(
        self,
        model: Any,
        conditioning: Conditioning,
        riidl: Plugin,
        cast: Cast,
        gamma: float,
        axis_gammas: str,
        start: float,
        end: float,
    ) -> tuple[Conditioning, Any]:
        riidl, gammas = _of_kind(riidl, Riidl), Gammas.parse(gamma, axis_gammas)
        riidl.check_denoiser(family_of(model.model))
        return apply_riidl(conditioning, riidl, cast, gammas, Window(start, end)), obeying_marks(
            model
        )


class DualSpace(_Steering):
    DESCRIPTION = "RICE and RIIDL together, mixed by one lambda. Wire both outputs to the sampler."

    @classmethod
    def INPUT_TYPES(cls) -> Inputs:
        return {
            "required": {
                "model": MODEL,
                "clip": CLIP,
                "rice": _RICE,
                "riidl": _RIIDL,
                "cast": CAST_INPUT,
                "prompt": PROMPT,
                **_GAMMAS,
                "lambda_rice": number(
                    DEFAULT_LAMBDA, 0, 1, "RICE's share of the mix. RIIDL has the rest."
                ),
                "passes": choice(
                    ("one", "two"),
                    "one costs nothing; two is the paper's exact mix, and runs the positive twice.",
                ),
                **_WINDOW,
            }
        }

    def apply(
        self,
        model: Any,
        clip: Any,
        rice: Plugin,
        riidl: Plugin,
        cast: Cast,
        prompt: str,
        gamma: float,
        axis_gammas: str,
        lambda_rice: float,
        passes: str,
        start: float,
        end: float,
    ) -> tuple[Conditioning, Any]:
        rice, riidl = _of_kind(rice, Rice), _of_kind(riidl, Riidl)
        riidl.check_denoiser(family_of(model.model))
        gammas, window = Gammas.parse(gamma, axis_gammas), Window(start, end)
        encoded = _encode(clip, prompt, rice)
        return apply_dual(
            encoded, rice, riidl, cast, gammas, lambda_rice, passes == "two", window
        ), obeying_marks(model)
