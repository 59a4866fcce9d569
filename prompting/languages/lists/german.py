"""German."""

from ....mix.meanings import Topic
from .. import language as kinds
from ..grammar import EuropeanGrammar, Phrases
from ..language import FEMALE, MALE, Cues, whole_words
from .names import FAMOUS_NAME


def _with_feminines(nouns: str) -> str:
    """Adds the regular feminine to each noun that has none."""
    return " ".join(noun if "/" in noun else f"{noun}/{noun}in" for noun in nouns.split())


_ORIGIN = (
    r"\w*(?:asiat|afrikan|europä|japan|chines|korean|ind|arab|türk|russ|italien|französ|amerikan"
    r"|kaukas|mexikan|brasilian|skandinav|hispan)ische[mnrs]?|deutsche[mnrs]?"
)
_ARTICLES = "der die das den dem des diese dieser dieses diesem sein seine seinem seiner ihr ihre ihrem ihrer"
GRAMMAR = EuropeanGrammar(
    code="de",
    common_words=frozenset(
        "ein eine einer einem einen eines der die das den dem des und mit im auf von vor zu bei beim "
        "ist sich für aus zwei drei ohne am porträt bild".split()
    ),
    nouns={
        kinds.PERSON: "Mensch Person",
        kinds.FIGURE: "Charakter Figur",
        kinds.ANYBODY: _with_feminines(
            """
            Student Schüler Freund Patient Tourist Kunde/Kundin Passagier Spieler Sportler Radfahrer Sänger
            Tänzer Nachbar Zauberer/Zauberin Läufer Wanderer/Wanderin Fußballer Besucher Passant Pendler
            """
        ),
        kinds.WORKER: "Model "
        + _with_feminines(
            """
            Arzt/Ärztin Zahnarzt/Zahnärztin Tierarzt/Tierärztin Doktor Krankenpfleger Pfleger Chirurg Lehrer
            Professor Ingenieur Wissenschaftler Forscher Anwalt/Anwältin Richter Polizist Soldat Pilot
            Astronaut Koch/Köchin Kellner Bäcker Arbeiter Bauarbeiter Handwerker Künstler Bauer/Bäuerin
            Landwirt Fischer Musiker Journalist Unternehmer Manager Chef Programmierer Entwickler Architekt
            Maler Schriftsteller Fotograf Mechaniker Tischler Fahrer Verkäufer Krieger Detektiv Pirat Ritter
            Schauspieler Mitarbeiter Gärtner Politiker Pianist Elektriker Designer Friseur Apotheker
            """
        ),
        kinds.WOMAN: "Frau Dame Königin Prinzessin Hexe Nonne Braut Göttin Krankenschwester Geschäftsfrau",
        kinds.MAN: "Mann Herr König Prinz Mönch Priester Bräutigam Geschäftsmann Feuerwehrmann Kerl",
        kinds.WOMAN_OF_AN_AGE: "Mädchen Seniorin Rentnerin",
        kinds.MAN_OF_AN_AGE: "Greis",
        kinds.PERSON_OF_AN_AGE: "Senior Rentner",
        kinds.BOY: "Junge",
        kinds.CHILD: "Kind Kleinkind Teenager",
        kinds.BABY: "Baby Säugling",
        kinds.DAUGHTER: "Tochter Schwester",
        kinds.SON: "Sohn Bruder",
        kinds.MOTHER: "Mutter",
        kinds.FATHER: "Vater",
        kinds.GRANDMOTHER: "Großmutter Oma",
        kinds.GRANDFATHER: "Großvater Opa",
        kinds.COUPLE: "Paar Pärchen Liebespaar",
        kinds.SPOUSES: "Ehepaar Brautpaar",
        kinds.FAMILY: "Familie",
        kinds.CROWD: "Leute Menschenmenge",
    },
    feminine=frozenset("Person Figur Familie Menschenmenge".split()),
    endings=(("$", "s es"),),
    plurals=(("(?<=in)$", "nen"), ("(?<=e[rl])$", "n"), ("(?<=e)$", "n"), ("$", "en e")),
    irregular_plurals={"Männer": "Mann", "Männern": "Mann", "Kinder": "Kind", "Kindern": "Kind"}
    | {"Ärzte": "Arzt", "Ärzten": "Arzt", "Köche": "Koch", "Anwälte": "Anwalt", "Mütter": "Mutter"},
    new={"ein": MALE, "einen": MALE, "einem": MALE, "eines": MALE, "eine": FEMALE, "einer": FEMALE},
    known=dict.fromkeys(_ARTICLES.split(), ""),
    numbers="zwei drei vier fünf sechs",
    many="gruppe|menge|viele[nr]?|mehrere[nr]?|einige",
    not_a_person=r"\b(?:ohne|für|keine?[mnr]?|als(?: ob eine?)?|wie(?: eine?)?|Maßstab \S+)",
    free_after="",
    agrees=r"\b(?:er|sie|sein\w{0,2}|ihr\w{0,2}|ihm|ihn)\b|, (?:\w+ )?(?:der|die|dessen|deren|de[mn])\b",
    definite={MALE: "Der ", FEMALE: "Die "},
    adjectives_lead=True,
    other_article={"ein": "eine", "einen": "eine", "einem": "einer", "eines": "einer"},
    need_an_article=frozenset("Figur Junge Paar Model".split()),
    cues=Cues(
        female=whole_words(r"weiblich\w* schwanger\w* sie~(?:trägt|hat|steht|sitzt|hält|blickt)"),
        male=whole_words(r"er männlich\w* \w*bart bärtig\w*"),
        topics={
            Topic.AGE: whole_words(
                r"(?:jung|jünger|älter|alt|betagt|klein)e[mnrs]?,?~(?:\w+,?~){0,2}@\w+ \d+.?jährig\w* "
                r"\d+~Jahre\w* mittleren~Alters (?:Anfang|Mitte|Ende)~(?:\d0|\w+[zß]ig) \w+zigern"
            ),
            Topic.RACE: rf"\b(?:{_ORIGIN}|schwarze[mnrs]?|weiße[mnrs]?) (?:\w+e[mnrs]?,? ){{0,3}}@|\w+ "
            rf"(?:Herkunft|Abstammung)",
            Topic.SKIN: r"\b(?:hell|dunk|blass|braun|gebräunt|oliv|porzellan)\w*,? (?:\w+ )?(?:Haut"
            r"|Teint)|\w+häutig|Porzellanhaut|blasse[mnr]? @",
            Topic.HAIR: r"haar|\bblond|Glatze|Zöpfe|Locken",
            Topic.FACIAL_HAIR: r"bart\b|bärtig",
            Topic.EYES: r"\b(?:blau|grün|braun|grau)en? Augen",
            Topic.BUILD: r"\b(?:schlank|muskulös|athletisch|mollig|übergewichtig)",
        },
        reference=r"Referenz\w*|hochgeladen\w*|bereitgestellt\w*|diese[rs]? Person|angehängt\w*"
        r"|beigefügt\w*|Original(?:bild|foto)|\b(?:Bild|Foto) [12]\b"
        r"|\b(?:diese[sm]|mein\w{0,2}) (?:Bild|Foto|Porträt|Gesicht)|(?<=Person )(?:auf dem|im) "
        r"(?:Bild|Foto)",
        same_face=r"(?:gleiche|selbe)[ns]? Gesicht|Gesicht\w* (?:\w+ ){0,5}(?:beibehalten|unverändert"
        r"|nicht (?:ver)?ändern)|ändere (?:\w+ ){1,2}Gesicht\w* nicht",
        companion=r"\b(?:und|mit|neben)\b",
        another=whole_words(
            r"andere\w? weitere\w? zweite\w? \w*neben \w*hinter\w* links rechts und mit"
        ),
        of_a_human=whole_words(r"\w*haare?n? Haut Gesicht trägt Kleidung Hemd Lächeln"),
        not_elderly=r"\b(?:schwarz|\w*braun|dunkl|rot)e[mns]?,? (?:\w+,? ){0,2}Haar"
        r"|\b(?:brünett|Bikini|Minirock)",
        not_male=whole_words(r"\w*kleid Minirock High~Heels Bikini"),
        named=FAMOUS_NAME,
        not_old=whole_words(r"schwanger\w* Student\w* Schüler\w* Prinzessin"),
        not_young=whole_words(r"Falten~im~Gesicht faltig\w* grauhaarig\w*"),
    ),
    phrases=Phrases(
        person={FEMALE: "eine Frau", MALE: "ein Mann", "": "eine Person"},
        child={FEMALE: "ein Mädchen", MALE: "ein Junge", "": "eine Person"},
        one_is="{noun} ist {role}",
        it_is="{pronoun} ist {role}",
        pronouns={FEMALE: "Sie", MALE: "Er", "": "Es"},
        each_is="Jede Person der Gruppe ist {role}",
        group_is="Es sind {role}",
        crowd_has="Die Gruppe ist gemischt, zu ihr gehören zum Beispiel {role}",
        last_in_a_list=" und ",
        with_word="mit ",
    ),
)
NEUTER = frozenset(
    "Mädchen Kind Kleinkind Baby Model Paar Pärchen Liebespaar Ehepaar Brautpaar".split()
)
TOOLS = frozenset("Läufer Maler Manager Entwickler Richter Ritter Kunde Koch Bauer".split())
"""At the end of a compound these are often things, as in 'Gleichrichter'."""
