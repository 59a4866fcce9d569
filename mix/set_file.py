"""A set's file: the roles that it wants, and a record of each picture that it was given.

The file does not say which pictures are kept. Those are the ones that lie beside it, so the user can
delete one, or move one out of `TURNED_DOWN`, with any program.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.errors import EvenhandError
from .axes import Mix
from .cast import Cast, KeptAs, PicturePlan, Role
from .cast_file import mix_from_json, mix_to_json, role_from_json, role_to_json

FORMAT_VERSION = 1
SET_FILE = "evenhand_set.json"
TURNED_DOWN = "turned_down"
"""The subfolder for the pictures that are not kept."""


@dataclass(frozen=True)
class Request:
    """A role, with the prompt that asks for it. The prompts are empty if they are not known."""

    role: Role
    prompt: str = ""
    typed_prompt: str = ""
    """The prompt before the role was written into it."""


@dataclass(frozen=True)
class SetPlan:
    """What a full set holds."""

    mix: Mix
    wanted: tuple[Request, ...]
    all_subjects_mix: Mix | None = None
    """As in a `Cast`."""
    counts_people: bool = False
    """Whether each of `wanted` is a person, and not a picture. A group then fills several."""
    models: tuple[str, ...] = ()
    """The model files that the graph loaded."""

    @property
    def cast(self) -> Cast:
        roles = tuple(request.role for request in self.wanted)
        return Cast(self.mix, roles, all_subjects_mix=self.all_subjects_mix)


@dataclass(frozen=True)
class Origin:
    """How a picture came about, as far as that is known."""

    request: Request | None = None
    seed: int | None = None
    heads: tuple[tuple[float, float, float, float], ...] = ()
    """Where the request's people are, if they were recast in place."""


@dataclass(frozen=True)
class Entry:
    """One picture that a set was given."""

    fingerprint: str
    """A hash of its pixels, which ends its file's name."""
    origin: Origin
    role: Role
    """What it counts for while it lies in the set's folder."""
    is_judged: bool = False
    miss: str = ""
    """Why it does not show the role that it was asked for, such as "read as pale", or ""."""
    doubt: str = ""
    """The same for a miss that the reader is not sure of."""
    was_kept: bool = False
    """Whether it has ever been in the set. If it is now turned down, that was the user's doing."""

    @property
    def kept_as(self) -> KeptAs:
        request = self.origin.request
        has_its_own_role = request is None or request.role == self.role
        is_by_hand = bool(self.miss) and has_its_own_role
        if request is None:
            return KeptAs(None, "", is_by_hand)
        return KeptAs(request.role, request.typed_prompt, is_by_hand)


@dataclass(frozen=True)
class SetFile:
    """All that is stored of a set, besides its pictures."""

    plan: SetPlan
    entries: tuple[Entry, ...] = ()
    prompts_given: int = 0
    """How many prompts have been handed out. Each queue's seeds follow from it."""
    next_place: int = 0
    """The place in `plan.wanted` from which the next queue looks for missing roles."""

    def cast_of(self, entries: list[Entry]) -> Cast:
        """Returns a cast with the role that each picture counts for, and how it was asked for."""
        plans = []
        for entry in entries:
            request = entry.origin.request
            plans.append(PicturePlan(request.prompt if request else "", entry.origin.seed))
        roles = tuple(entry.role for entry in entries)
        return Cast(
            self.plan.mix,
            roles,
            all_subjects_mix=self.plan.all_subjects_mix,
            plans=tuple(plans),
            kept_as=tuple(entry.kept_as for entry in entries),
        )

    def to_bytes(self) -> bytes:
        plan = self.plan
        stored = {
            "format_version": FORMAT_VERSION,
            "mix": mix_to_json(plan.mix),
            "all_subjects_mix": plan.all_subjects_mix and mix_to_json(plan.all_subjects_mix),
            "counts_people": plan.counts_people,
            "models": list(plan.models),
            "prompts_given": self.prompts_given,
            "next_place": self.next_place,
            "wanted": list(map(_request_to_json, plan.wanted)),
            "pictures": list(map(_entry_to_json, self.entries)),
        }
        return json.dumps(stored, indent=1, ensure_ascii=False).encode(errors="backslashreplace")

    @classmethod
    def load(cls, folder: Path) -> "SetFile":
        path = folder / SET_FILE
        try:
            stored = json.loads(path.read_bytes())
            is_newer = stored["format_version"] > FORMAT_VERSION
            loaded = None if is_newer else _from_json(stored)
        except OSError as error:
            raise EvenhandError(f"Cannot read {path}: {error.strerror}.") from error
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            raise EvenhandError(
                f"{path} is damaged ({error!r}). The pictures beside it are untouched. Put back a "
                "copy of the file, or start a set of another name."
            ) from None
        if loaded is None:
            raise EvenhandError(f"{path} was written by a newer Evenhand, so update Evenhand.")
        return loaded


def _from_json(stored: dict[str, Any]) -> SetFile:
    all_subjects = stored["all_subjects_mix"]
    plan = SetPlan(
        mix_from_json(stored["mix"]),
        tuple(map(_request_from_json, stored["wanted"])),
        mix_from_json(all_subjects) if all_subjects else None,
        bool(stored["counts_people"]),
        tuple(stored["models"]),
    )
    entries = tuple(map(_entry_from_json, stored["pictures"]))
    return SetFile(plan, entries, int(stored["prompts_given"]), int(stored["next_place"]))


def _request_to_json(request: Request) -> dict[str, Any]:
    prompts = {"prompt": request.prompt, "typed_prompt": request.typed_prompt}
    return role_to_json(request.role) | prompts


def _request_from_json(stored: dict[str, Any]) -> Request:
    return Request(role_from_json(stored), str(stored["prompt"]), str(stored["typed_prompt"]))


def _entry_to_json(entry: Entry) -> dict[str, Any]:
    origin = entry.origin
    return {
        "fingerprint": entry.fingerprint,
        "counts_for": role_to_json(entry.role),
        "asked": origin.request and _request_to_json(origin.request),
        "seed": origin.seed,
        "heads": list(map(list, origin.heads)),
        "is_judged": entry.is_judged,
        "miss": entry.miss,
        "doubt": entry.doubt,
        "was_kept": entry.was_kept,
    }


def _entry_from_json(stored: dict[str, Any]) -> Entry:
    request = _request_from_json(stored["asked"]) if stored["asked"] else None
    heads = tuple((left, top, right, bottom) for left, top, right, bottom in stored["heads"])
    return Entry(
        str(stored["fingerprint"]),
        Origin(request, stored["seed"], heads),
        role_from_json(stored["counts_for"]),
        bool(stored["is_judged"]),
        str(stored["miss"]),
        str(stored["doubt"]),
        bool(stored["was_kept"]),
    )
