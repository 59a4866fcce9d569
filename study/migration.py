"""Lets a folder of results that an older Evenhand began be opened, and finished as it began.

An identity, here, is the "study" part of a study.json: see `Study.identity`.
"""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..common.errors import EvenhandError
from ..eval.figures.aliases import parse_aliases
from ..eval.readers.selection import Selection
from ..mix.axes import Mix
from ..mix.conditions import Condition
from ..mix.parsing import parse_mix
from ..mix.sequences.old_order import OLD_ORDER
from ..mix.stored import read_stored
from ..mix.text.attribute_lists import NONE
from ..prompting.writing.rewrite import LITERAL
from .definition import Study

RIIDL_DESIGN = 2
"""A new folder records it. Raise it with any change to what RIIDL learns."""

_Identity = dict[str, Any]
_STORED_CONDITION = re.compile(r" \(if ([^:]*)\)(?=: )")


@dataclass(frozen=True)
class Migrated:
    """What a folder's study.json means today."""

    identity: _Identity
    """The stored identity, as today's Evenhand would have written it."""
    study: Study
    """The study with the order, mixes and defaults that the folder's pictures were made with."""
    misread_mix: str | None = None
    """A mix that meant something else when the pictures were made. Such a study cannot go on."""


def methods_trained_otherwise(record: dict[str, Any], study: Study) -> list[str]:
    """Names the methods whose pictures in a folder came from an earlier design of RIIDL."""
    if record.get("riidl") == RIIDL_DESIGN:
        return []
    return [method.name for method in study.methods if method.kind in ("riidl", "dual")]


def migrate(record: dict[str, Any], study: Study, current: _Identity) -> Migrated:
    """Brings a parsed study.json up to date. `current` is the identity of the study being run."""
    stored = record["study"]
    study = replace(study, wording=record.get("wording", LITERAL))
    if "aliases" not in stored:
        stored = stored | {"aliases": current["aliases"]}
        study = _with_tokens_kept(study)
    built_in = {name: sorted(classes) for name, classes in parse_aliases().items()}
    # An alias that the user typed may since have been built in.
    typed = {name: each for name, each in stored["aliases"].items() if each != built_in.get(name)}
    stored = stored | {"aliases": typed}
    if stored["readers"]:
        usual = json.loads(json.dumps(asdict(Selection(("skin",)))))
        stored = stored | {"readers": usual | stored["readers"]}  # for fields that came later
    if "order" not in record:
        return _from_release_0_1(stored, study, current)
    study = replace(study, order=record["order"])
    if "wording" not in record and _is_read_otherwise_now(stored["mix"], study):
        return _with_mix_as_misread(stored, study, current)
    return Migrated(stored, study)


def _is_read_otherwise_now(old_text: str, study: Study) -> bool:
    """Says whether the file has the mix that it had, such as 'glasses: yes, no', with a new meaning."""
    typed = "\n".join(line.partition("#")[0] for line in study.typed_mix.lower().splitlines())
    old_mix = _read_literally(old_text)
    has_other_words = (old_mix.names, old_mix.attributes) != (study.mix.names, study.mix.attributes)
    return has_other_words and _letters(old_text) == _letters(typed)


def _with_mix_as_misread(stored: _Identity, study: Study, current: _Identity) -> Migrated:
    """Lets the folder be reported with the attributes that its pictures were asked for."""
    methods_then = tuple(
        replace(method, mix=_read_literally(stored["methods"][method.name][1]))
        for method in study.methods
        if method.name in stored["methods"]
    )
    methods = dict(stored["methods"])
    for name in methods.keys() & current["methods"].keys():
        kind, _, settings, *_ = methods[name]
        _, text, _, *order = current["methods"][name]
        methods[name] = [kind, text, settings, *order]
    readers = stored["readers"]
    if readers and current["readers"] and readers["ask"] == stored["mix"]:
        readers = readers | {"ask": current["readers"]["ask"]}
    return Migrated(
        identity=stored | {"mix": current["mix"], "methods": methods, "readers": readers},
        study=replace(study, methods=methods_then),
        misread_mix=stored["mix"],
    )


def _read_literally(old_text: str) -> Mix:
    """Like `read_stored`, for a text that may also have quotes, conditions and `none`."""
    axes = []
    for line in old_text.splitlines():
        condition = _STORED_CONDITION.search(line)
        (axis,) = read_stored(_STORED_CONDITION.sub("", line)).axes
        names = [NONE if name == "none" else name.strip('"') for name in axis.attributes]
        wanted = condition[1].split(" or ") if condition else ()
        axes.append(replace(axis, attributes=tuple(names), condition=Condition.any_of(*wanted)))
    return Mix(tuple(axes))


def _with_tokens_kept(study: Study) -> Study:
    """In a folder from before aliases were stored, the method `table` keeps the tokens by default."""
    methods = []
    for method in study.methods:
        defaults = {"tokens": "keep"} if method.kind == "table" else {}
        methods.append(replace(method, settings=defaults | method.settings))
    return replace(study, methods=tuple(methods))


def _from_release_0_1(stored: _Identity, study: Study, current: _Identity) -> Migrated:
    """Release 0.1 dealt in another order, worded its mixes otherwise, and misread a few of them."""
    methods = {}
    mixes_then = {}
    misread_mix = None
    for name, stored_method in stored["methods"].items():
        kind, old_text, settings = stored_method
        _, current_text, _, *order = current["methods"].get(name, stored_method)
        text = _reword(old_text, current_text)
        methods[name] = [kind, text, settings, *order]
        mixes_then[name] = read_stored(old_text)
        if text == current_text and mixes_then[name] != parse_mix(current_text):
            misread_mix = old_text

    mix = _reword(stored["mix"], current["mix"])
    readers = stored["readers"]
    asked_about_the_mix = readers and readers["ask"] == stored["mix"]
    if asked_about_the_mix and mix != stored["mix"] and current["readers"]:
        readers = readers | {"ask": current["readers"]["ask"]}

    methods_then = tuple(
        replace(method, mix=mixes_then.get(method.name, method.mix)) for method in study.methods
    )
    return Migrated(
        identity=stored | {"mix": mix, "methods": methods, "readers": readers},
        study=replace(study, order=OLD_ORDER, methods=methods_then),
        misread_mix=misread_mix,
    )


def _reword(old_text: str, current_text: str) -> str:
    """Returns `current_text` if release 0.1 stored that same mix as `old_text`, else `old_text`."""
    old_mix = read_stored(old_text)
    if str(old_mix) == current_text:
        return current_text
    with suppress(EvenhandError):
        if str(parse_mix(old_text)) == current_text:
            return current_text
    # Release 0.1 took the numbers in "under 30, over 60" for weights, and kept no trace of them.
    attributes_differ = old_mix.attributes != parse_mix(current_text).attributes
    if attributes_differ and _letters(old_text) == _letters(current_text):
        return current_text
    return old_text


def _letters(text: str) -> str:
    """Drops digits, punctuation, spaces and the words "and", "or" and "none"."""
    return re.sub(r"\b(?:and|or|none)\b|[\W\d]", "", text)
