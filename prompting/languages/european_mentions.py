"""Finds the nouns for people in Spanish, Portuguese, French, German and Russian."""

import re
from dataclasses import dataclass, replace
from functools import cache

from ..reading.lexicon import fold
from .grammar import EuropeanGrammar
from .language import ANYBODY, BOY, CHILD, FEMALE, MALE, Mention, NounKind
from .lists import french, german, portuguese, russian, spanish

GRAMMARS = {
    language.GRAMMAR.code: language.GRAMMAR
    for language in (spanish, portuguese, french, german, russian)
}
WORD = re.compile(r"(?:grand-)?[^\W_]+")
_LONGEST_LEAD = 4  # words from an article to its noun
_BEFORE_A_RUSSIAN_GENITIVE = re.compile(
    r"(?:\w{3,}[ое]й|портрет|фото\w*|лицо|руках|\b(?:у|возле|около|от)) $", re.IGNORECASE
)
"""After it, a form such as 'женщины' is 'of a woman', and not 'women'."""
_ONLY_SPACES = re.compile(r"[\s'’-]*")
_JOINS_TWO_NOUNS = re.compile(r"\w (?:de |d['’])$", re.IGNORECASE)
_SHOWS_PEOPLE = (
    r"retrato|portrait|[fp]h?oto\w*|image[nm]?|selfie|dibujo|desenho|dessin|pintura|peinture|il+ustra\w+"
    r"|cuerpo (?:entero|completo)|corpo inteiro|rostro|rosto|visage|gros plan|primer plano"
    r"|equip[oe]|équipe|par|pareja|casal|couple|fam[ií]l\w+"
    r"|llen[oa]|chei[oa]|pleine?|rodead[oa]|entourée?|cercad[oa]|fila|file|\w*(?:enas|aines)"
)
"""After one of these, 'of' and a noun with no article name somebody."""
_SMALLEST_COUNT = 2
_SHORTEST_PART = 4  # letters of a German compound


@dataclass(frozen=True)
class Noun:
    """One form of a listed noun."""

    lemma: str
    kind: NounKind
    gender: str = ""
    """In grammar. It is empty if the noun takes either article."""
    feminine: str = ""
    """The noun for a woman, if this one is the masculine of a pair."""
    is_plural: bool = False


def noun_called(word: str, grammar: EuropeanGrammar) -> Noun | None:
    """Looks the word up. It may lack the accents of the noun, but may not have others."""
    forms = _forms(grammar.code)
    noun = forms.get(word.lower())
    if not noun and grammar.code == "de" and word[:1].isupper():
        return _german_compound(word, forms)
    return noun


def count_nouns(words: list[str], grammar: EuropeanGrammar) -> int:
    """Returns how many of the words, which are in lower case, are the language's nouns for people."""
    return sum(map(_forms(grammar.code).__contains__, words))


def _german_compound(word: str, forms: dict[str, Noun]) -> Noun | None:
    """Reads 'Fußballspieler' as a kind of 'Spieler'."""
    for start in range(_SHORTEST_PART, len(word) - _SHORTEST_PART):
        noun = forms.get(word[start:])
        if (
            noun
            and (noun.feminine or noun.lemma.endswith("erin"))
            and noun.lemma not in german.TOOLS
        ):
            first = word[:start]
            feminine = noun.feminine and first + noun.feminine.lower()
            return replace(noun, lemma=first + noun.lemma.lower(), feminine=feminine)
    return None


def find_mentions(
    text: str, grammar: EuropeanGrammar, users_nouns: tuple[str, ...]
) -> list[Mention]:
    """Returns the mentions in their order. Of two nouns in a row, the first one mostly counts."""
    words = list(WORD.finditer(text))
    users_words = {fold(noun.split()[-1]) for noun in users_nouns}
    mentions: list[Mention] = []
    for index, word in enumerate(words):
        is_the_users = fold(word[0]) in users_words
        noun = noun_called(word[0], grammar) or (Noun(word[0], ANYBODY) if is_the_users else None)
        if not noun:
            continue
        lead = lead_of(text, word.start(), grammar)
        mention = _mention(word, noun, lead, grammar)
        following = noun_called(words[index + 1][0], grammar) if index + 1 < len(words) else None
        if not is_the_users and not _names_people(text, mention, noun, grammar):
            continue
        is_no_noun = grammar.code == "de" and word[0].islower() and not text.islower()
        if is_no_noun or (following and noun.lemma in ("joven", "jovem", "Junge")):
            continue
        if not is_the_users and _only_describes(text, mention, mentions, grammar):
            continue
        if mentions and _ONLY_SPACES.fullmatch(text, mentions[-1].end, word.start()):
            mentions[-1] = _with_what_it_says(mentions[-1], mention.kind)
        elif (
            mentions and mentions[-1].number is None and mention.phrase_start <= mentions[-1].start
        ):
            mentions[-1] = mention  # as in 'a crowd of commuters'
        else:
            mentions.append(mention)
    return mentions


def lead_of(text: str, start: int, grammar: EuropeanGrammar) -> list[re.Match[str]]:
    """Returns the words from the noun's article or number up to it, or none if it has neither."""
    words = list(WORD.finditer(text, max(0, start - 80), start))[-_LONGEST_LEAD:]
    for index in reversed(range(len(words))):
        word = words[index][0].lower()
        if re.search(r"[^\w\s'’,-]", text[words[index].end() : start]):
            break
        opens = word in grammar.new or word in grammar.known or _as_number(word, grammar)
        if opens or re.fullmatch(grammar.many, word):
            return words[index:]
        is_last = index + 1 == len(words)
        is_a_preposition = word in grammar.common_words or len(word) < 3
        is_an_adjective = grammar.code == "de" and words[index][0] in ("junge", "jungen")
        is_a_noun = noun_called(word, grammar) and not is_last and not is_an_adjective
        if is_a_noun or (is_a_preposition and word != "de"):
            break
    return []


def _as_number(word: str, grammar: EuropeanGrammar) -> int | None:
    if word.isdecimal() and len(word) == 1 and int(word) >= _SMALLEST_COUNT:
        return int(word)
    for number, forms in enumerate(fold(grammar.numbers).split(), _SMALLEST_COUNT):
        if fold(word) in forms.split("/"):
            return number
    return None


def _mention(
    word: re.Match[str], noun: Noun, lead: list[re.Match[str]], grammar: EuropeanGrammar
) -> Mention:
    article = lead[0][0].lower() if lead else ""
    kind, number = noun.kind, noun.kind.number
    count = _as_number(article, grammar)
    is_german_singular = grammar.code == "de" and article in (*grammar.new, "dem", "des")
    is_a_russian_genitive = _BEFORE_A_RUSSIAN_GENITIVE.search(word.string, 0, word.start())
    is_singular = is_german_singular or (is_a_russian_genitive and word[0].endswith(("ы", "и")))
    if count and (noun.is_plural or grammar.adjectives_lead) and not noun.kind.is_vague:
        number = count
    elif (noun.is_plural and not is_singular) or re.fullmatch(grammar.many, article):
        number = None
    article_gender = grammar.new.get(article) or grammar.known.get(article)
    takes_either_article = not noun.gender and not kind.is_vague and len(lead) <= 2
    if takes_either_article and article_gender == FEMALE:
        kind = replace(kind, gender=FEMALE)
    elif noun.lemma in ("joven", "jovem") and article_gender == MALE and number == 1:
        kind = replace(kind, gender=MALE)
    if number != 1 and kind == BOY and grammar.code in ("es", "pt"):
        kind = CHILD  # the masculine plural is for girls too
    return Mention(
        lemma=noun.lemma,
        kind=kind,
        start=word.start(),
        end=word.end(),
        phrase_start=lead[0].start() if lead else word.start(),
        number=number,
        is_new=article in grammar.new or bool(count),
    )


def _names_people(text: str, mention: Mention, noun: Noun, grammar: EuropeanGrammar) -> bool:
    if re.search(rf"{grammar.not_a_person}\s*$", text[: mention.start], re.IGNORECASE):
        return False
    if text[mention.end :].startswith("-"):
        return False
    if noun.lemma in grammar.need_an_article:
        lead = text[mention.phrase_start : mention.start].split()
        is_a_scale_model = re.match(r" (?:3D|de|a escala|em escala)\b", text[mention.end :])
        if noun.lemma == "modelo" and is_a_scale_model and not mention.kind.gender:
            return False
        opens_the_prompt = not text[: mention.phrase_start].strip()
        is_counted = mention.is_new or (mention.number is None and bool(lead))
        return (is_counted or opens_the_prompt) and (
            len(lead) <= 1 or noun.kind.states_age or grammar.code == "de"
        )
    return True


def _only_describes(
    text: str, mention: Mention, earlier: list[Mention], grammar: EuropeanGrammar
) -> bool:
    """Whether it is the noun of 'a nurse's cap' or 'a passenger train', with no article of its own."""
    before = text[: mention.start]
    if grammar.code == "ru":
        return False
    if _JOINS_TWO_NOUNS.search(before) and not grammar.adjectives_lead:
        return not re.search(
            f"(?:{_SHOWS_PEOPLE}|{grammar.many})s? d[e'’] ?$", before, re.IGNORECASE
        )
    if mention.phrase_start < mention.start or not earlier:
        return False
    follows_a_noun = _ONLY_SPACES.fullmatch(text, earlier[-1].end, mention.start)
    is_in_a_list = re.search(rf"(?:[^\w\s-]|{grammar.cues.companion})\s*$", before, re.IGNORECASE)
    return not follows_a_noun and not is_in_a_list


def _with_what_it_says(mention: Mention, second: NounKind) -> Mention:
    gender = mention.kind.gender or second.gender
    states_age = mention.kind.states_age or second.states_age
    return replace(mention, kind=replace(mention.kind, gender=gender, states_age=states_age))


@cache
def _forms(code: str) -> dict[str, Noun]:
    """Returns every form of the language's nouns. A listed form wins over a derived one."""
    grammar = GRAMMARS[code]
    nouns = [
        noun
        for kind, entries in grammar.nouns.items()
        for entry in entries.split()
        for noun in _nouns_of(entry, kind, grammar)
    ]
    forms = {noun.lemma.lower(): noun for noun in nouns}
    for plural, lemma in grammar.irregular_plurals.items():
        forms[plural.lower()] = replace(forms[lemma.lower()], is_plural=True)
    for noun in nouns:
        for form in _inflected(noun.lemma, grammar.endings):
            forms.setdefault(form, noun)
        for form in _inflected(noun.lemma, grammar.plurals):
            forms.setdefault(form, replace(noun, is_plural=True))
    return {fold(form): noun for form, noun in forms.items()} | forms


def _nouns_of(entry: str, kind: NounKind, grammar: EuropeanGrammar) -> list[Noun]:
    if "/" in entry:
        masculine, feminine = entry.split("/")
        for_a_woman = Noun(feminine, replace(kind, gender=FEMALE), FEMALE)
        return [Noun(masculine, kind, MALE, feminine), for_a_woman]
    if entry in grammar.feminine:
        return [Noun(entry, kind, FEMALE)]
    if kind.gender in (FEMALE, MALE):
        return [Noun(entry, kind, kind.gender)]
    return [Noun(entry, kind, MALE if grammar.adjectives_lead else "")]


def _inflected(lemma: str, rules: tuple[tuple[str, str], ...]) -> list[str]:
    """Applies the first rule that fits. The ending '-' is no ending at all."""
    for end, endings in rules:
        if match := re.search(end, lemma):
            stem = lemma[: match.start()].lower()
            return [stem + ending.strip("-") for ending in endings.split()]
    return []
