"""The cast of one queue as JSON: the mix, and each picture's role, prompt and seed.

The mix is stored by its parts and not as text, so that no change in how a mix is typed alters it.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..common.errors import EvenhandError
from .axes import Axis, Mix
from .cast import Cast, PicturePlan, Role
from .conditions import Clause, Condition

FORMAT_VERSION = 1
FOLDER = "evenhand/casts"
"""Where cast files are saved, under ComfyUI's output folder."""
PNG_KEY = "evenhand"
"""The text chunk of a saved picture that holds a copy of its cast file."""


@dataclass(frozen=True)
class CastFile:
    """What is stored of one queue, so that its pictures can be audited or made again."""

    cast: Cast
    """It must have a plan for each role."""
    models: Sequence[str] = ()
    """The model files that the graph loaded."""

    def to_json(self) -> dict[str, Any]:
        pictures = zip(self.cast.roles, self.cast.plans, strict=True)
        stored = {
            "format_version": FORMAT_VERSION,
            "mix": mix_to_json(self.cast.target_mix),
            "models": list(self.models),
            "pictures": [
                {
                    "number": number,
                    **_people_to_json(role),
                    "prompt": plan.prompt,
                    "seed": plan.seed,
                    "batch_index": plan.batch_index,
                    **_group_to_json(role),
                }
                for number, (role, plan) in enumerate(pictures, 1)
            ],
        }
        if subjects_mix := self.cast.all_subjects_mix:
            stored["all_subjects_mix"] = mix_to_json(subjects_mix)
        return stored

    def identifier(self) -> str:
        """Returns a short hash of everything that is stored, which the pictures' file names carry."""
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:8]

    @classmethod
    def from_json(cls, stored: Any) -> "CastFile":
        """Reads what `to_json` gave. An error's text is a clause, for the caller to put in a sentence."""
        try:
            if stored["format_version"] > FORMAT_VERSION:
                raise EvenhandError("it was written by a newer Evenhand, so update Evenhand")
            pictures = stored["pictures"]
            mix = mix_from_json(stored["mix"])
            plans = tuple(map(_plan_from_json, pictures))
            cast = Cast(mix, tuple(map(role_from_json, pictures)), plans=plans)
            if subjects_axes := tuple(map(_axis_from_json, stored.get("all_subjects_mix", ()))):
                cast = replace(cast, all_subjects_mix=Mix(subjects_axes))
            return cls(cast, tuple(stored["models"]))
        except EvenhandError:
            raise
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            raise EvenhandError(f"it is damaged ({error!r})") from None


def mix_to_json(mix: Mix) -> list[dict[str, Any]]:
    return list(map(_axis_to_json, mix.axes))


def mix_from_json(stored: list[dict[str, Any]]) -> Mix:
    return Mix(tuple(map(_axis_from_json, stored)))


def _axis_to_json(axis: Axis) -> dict[str, Any]:
    shares = dict(zip(axis.attributes, map(str, axis.shares), strict=True))
    stored: dict[str, Any] = {"axis": axis.name, "shares": shares, "after": axis.after, "if": []}
    if axis.condition.is_plain:
        stored["if"] = list(axis.condition.attributes)
    else:
        stored["if_all"] = [
            {"any_of": list(clause.attributes), "not": clause.is_negated}
            for clause in axis.condition.clauses
        ]
    if axis.wordings:
        stored["wordings"] = dict(axis.wordings)
    return stored


def _axis_from_json(stored: dict[str, Any]) -> Axis:
    shares = dict(stored["shares"])
    fractions = tuple(map(Fraction, shares.values()))
    clauses = [Clause(tuple(each["any_of"]), each["not"]) for each in stored.get("if_all", ())]
    return Axis(
        stored["axis"],
        tuple(shares),
        fractions,
        after=stored["after"],
        condition=Condition(tuple(clauses)) or Condition.any_of(*stored["if"]),
        wordings=tuple(dict(stored.get("wordings", {})).items()),
    )


def _plan_from_json(stored: dict[str, Any]) -> PicturePlan:
    return PicturePlan(stored["prompt"], stored["seed"], stored["batch_index"])


def role_to_json(role: Role) -> dict[str, Any]:
    return _people_to_json(role) | _group_to_json(role)


def _people_to_json(role: Role) -> dict[str, Any]:
    return {
        "role": list(role.attributes),
        "others": [[noun, list(attributes)] for noun, attributes in role.others],
        "settled": list(role.settled),
    }


def _group_to_json(role: Role) -> dict[str, Any]:
    """Returns only the entries that the role needs."""
    entries = {
        "noun": role.noun,
        "others_settled": list(map(list, role.others_settled)),
        "crowds": list(role.crowds),
        "details": list(map(list, role.details)),
    }
    return {name: entry for name, entry in entries.items() if entry}


def role_from_json(stored: dict[str, Any]) -> Role:
    role = Role(
        tuple(stored["role"]),
        others=tuple((noun, tuple(attributes)) for noun, attributes in stored["others"]),
        details=tuple(map(tuple, stored.get("details", ()))),
        settled=tuple(stored["settled"]),
        others_settled=tuple(map(tuple, stored.get("others_settled", ()))),
        noun=str(stored.get("noun", "")),
        crowds=tuple(stored.get("crowds", ())),
    )
    if role.others_settled and len(role.others_settled) != len(role.others):
        raise ValueError("`others_settled` does not match `others`")
    return role
