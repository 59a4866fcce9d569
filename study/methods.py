"""A method as a study uses it: under a name, with settings, on some axes of the mix."""

from dataclasses import dataclass
from typing import Any

from ..common.errors import EvenhandError
from ..mix.axes import Mix
from ..mix.dealing import DEFAULT_ORDER
from ..vectors.methods import METHODS, Method
from ..vectors.methods.older_names import compared_as
from ..vectors.methods.recipes import recipe_of
from ..vectors.plugins.dual import PAPERS_LAMBDA


@dataclass(frozen=True)
class StudyMethod:
    """One `[[methods]]` table of a study."""

    name: str
    """What the report calls it."""
    kind: str
    """The name of the registered method."""
    mix: Mix
    """The axes of the study's mix that it steers."""
    settings: dict[str, Any]

    @property
    def method(self) -> Method:
        """The registered method. The name `table_kept` with the kind `table` means that variant."""
        is_table_kept = (self.name, self.kind) == ("table_kept", "table")
        return compared_as(self.name if is_table_kept else self.kind)

    @property
    def node_settings(self) -> dict[str, Any]:
        """The settings for Apply Method. For a method that observes, `aliases` is an input apart."""
        if self.kind == "dual":  # a study compares the methods as their papers set them
            return {"lambda_rice": PAPERS_LAMBDA} | self.settings
        if not self.method.observes:
            return self.settings
        return {name: value for name, value in self.settings.items() if name != "aliases"}

    def identity(self) -> list[Any]:
        """Returns [kind, mix, settings], as a folder's study.json holds it."""
        identity = [self.kind, str(self.mix), self.settings]
        if not self.mix.is_even:
            # This makes release 0.1, which deals otherwise, refuse the folder.
            identity.append(DEFAULT_ORDER)
        return identity

    def describe(self) -> str:
        """Returns its line in the report's legend, even if its package is no longer installed."""
        summary = self.method.summary if self.kind in METHODS else f"{self.kind}."
        if not self.settings:
            return summary
        settings = "; ".join(f"{name}: {value}" for name, value in self.settings.items())
        return f"{summary} Set for this study: " + settings.replace("\n", ", ") + "."

    def check(self) -> None:
        """Refuses an unknown kind, a bad setting, or `attributes` that do not cover the mix."""
        if self.kind not in METHODS:
            cause = METHODS.broken.get(self.kind, "")
            raise EvenhandError(
                f"its `kind` is one of {', '.join(METHODS)}, not '{self.kind}'. {cause}".strip()
            )
        values = self.method.with_defaults(self.node_settings)
        if self.kind in METHODS.built_in and "attributes" in values:
            fitted = recipe_of(self.mix, values).mix.attributes
            if missing := [name for name in self.mix.attributes if name not in fitted]:
                raise EvenhandError(
                    f"its `attributes` lack '{min(missing)}', which the mix asks for."
                )
