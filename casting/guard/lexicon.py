"""What kind of word a word is. The lexicon is derived from WordNet by tools/lexicon.py."""

import gzip
import re
import unicodedata
from enum import IntFlag, auto
from functools import cache, lru_cache
from pathlib import Path

PATH = Path(__file__).with_name("lexicon.tsv.gz")


class Is(IntFlag):
    """The lexicon stores these bits, so new ones go at the end."""

    NOUN = auto()
    VERB = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    MOSTLY_NOUN = auto()
    MOSTLY_VERB = auto()
    PERSON = auto()
    MAYBE_PERSON = auto()
    """A person in some sense, such as 'model' or 'printer'. The words around it decide."""
    GENDERED = auto()
    AGED = auto()
    ORIGIN = auto()
    """An ethnicity, or a nationality that plainly implies one."""
    LAND = auto()
    """A place whose people are such a nationality."""
    PLACE = auto()
    INDIVIDUAL = auto()
    ANIMAL = auto()
    BODY = auto()
    GOODS = auto()
    """Food or clothing: what colours and nationalities describe when it is not the person."""
    PLURAL = auto()
    GIVEN_NAME = auto()
    SURNAME = auto()


NAMES = Is.GIVEN_NAME | Is.SURNAME
HUMAN = Is.PERSON | Is.MAYBE_PERSON
_A_NOUN, _NOTHING = Is.NOUN | Is.MOSTLY_NOUN, Is(0)

# Where prompts use a word otherwise than WordNet does, or WordNet is too old to know it:
# the words, the flags to add, and the flags to take away.
_CORRECTIONS: tuple[tuple[str, Is, Is], ...] = (
    (
        "human person someone somebody barista influencer youtuber vlogger blogger podcaster gamer "
        "cosplayer dj ceo cfo cto paralegal doula clergy cook judge guard coach vet medic "
        "runner swimmer surfer diver skater skateboarder snowboarder climber boxer rider driver "
        "knight ninja superhero elf vampire mage sailor miner fisher baker butcher conductor courier "
        "cleaner welder plumber programmer ranger dancer tailor architect pirate monarch owner "
        "admiral angler bard baritone bowler broadcaster cobbler florist grenadier ironmonger "
        "lumberjack nanny organizer organiser orphan peacekeeper piper porter racer rapper rigger "
        "schoolmaster sweeper striker trainer trumpeter weaver builder commuter host "
        "teen newborn adolescent infant operator herder tester biker scribe",
        Is.PERSON | _A_NOUN,
        Is.MOSTLY_VERB | Is.ANIMAL | Is.INDIVIDUAL,
    ),
    (
        "queen king mom mum dad grandma grandpa granny gal dude groom bride monk nun witch "
        "ballerina prince lord sir emperor duke mermaid latina filipina transwoman transman",
        Is.PERSON | Is.GENDERED | _A_NOUN,
        Is.MOSTLY_VERB | Is.ANIMAL,
    ),
    (
        "people crowd couple family team audience crew choir orchestra police folks "
        "men women children quartet quintet trio duo troupe squad jury congregation",
        Is.PERSON | Is.PLURAL | _A_NOUN,
        Is.MOSTLY_VERB,
    ),
    ("professional official", Is.PERSON | Is.ADJECTIVE, Is.MOSTLY_NOUN),
    ("male female", Is.ADJECTIVE, Is.ANIMAL | Is.MOSTLY_NOUN),
    ("blond blonde brunette redhead streamer", Is.MAYBE_PERSON, Is.PERSON),
    ("men women", Is.GENDERED, Is(0)),
    ("children elder pensioner retiree grandma grandpa granny", Is.AGED, Is(0)),
    # Jobs that WordNet defines by who used to hold them. Varying those is the point.
    (
        "nanny midwife priest waiter actor housekeeper hairdresser beautician cheerleader model host "
        "hero wizard knight sorcerer bachelor chairperson master butler valet shepherd youth kid "
        "homemaker parent mariner seafarer equestrian private page quarrier suitor beauty fellow "
        "mendicant plower hijacker gaffer lackey scouter heroes newsboy",
        Is(0),
        Is.GENDERED,
    ),
    (
        "viewer giant monster beauty subject character figure speaker printer controller fighter "
        "scanner monitor planter processor general individual soul self "
        "life face head body shadow light star great best modern ancient natural native spirit "
        "god angel demon ghost creature master user client",
        Is.MAYBE_PERSON,
        Is.PERSON,
    ),
    (
        "life face head body shadow light great best modern ancient natural self nobody cyberpunk",
        Is(0),
        HUMAN,
    ),
    ("robot android cyborg droid alien dragon teddy pet plushie cub", Is.ANIMAL | _A_NOUN, HUMAN),
    (
        "white black brown caucasian hispanic latino latina latinx latine mexican guatemalan "
        "bolivian peruvian haitian jamaican afro indigenous aboriginal aborigine maori inuit desi "
        "biracial multiracial mixed-race mestizo mestiza arab persian filipino filipina maasai "
        "berber romani slavic nordic scandinavian eurasian islander",
        Is.ORIGIN | Is.ADJECTIVE,
        Is.PERSON | Is.MOSTLY_NOUN,
    ),
    ("latino latina filipina", Is.PERSON, Is(0)),
    ("gal birds", Is(0), Is.AGED),
    ("browns roma", Is(0), Is.ORIGIN),
    ("slav", Is.ORIGIN, Is(0)),
    ("mexico asia africa", Is.LAND, Is(0)),
    (
        "singaporean israeli russian soviet mauritian singapore israel russia afrikaner afrikaans "
        "bohemian trojan byzantine himalayan aeolian iberian philistine hindu theban ottoman",
        Is(0),
        Is.ORIGIN | Is.LAND,
    ),
)
_PHRASES = {
    "south african": Is.ADJECTIVE,
    "south africa": Is.PLACE,
    "middle eastern": Is.ADJECTIVE | Is.ORIGIN,
    "mixed race": Is.ADJECTIVE | Is.ORIGIN,
    "first nations": Is.ADJECTIVE | Is.ORIGIN,
    "middle aged": Is.ADJECTIVE,
    "black and white": Is.ADJECTIVE,
    **dict.fromkeys(
        (
            "fashion model",
            "public speaker",
            "keynote speaker",
            "traffic controller",
            "fire fighter",
        ),
        Is.PERSON | _A_NOUN,
    ),
    "baby blue": Is.ADJECTIVE,
    "baby pink": Is.ADJECTIVE,
    "man o' war": Is.ANIMAL | _A_NOUN,
    "chess king": _A_NOUN,
    "chess queen": _A_NOUN,
    "lady bug": Is.ANIMAL | _A_NOUN,
}
_GENDERED_ENDING = re.compile(
    r"(?<!hu)(?<!sha)(?<!ger)(?<!ro)(?<!talis)(?<!otto)man$|(girl|boy|lady|(?<!n)ess)$"
)
_AGENT_ENDING = re.compile(r"\w{3}(ist|ista|ician|man|woman|person|keeper|worker|maker|smith)$")


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(
        c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c)
    )


@cache
def _entries() -> dict[str, int]:
    lines = gzip.decompress(PATH.read_bytes()).decode().splitlines()
    entries = {word: int(flags, 16) for word, flags in (line.split("\t") for line in lines)}
    for words, added, removed in _CORRECTIONS:
        for word in words.split():
            entries[word] = entries.get(word, 0) & ~removed.value | added.value
    return entries | _PHRASES


def listed(phrase: str) -> Is:
    """The flags of exactly this word or phrase, or else of its singular."""
    entries = _entries()
    if phrase not in entries and not phrase.endswith(("s", "men")):
        return _NOTHING
    flags = Is(entries.get(phrase, 0))
    misleading = phrase.endswith("smen") or (phrase.endswith("s") and flags & Is.INDIVIDUAL)
    if flags & ~NAMES and not misleading:
        return flags
    for plural, singular in (("men", "man"), ("ies", "y"), ("s", ""), ("es", "")):
        stem = Is(entries.get(phrase.removesuffix(plural) + singular, 0))
        if phrase.endswith(plural) and stem & (Is.NOUN | Is.VERB) and not stem & Is.INDIVIDUAL:
            return stem & ~(NAMES | Is.ADJECTIVE) | flags & NAMES | Is.PLURAL
    return flags


@lru_cache(maxsize=8192)
def classify(word: str) -> Is:
    """As `listed`, with guesses from the ending for words that the lexicon lacks."""
    flags = listed(word) or listed(word.replace("-", " ")) or listed(word.replace("-", ""))
    if (
        re.search("(ing|ed)$", word)
        and not flags & Is.PERSON
        and (len(word) > 6 or not flags & Is.MOSTLY_NOUN)
    ):
        return flags & ~(Is.MOSTLY_NOUN | HUMAN) | Is.VERB | Is.MOSTLY_VERB
    if not flags:
        singular = word.removesuffix("s")
        plural = Is.PLURAL if singular != word else Is(0)
        if _AGENT_ENDING.search(singular) and "-" not in word:
            flags = Is.PERSON | _A_NOUN | plural
        elif singular.endswith(("er", "or")):
            flags = Is.MAYBE_PERSON | _A_NOUN | plural
    if flags & HUMAN and word.endswith("children"):
        flags |= Is.AGED | Is.PLURAL
    if flags & HUMAN and _GENDERED_ENDING.search(re.sub("men$", "man", word)):
        flags |= Is.GENDERED
    return flags
