"""What a method is, how any method is fitted and applied, and the registry of all methods."""

import weakref
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from ...common.errors import EvenhandError
from ...common.memo import Memo
from ...common.progress import Progress, in_chunks, silent
from ...common.registry import Registry
from ...common.settings import Setting, Settings, with_defaults
from ...mix.axes import Mix
from ...mix.cast import Cast
from ...prompting.minors.rules import check_steering
from ..conditioning import Conditioning, copy_conditioning
from ..denoiser import Denoiser
from ..encoder import Encoder
from ..weighting import Gammas

_REMEMBERED_FITS = 12
_fits: Memo[Any] = Memo(_REMEMBERED_FITS)


@dataclass(frozen=True)
class Models:
    """The models that a method may use. This is what its `fit` is given."""

    encoder: Encoder
    training: Callable[[int], AbstractContextManager[Denoiser]] | None = None
    """Opens the denoiser for training on pictures of this width in pixels. 0 is its usual one."""
    progress: Progress = silent
    owners: tuple[Any, ...] = ()
    """The backend's objects behind the encoder and then the denoiser, such as ComfyUI's CLIP and
    MODEL. A fit is remembered while they live. By default it lives with `encoder`."""
    encoder_state: Callable[[], Hashable] = lambda: None
    """For an encoder that can change in place, as by a LoRA: returns a value that changes with it."""

    def open_denoiser(self, width: int) -> AbstractContextManager[Denoiser]:
        """Calls `training`, or refuses if there is no denoiser."""
        if self.training is None:
            raise EvenhandError("This method is trained in the denoiser, so it needs the model.")
        return self.training(width)


@dataclass(frozen=True)
class Task:
    """What a method's `apply` is given."""

    encoder: Encoder
    prompt: str
    cast: Cast
    settings: Settings
    """A value for each of the method's settings."""
    fitted: Any = None
    """What the method's `fit` returned."""
    shortfalls: Mapping[str, float] = field(default_factory=dict)
    """For a method that `observes`: each attribute's wanted share, less its share in the pictures."""
    progress: Progress = silent


@dataclass(frozen=True)
class Method:
    """A way to turn a prompt and a cast into conditioning. Callers use `steer`."""

    name: str
    summary: str
    apply: Callable[[Task], Conditioning]
    """Returns a conditioning with a row for each role of the cast, or one row for all."""
    settings: Mapping[str, Setting] = field(default_factory=dict)
    fit: Callable[[Models, Mix, Settings], Any] | None = None
    """Learns the mix's attributes. It runs once, and `apply` gets the result as `task.fitted`."""
    fit_settings: Mapping[str, Setting] = field(default_factory=dict)
    """The settings that `fit` reads. Changing one of them needs a new fit."""
    quick: Callable[[Mix], Settings] = lambda mix: {}
    """Returns settings that make the fit cheap enough to run on the spot."""
    needs_model: bool = False
    """Whether it acts in the denoiser, through marks that it leaves in the conditioning's options."""
    needs_pooled: bool = False
    """Whether it changes only the pooled vector, which some denoisers ignore."""
    observes: bool = False
    """Whether it must first see readings of the model's pictures, once for each of its `rounds`."""
    each_subject: bool = False
    """Whether it can give each person of a prompt a different role."""
    note: str = ""
    """What the user should be told whenever the method is used."""
    only_rewrites: bool = False
    """Whether it only encodes what `rewrite` writes, which keeps the rule on minors by itself."""

    @property
    def all_settings(self) -> dict[str, Setting]:
        return {**self.fit_settings, **self.settings}

    def with_defaults(self, settings: Settings) -> dict[str, Any]:
        """Checks the settings, and returns them with a default for each that is missing."""
        return with_defaults(self.all_settings, settings, f"'{self.name}'")

    def rounds(self, settings: Settings) -> int:
        """Returns how often the method is applied in turn, with new readings each time."""
        return self.with_defaults(settings).get("rounds", 1) if self.observes else 1

    def fitted(self, models: Models, mix: Mix, settings: Settings) -> Any:
        """Returns the method's fit for the mix, or None if it needs none. Fits are remembered."""
        fit = self.fit
        if fit is None:
            return None
        settings = self.with_defaults(settings)
        fit_settings = {name: settings[name] for name in self.fit_settings}
        even_mix = _with_equal_shares(mix)
        encoder_owner, *denoiser_owners = models.owners or (models.encoder,)
        key = [fit, even_mix, tuple(fit_settings.items()), models.encoder_state()]
        if self.needs_model:
            key += [weakref.ref(owner) for owner in denoiser_owners]
        return _fits.get(encoder_owner, tuple(key), lambda: fit(models, even_mix, fit_settings))

    def steer(
        self,
        models: Models,
        prompt: str,
        cast: Cast,
        settings: Settings | None = None,
        *,
        fitted: Any = None,
        mix: Mix | None = None,
        shortfalls: Mapping[str, float] | None = None,
    ) -> Conditioning:
        """Returns the prompt's conditioning, in which each image is steered to its role.

        Unless `fitted` is given, the method is first fitted on `mix`, or else on the cast's mix.
        """
        settings = self.with_defaults(settings or {})
        self._check_subjects(cast)
        if not self.only_rewrites:
            check_steering(prompt, cast.writable_mix, strengths_of(settings, cast))
        if fitted is None and self.fit is not None:
            mix = mix or cast.target_mix
            if not mix.axes:
                return models.encoder.encode(prompt)
            fitted = self.fitted(models, mix, settings)
        task = Task(
            models.encoder, prompt, cast, settings, fitted, shortfalls or {}, models.progress
        )
        return self.apply(task)

    def for_each_role(
        self, models: Models, prompt: str, cast: Cast, mix: Mix
    ) -> list[Conditioning]:
        """Returns a one-image conditioning for each role of the cast, after a quick fit on `mix`."""
        settings = self.quick(mix)
        if cast.roles:
            self._check_subjects(cast)
        fitted = self.fitted(models, mix, settings) if cast.mix.axes else None
        silent_models = replace(models, progress=silent)
        distinct_roles = list(dict.fromkeys(cast.roles))
        steered = {}
        for (role,) in in_chunks(distinct_roles, 1, models.progress):
            cast_of_one = replace(cast, roles=(role,))
            steered[role] = self.steer(silent_models, prompt, cast_of_one, settings, fitted=fitted)
        return [copy_conditioning(steered[role]) for role in cast.roles]

    def _check_subjects(self, cast: Cast) -> None:
        if not self.each_subject:
            cast.check_one_subject(f"The method `{self.name}`")


def strengths_of(settings: Settings, cast: Cast) -> list[float]:
    """Returns every strength with which any method's settings may push an attribute of the cast."""
    strength = settings.get("gamma", settings.get("strength", 1.0))
    if isinstance(strength, str):  # another package's method may offer named strengths
        strength = 1.0
    return Gammas.parse(strength, settings.get("axis_gammas", "")).on(cast)


def _with_equal_shares(mix: Mix) -> Mix:
    """Returns the mix's attributes with equal shares, so that a change of shares needs no new fit."""
    axes = mix.vocabulary().axes
    if mix.axes and not axes:
        raise EvenhandError("`mix` has no attribute to learn besides 'none'.")
    even_axes = []
    for axis in axes:
        count = len(axis.shares)
        even_axes.append(replace(axis, shares=(Fraction(1, count),) * count))
    return Mix(tuple(even_axes))


METHODS = Registry("method", Method)


def _needs_only_encoder(method: Method) -> bool:
    return not method.needs_model and not method.observes


def text_methods() -> list[str]:
    """Returns the names of the methods that need nothing but the text encoder."""
    return [name for name, method in METHODS.items() if _needs_only_encoder(method)]


def text_method(name: str) -> Method:
    """Returns the method of that name, and refuses one that needs more than the text encoder."""
    method = METHODS.named(name)
    if not _needs_only_encoder(method):
        raise EvenhandError(
            f"`{name}` acts in the denoiser. Use the node Apply Method, or one of: "
            f"{', '.join(text_methods())}."
        )
    return method
