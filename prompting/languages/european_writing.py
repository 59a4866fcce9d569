"""Words roles in Spanish, Portuguese, French, German and Russian.

A role goes into the noun's own phrase where nothing else has to agree with it. Elsewhere it gets a
sentence of its own, since a broken phrase would be worse.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...mix.axes import Mix
from ...mix.cast import Span
from ..minors.ages import sexual_word
from ..reading.subjects import LifeStage
from ..writing.edits import Edit, PersonToWrite
from .european_mentions import Noun, find_mentions, lead_of, noun_called
from .grammar import EuropeanGrammar
from .language import ANYBODY, FEMALE, MALE, SPOUSES
from .lists.german import NEUTER
from .sentences import add_sentence, examples_of, listed
from .translations import RoleInWords, role_in_words

_GERMAN_NOMINATIVES = ("ein", "eine", "")
_RUSSIAN_ADJECTIVE = re.compile(r"\w+(?:ый|ий|ой|ая|яя)\s+$", re.IGNORECASE)
_SPORT = re.compile(
    r" de (?:t[eéê]nn?is|b[eé]isbol|beisebol|base-?ball|f[uú]te?bol|foot(?:ball)?|baloncesto|"
    r"basquete(?:bol)?|basket(?:-?ball)?|golfe?|rugby|hockey|v[oô]lei(?:bol)?|volley(?:-?ball)?)\b"
)
"""It forms one noun with the word before it, as in 'jugador de tenis'."""
# A posture, or a verb with its object. Neither is an adjective that should stay next to its noun.
_STARTS_A_PREDICATE = (
    r"(?:(?:sen|acos|dei)tad[oa]|(?:par|apoy|apoi|tumb)ad[oa]|vestid[oa]|assise?|debout|(?:allongé|vêtu)e?"
    r"|\w+ (?:un[ae]?|uma?|el|l[ae]|les|su|son|sa))\b"
)
_ADJECTIVE = (
    r"(?:jove[nm]|mayor|elegante|élégante?|sonriente|sorridente|souriante?|atraente|confiante|feliz"
    r"|(?:hermos|guap|bonit|bell|lind|atractiv|adult|madur|estilos|delgad|musculos|atl[eé]tic|rubi|loir"
    r"|pelirroj|ruiv|idos)[oa]|blonde?|brune|musclée?|adulte)\b"
)
_USUAL_ADJECTIVES = re.compile(rf" {_ADJECTIVE}(?:(?:,| y| e| et)? {_ADJECTIVE})*")
_GERMAN_LEAD = re.compile(
    r"\b(?:d(?:e[mnrs]|ie)|(?:jung|schön|hübsch|blond|brünett|elegant|\w+isch)(?P<ending>e[nr]?)) $",
    re.IGNORECASE,
)
_LEADS_IN_FRENCH = ("jeune",)


def write_people(
    prompt: str, span: Span, people: Sequence[PersonToWrite], mix: Mix, grammar: EuropeanGrammar
) -> list[Edit]:
    """Returns the edits that describe the people whom one noun names."""
    noun = _noun_at(prompt, span, grammar)
    roles = [role_in_words(prompt, person, mix, grammar.code) for person in people]
    if len(roles) > 1:
        return _sentence(prompt, span, grammar.phrases.group_is, roles, grammar)
    mentions = find_mentions(prompt, grammar, ())
    if any(mention.start == span.start and mention.number != 1 for mention in mentions):
        return _sentence(prompt, span, grammar.phrases.each_is, roles, grammar)
    if edit := _in_the_phrase(prompt, span, noun, roles[0], grammar):
        return [edit]
    others = [one for one in mentions if one.lemma != noun.lemma and one.start < span.start]
    if (noun.kind.gender and not others) or (noun.kind.is_plain and len(mentions) == 1):
        return _sentence(prompt, span, grammar.phrases.it_is, roles, grammar)
    pattern = grammar.phrases.one_is
    if qualities := _qualities(prompt, span, noun, roles[0], grammar):
        pattern = pattern.replace("{role}", qualities)
    return _sentence(prompt, span, pattern, roles, grammar)


def _qualities(
    prompt: str, span: Span, noun: Noun, role: RoleInWords, grammar: EuropeanGrammar
) -> str:
    """Returns 'Black and elderly', where 'the warrior is a person who' would say too much."""
    if grammar.adjectives_lead or role != RoleInWords(age=role.age, race=role.race):
        return ""
    index = -1 if _gender_in_grammar(prompt, span, noun, grammar) == FEMALE else 0
    forms = [entry.split("/")[index] for entry in (role.race, role.age) if entry]
    return grammar.phrases.last_in_a_list.join(forms)


def write_crowd(prompt: str, span: Span, mix: Mix, grammar: EuropeanGrammar) -> list[Edit]:
    """Returns the edits that name a few of an uncounted group's people."""
    roles = [role_in_words(prompt, person, mix, grammar.code) for person in examples_of(mix)]
    pattern = grammar.phrases.crowd_has if len(roles) > 1 else grammar.phrases.each_is
    return _sentence(prompt, span, pattern, roles, grammar) if roles else []


def _noun_at(prompt: str, span: Span, grammar: EuropeanGrammar) -> Noun:
    typed = prompt[span.start : span.end]
    return noun_called(typed, grammar) or Noun(typed, ANYBODY)


def _gender_in_grammar(prompt: str, span: Span, noun: Noun, grammar: EuropeanGrammar) -> str:
    lead = lead_of(prompt, span.start, grammar)
    article = lead[0][0].lower() if lead else ""
    return noun.gender or grammar.new.get(article) or grammar.known.get(article) or MALE


def _in_the_phrase(
    prompt: str, span: Span, noun: Noun, role: RoleInWords, grammar: EuropeanGrammar
) -> Edit | None:
    """Returns the noun's phrase with the role in it, or None if that would not be safe."""
    lead = lead_of(prompt, span.start, grammar)
    article = lead[0][0].lower() if lead else ""
    word = prompt[span.start : span.end]
    closely_bound = _SPORT.match(prompt, span.end) or _own_adjectives(
        prompt, span, noun, role, grammar
    )
    end = closely_bound.end() if closely_bound else span.end
    if role.is_a_child or not _has_room(prompt, replace(span, end=end), noun, article, grammar):
        return None
    if grammar.code == "de" and article not in grammar.new and prompt[: span.start].strip():
        return _before_a_german_noun(prompt, span, noun, role, grammar)
    gender = _gender_in_grammar(prompt, span, noun, grammar)
    start, opening = span.start, ""
    if role.gender and (role.gender != gender or noun.kind.is_plain):
        other = _noun_for(role.gender, noun, article, grammar)
        articles = grammar.other_article
        if role.gender == MALE:
            articles = {female: male for male, female in reversed(list(articles.items()))}
        if not other or not _is_free_to_change(prompt, span, len(lead), grammar):
            return None
        if lead and role.gender != gender:
            if article not in articles or (role.gender == MALE and grammar.code == "de"):
                return None
            start, opening = lead[0].start(), f"{articles[article]} "
        word, gender = other, role.gender
    elif role.gender and noun.kind.is_vague:
        return None
    is_oblique = grammar.code == "de" and (opening.strip() or article) not in _GERMAN_NOMINATIVES
    if closely_bound and closely_bound.re is _USUAL_ADJECTIVES and " " not in role.race:
        word = _described(word, gender, RoleInWords(race=role.race), grammar)  # it stays closest
        role = replace(role, race="")
    word += prompt[span.end : end]
    phrase = opening + _described(word, gender, role, grammar, "en" if is_oblique else "")
    opens_a_sentence = prompt[start].isupper() and (opening or grammar.code != "de" or not start)
    if opens_a_sentence and grammar.code != "de" and not word.isupper():
        phrase = phrase.replace(word, word.lower(), 1)
    return Edit(start, end, _capital(phrase) if opens_a_sentence else phrase)


def _own_adjectives(
    prompt: str, span: Span, noun: Noun, role: RoleInWords, grammar: EuropeanGrammar
) -> re.Match[str] | None:
    """Returns the usual adjectives after a noun such as 'woman'. A role may follow them."""
    if role.gender or grammar.adjectives_lead or noun.kind.is_vague:
        return None
    return _USUAL_ADJECTIVES.match(prompt, span.end)


def _before_a_german_noun(
    prompt: str, span: Span, noun: Noun, role: RoleInWords, grammar: EuropeanGrammar
) -> Edit | None:
    """With no indefinite article, the role takes the ending that the word before the noun shows."""
    before = _GERMAN_LEAD.search(prompt, 0, span.start)
    if not before or role.gender or not noun.kind.gender:
        return None
    word = prompt[span.start : span.end]
    is_nominative = (before[0].strip().lower(), noun.gender) in (("die", FEMALE), ("der", MALE))
    ending = "e" if is_nominative else before["ending"] or "en"
    return Edit(span.start, span.end, _described(word, noun.gender, role, grammar, ending))


def _has_room(prompt: str, span: Span, noun: Noun, article: str, grammar: EuropeanGrammar) -> bool:
    """Whether words beside the noun would be in the right form, and part it from none of its own."""
    after = prompt[span.end :]
    if after.startswith("-") or prompt[: span.start].endswith("-"):
        return False
    if grammar.code == "de":
        return noun.lemma not in NEUTER
    if grammar.code == "ru":
        return prompt[span.start : span.end].lower().replace("ё", "е") == noun.lemma.replace(
            "ё", "е"
        )
    is_a_compound = re.match(r" (?:d['’]affaires|de neg[oó]cios)", after)
    is_free = re.match(
        rf"\s*(?:$|[^\w\s]|{grammar.free_after}|{_STARTS_A_PREDICATE}|\w+mente?\b)", after
    )
    return bool(is_free) and not is_a_compound


def _noun_for(gender: str, noun: Noun, article: str, grammar: EuropeanGrammar) -> str:
    """Returns the noun for somebody of that gender, or '' if it has no such form."""
    if noun.kind.is_plain:
        is_declined = grammar.code == "de" and gender == MALE and article == "eines"
        return "Mannes" if is_declined else grammar.phrases.person[gender].split()[-1]
    takes_either_article = not noun.gender and not noun.kind.is_vague and article
    if takes_either_article and noun.lemma not in ("bebé", "bebê", "bébé", "mannequin"):
        return noun.lemma
    return noun.feminine if gender == FEMALE else ""


def _is_free_to_change(prompt: str, span: Span, lead_words: int, grammar: EuropeanGrammar) -> bool:
    """Whether nothing else in the prompt may agree with the noun's gender, or repeat the noun."""
    before, after = prompt[: span.start], prompt[span.end :]
    if re.search(r"\b(?:de|a|à|em) (?:la|a) $", before):  # the masculine would merge with it
        return False
    if lead_words > 1 or _RUSSIAN_ADJECTIVE.search(before):
        return False
    if not lead_words and grammar.code != "ru" and before.strip():
        return False
    is_repeated = prompt[span.start : span.end].lower() in after.lower()
    return not is_repeated and not re.search(grammar.agrees, after, re.IGNORECASE)


def _sentence(
    prompt: str, span: Span, pattern: str, roles: list[RoleInWords], grammar: EuropeanGrammar
) -> list[Edit]:
    noun = _noun_at(prompt, span, grammar)
    article = grammar.definite[_gender_in_grammar(prompt, span, noun, grammar)]
    if noun.lemma in NEUTER:
        article = "Das "
    elif grammar.code == "fr" and re.match("[aeéiouh]", noun.lemma):
        article = "L'"
    for mention in find_mentions(prompt, grammar, ()):
        if mention.start == span.start and mention.number == 1:  # its article may state a gender
            noun = replace(noun, kind=mention.kind)
    if noun.kind == SPOUSES and len(roles) == 2:
        roles = [replace(roles[0], gender=MALE), replace(roles[1], gender=FEMALE)]
    if noun.lemma == "Mädchen" and not sexual_word(prompt, or_scant=True):
        roles = [replace(role, is_a_child=True) for role in roles]
    people = [_person(role, noun, grammar) for role in roles]
    has_lists = any(grammar.phrases.last_in_a_list in person for person in people)
    everybody = listed(people, "; " if has_lists else ", ", grammar.phrases.last_in_a_list)
    pronoun = grammar.phrases.pronouns.get("" if noun.lemma in NEUTER else noun.kind.gender, "")
    sentence = pattern.format(noun=article + noun.lemma, pronoun=pronoun, role=everybody)
    return [add_sentence(prompt, span.end, _capital(sentence), full_stop=".", space=" ")]


def _person(role: RoleInWords, noun: Noun, grammar: EuropeanGrammar) -> str:
    """Returns such a phrase as 'an elderly Black woman'."""
    stated = noun.kind.gender if noun.kind.gender in (FEMALE, MALE) else ""
    is_a_child = role.is_a_child or noun.kind.life_stage in (LifeStage.CHILD, LifeStage.BABY)
    nouns = grammar.phrases.child if is_a_child else grammar.phrases.person
    gender = role.gender or stated
    article, _, word = nouns[gender].rpartition(" ")
    if stated and noun.kind.states_age and noun.lemma not in NEUTER and word not in NEUTER:
        word = noun.lemma  # 'girl' does not become 'woman'
    is_feminine = article.endswith(("a", "e")) if article else gender == FEMALE
    phrase = _described(word, FEMALE if is_feminine else MALE, role, grammar)
    if word in NEUTER:
        phrase = re.sub(rf"er\b(?=.*{word})", "es", phrase)
    return f"{article} {phrase}".strip()


def _described(
    word: str, gender: str, role: RoleInWords, grammar: EuropeanGrammar, ending: str = ""
) -> str:
    """Returns the noun with the role around it. `ending` replaces that of a German adjective."""
    leading, adjectives, phrases = [], [], []
    order = [role.race, role.age, *role.looks]
    if grammar.adjectives_lead:
        order = (
            [role.age, *role.looks, role.race]
            if "/" in role.race
            else [role.age, role.race, *role.looks]
        )
    for entry in filter(None, order):
        masculine, agrees, feminine = entry.partition("/")
        form = feminine if agrees and gender == FEMALE else masculine
        if agrees and grammar.adjectives_lead:
            leading.append(feminine.removesuffix("e") + ending if ending else form)
        elif grammar.code == "fr" and form in _LEADS_IN_FRENCH:
            leading.append(form)
        elif " " in form:
            phrases.append(form)
        else:
            adjectives.append(form)
    joined = listed(adjectives, ", ", grammar.phrases.last_in_a_list)
    if len(adjectives) == 2:
        joined = " ".join(adjectives)
    parts = [*leading, word, joined, *_with_said_once(phrases, grammar), *role.as_typed]
    return " ".join(filter(None, parts))


def _with_said_once(phrases: list[str], grammar: EuropeanGrammar) -> list[str]:
    """Turns 'with a beard, with glasses' into 'with a beard and glasses', and puts that last."""
    word = grammar.phrases.with_word
    things = [phrase.removeprefix(word) for phrase in phrases if phrase.startswith(word)]
    others = [phrase for phrase in phrases if not phrase.startswith(word)]
    if things:
        others.append(word + listed(things, ", ", grammar.phrases.last_in_a_list))
    return others


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
