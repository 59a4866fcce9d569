"""Restore Role."""

from collections import Counter
from typing import Any

from ..casting.cast import Cast
from ..casting.restoring import Outcome, restore_role
from ..common.errors import EvenhandError
from .lists import joined
from .node import NodeWithNotes
from .schema import CAST, link, shown


class RestoreRole(NodeWithNotes):
    """Goes after a language model that rewrites Mix Prompt Text's prompts, and puts back any role
    that it lost. Mix this prompt adds it for you."""

    FUNCTION = "restore"
    INPUT_IS_LIST = True
    INPUTS = {"text": ("STRING", {"forceInput": True, "tooltip": "The language model's answers."})}
    OPTIONAL = {"cast": link(CAST, "From Mix Prompt Text. Without it, the text is left as it is.")}
    OUTPUTS = {"text": (["STRING"], "For the text encoder.")}

    def restore(self, text: list[str], cast: list[Cast] | None = None) -> dict[str, Any]:
        if not (whole := joined(cast)):
            return shown("", text)
        if len(whole.takes) != len(text):
            raise EvenhandError(
                f"`text` has {len(text)} prompts, but `cast` has {len(whole.takes)}. Wire the cast of "
                "the Mix Prompt Text whose prompts were rewritten."
            )
        mix = whole.words or whole.mix
        restored = [
            restore_role(take.prompt, role, mix, rewritten)
            for take, role, rewritten in zip(whole.takes, whole.roles, text, strict=True)
        ]
        counts = Counter(outcome for _, outcome in restored)
        notes = [
            f"In {counts[outcome]} of {len(text)}, the rewritten prompt {outcome.value}."
            for outcome in Outcome
            if counts[outcome]
        ]
        return shown("\n".join(notes), [prompt for prompt, _ in restored])
