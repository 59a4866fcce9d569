"""What may be put into a sexual or nude prompt. Every way of applying a role passes through here."""

import re
from collections.abc import Iterable, Mapping

from ...common.errors import EvenhandError
from ...mix.axes import Axis, Mix
from ...mix.meanings import Topic, in_english, topic_of
from .ages import (
    Age,
    age_of,
    girl_or_boy,
    minor_word,
    sexual_word,
    suggestive_word,
    unreadable_word,
    word_mostly_for_a_child,
    word_that_implies_a_minor,
)

MAX_AGE_STRENGTH = 2.0
_RULE = "Evenhand never puts a minor in a sexual or nude prompt"
_ADULT_WORDS = {"girl": "woman", "girls": "women", "boy": "man", "boys": "men", "youth": "young"}


def ages_in(mix: Mix) -> dict[str, Age]:
    """Returns what each attribute of the mix says of a person's age.

    It is a minor's too if the user's own wording for it, or its axis's name, is.
    """
    axes = mix.vocabulary().axes
    ages = {name: _age_in_any_language(axis, name) for axis in axes for name in axis.written}
    for line in _lines_of(mix):
        if topic_of(line) is not Topic.AGE and minor_word(line.name):
            ages.update(dict.fromkeys(line.written, Age.MINOR))
        for name, words in line.wordings:
            if name in ages and age_of(words, line.name) is Age.MINOR:
                ages[name] = Age.MINOR
    return ages


def is_for_adults_only(prompt: str, mix: Mix) -> bool:
    """Whether the prompt, or anything that the mix could write into it, is sexual or scant."""
    return bool(_sexual_or_scant_word(prompt, mix))


def check_no_minor(prompt: str, mix: Mix) -> None:
    """Refuses a minor beside sexual content, whether the prompt or the mix holds either.

    The whole mix counts, so that a refusal does not depend on who is dealt in this run.
    """
    attributes = _attributes_text(mix)
    minor_in_mix = _first_with(Age.MINOR, ages_in(mix))
    sexual = _sexual_or_scant_word(prompt, mix)
    if minor_in_mix and sexual:
        raise EvenhandError(
            f'{_RULE}. The mix has "{_as_it_stands(minor_in_mix, mix)}", and "{sexual}" makes the '
            "picture sexual or nude. Take one of them out."
        )

    # The prompt's own child may be beside its own scant dress, as with a mother in a bikini.
    sexual_in_mix = sexual_word(attributes, or_scant=True)
    plainly_sexual = sexual_word(prompt) or sexual_in_mix
    if plainly_sexual and (minor := minor_word(prompt) or word_that_implies_a_minor(prompt)):
        raise _refusal_of_prompt(minor, plainly_sexual)
    if sexual and (suggestive := suggestive_word(prompt)) and (minor := minor_word(prompt)):
        raise _refusal_of_prompt(minor, suggestive)

    if sexual_in_mix and (child := word_mostly_for_a_child(prompt)):
        raise EvenhandError(
            f'{_RULE}. The mix has "{sexual_in_mix}", and "{child}" in the prompt could be a child. '
            'For an adult, use a word such as "woman" or "man".'
        )

    unreadable = ""
    if minor_in_mix:
        unreadable = unreadable_word(f"{prompt}\n{attributes}")
    elif unreadable_word(attributes) and (sexual or _may_have_a_child(prompt)):
        unreadable = unreadable_word(attributes)
    if unreadable:
        raise EvenhandError(
            f'{_RULE}, and it cannot read "{unreadable}..." to be sure. Write that in English.'
        )


def adult_wording(prompt: str, mix: Mix) -> dict[str, str]:
    """Returns how to write each attribute that could mean a minor, if the prompt is sexual.

    With a girl or a boy in the prompt, that goes for ages whether it is sexual or not: see
    `axes_kept_out`. It first refuses whatever `check_no_minor` does.
    """
    check_no_minor(prompt, mix)
    if _sexual_or_scant_word(prompt, mix):
        names = list(ages_in(mix))
    elif girl_or_boy(prompt):
        lines = [line for line in _lines_of(mix) if topic_of(line) is Topic.AGE]
        names = [name for line in lines for name in line.written]
    else:
        return {}
    ages = ages_in(mix)
    return {name: _as_adult(name) for name in names if ages.get(name) is Age.UNCLEAR}


def axes_kept_out(prompt: str, mix: Mix) -> set[str]:
    """Returns the axes that could deal a minor, if the prompt has a girl or a boy.

    Adults are called so too, and such a prompt can be suggestive with no word of the lists. So
    nobody in it is made a minor, however harmless it looks.
    """
    if not girl_or_boy(prompt):
        return set()
    ages = ages_in(mix)
    return {line.name for line in mix.axes if any(_is_a_minor(name, ages) for name in line.wanted)}


def check_dealt(prompt: str, mix: Mix, attributes: Iterable[str]) -> None:
    """Adds to `check_no_minor` the rule of `axes_kept_out`, for roles dealt without this prompt."""
    check_no_minor(prompt, mix)
    if not (word := girl_or_boy(prompt)):
        return
    ages = ages_in(mix)
    if minor := next((name for name in attributes if _is_a_minor(name, ages)), ""):
        raise EvenhandError(
            f'{_RULE}. To be sure of that, it writes no word such as "{minor}" into a prompt that '
            f'has "{word}". Take that word out of the mix.'
        )


def check_steering(prompt: str, mix: Mix, strengths: Iterable[float] = ()) -> None:
    """Adds to `check_no_minor` the rules for steering that is not in words.

    Words can say 'young adult', but a vector for an age has no lower end.
    """
    check_no_minor(prompt, mix)
    sexual = _sexual_or_scant_word(prompt, mix)
    if not sexual:
        return
    ages = {name: age for name, age in ages_in(mix).items() if age is not Age.UNSTATED}
    if unclear := _first_with(Age.UNCLEAR, ages):
        raise EvenhandError(
            f'{_RULE}. "{sexual}" makes the picture sexual or nude, and here "{unclear}" could give '
            f'a minor. Write "{_as_adult(unclear)}" in the mix.'
        )
    if ages and not all(0 <= strength <= MAX_AGE_STRENGTH for strength in strengths):
        raise EvenhandError(
            f'{_RULE}. "{sexual}" makes the picture sexual or nude, and pushing "{next(iter(ages))}" '
            f"so could give a minor. Keep every strength from 0 to {MAX_AGE_STRENGTH:g}."
        )


def _refusal_of_prompt(minor: str, sexual: str) -> EvenhandError:
    return EvenhandError(
        f'{_RULE}. The prompt has "{minor}", and "{sexual}" makes the picture sexual or nude. '
        "Take one of them out."
    )


def _is_a_minor(attribute: str, ages: Mapping[str, Age]) -> bool:
    return ages.get(attribute) is Age.MINOR or bool(word_mostly_for_a_child(attribute))


def _age_in_any_language(axis: Axis, attribute: str) -> Age:
    """Reads the attribute as typed and by its English name, since that is what gets translated."""
    as_typed = age_of(attribute, axis.name)
    english = in_english(axis, attribute)
    by_meaning = age_of(english, topic_of(axis).value) if english != attribute else as_typed
    if Age.MINOR in (as_typed, by_meaning):
        return Age.MINOR
    return by_meaning if as_typed is Age.UNSTATED or by_meaning is Age.UNCLEAR else as_typed


def _attributes_text(mix: Mix) -> str:
    """Returns all of the mix that could be written. An axis of no known topic may lend its name."""
    words = list(mix.vocabulary().attributes)
    for line in _lines_of(mix):
        words += [wording for _, wording in line.wordings]
        if topic_of(line) is Topic.OTHER:
            words.append(line.name)
    return "\n".join(words)


def _may_have_a_child(prompt: str) -> bool:
    return bool(
        minor_word(prompt) or word_that_implies_a_minor(prompt) or word_mostly_for_a_child(prompt)
    )


def _lines_of(mix: Mix) -> list[Axis]:
    return [*mix.axes, *(line for _, section in mix.sections for line in section)]


def _as_it_stands(attribute: str, mix: Mix) -> str:
    """Returns a minor's attribute with whichever part of its line makes it one."""
    for line in _lines_of(mix):
        wording = dict(line.wordings).get(attribute, "")
        if wording and age_of(wording, line.name) is Age.MINOR:
            return f"{attribute} -> {wording}"
        if attribute in line.written and attribute != line.name and minor_word(line.name):
            return f"{line.name}: {attribute}"
    return attribute


def _sexual_or_scant_word(prompt: str, mix: Mix) -> str:
    return sexual_word(prompt, or_scant=True) or sexual_word(_attributes_text(mix), or_scant=True)


def _first_with(age: Age, ages: Mapping[str, Age]) -> str:
    return next((attribute for attribute in ages if ages[attribute] is age), "")


def _as_adult(attribute: str) -> str:
    """Turns 'girl' into 'adult woman', and 'young' into 'young adult'."""
    reworded = re.sub(r"\w+", lambda word: _ADULT_WORDS.get(word[0], word[0]), attribute)
    is_noun = re.search(r"\b(?:wom[ae]n|m[ae]n|students?)$", reworded)
    return f"adult {reworded}" if is_noun else f"{reworded} adult"
