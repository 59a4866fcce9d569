"""Dual-space control, which applies RICE and RIIDL together."""

from ...mix.cast import Cast
from ..conditioning import Conditioning
from ..denoiser import is_text_site
from ..streams import Encoded
from ..weighting import Gammas
from .rice import Rice, apply_rice
from .riidl import Riidl, Window, apply_riidl
from .whitening import check_share

AUTO_LAMBDA = -1.0
PAPERS_LAMBDA = 0.95
_LAMBDA_WITH_TEXT_SITES = (
    0.5  # such a RIIDL is as strong as RICE, and the paper's share would waste it
)


def apply_dual(
    encoded: Encoded,
    rice: Rice,
    riidl: Riidl,
    cast: Cast,
    gammas: Gammas | None = None,
    lambda_rice: float = AUTO_LAMBDA,
    exact: bool = False,
    window: Window | None = None,
) -> Conditioning:
    """Returns a conditioning in which RICE has the share `lambda_rice`, and RIIDL has the rest.

    The paper's `exact` mix has an entry for each plug-in, and the sampler averages their two
    predictions. Otherwise one entry has both plug-ins, each scaled by its share. That takes one
    pass, and equals the exact mix to first order.
    """
    if lambda_rice == AUTO_LAMBDA:
        has_text_sites = any(map(is_text_site, riidl.offsets))
        lambda_rice = _LAMBDA_WITH_TEXT_SITES if has_text_sites else PAPERS_LAMBDA
    check_share(lambda_rice, "lambda_rice")
    lambda_riidl = 1 - lambda_rice
    gammas = gammas or Gammas()
    if exact and 0 < lambda_rice < 1 and not gammas.all_zero:
        with_rice = apply_rice(encoded, rice, cast, gammas)
        with_riidl = apply_riidl(encoded.conditioning, riidl, cast, gammas, window)
        return _with_strength(with_rice, lambda_rice) + _with_strength(with_riidl, lambda_riidl)
    with_rice = apply_rice(encoded, rice, cast, gammas.scaled_by(lambda_rice))
    return apply_riidl(with_rice, riidl, cast, gammas.scaled_by(lambda_riidl), window)


def _with_strength(conditioning: Conditioning, strength: float) -> Conditioning:
    return [[tokens, {**options, "strength": strength}] for tokens, options in conditioning]
