"""Nouns for people, by what they say of number, kinship and age. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBER_WORDS = tuple("one two three four five six seven eight nine ten eleven twelve".split())
GROUP_SIZES = {
    **dict.fromkeys("couple pair duo twins newlyweds lovers".split(), 2),
    **dict.fromkeys("trio triplets".split(), 3),
    **dict.fromkeys("quartet foursome quadruplets".split(), 4),
    "quintet": 5,
    "sextet": 6,
}
"""The nouns that count their people by themselves."""
COLLECTIVES = frozenset(GROUP_SIZES) | _words(
    "group team crowd family crew staff band class audience gang party squad troupe choir "
    "orchestra army mob panel committee jury congregation tribe cast personnel"
)

COUPLES = _words("couple couples newlyweds lovers spouses")
PARTNERS = _words("man woman male female guy girl boy husband wife bride groom")
PAIRS_OF_PARENTS = _words("parents grandparents")
FAMILIES = _words("family families relatives household")
SIBLINGS = _words("siblings brothers sisters")
TWINS = _words("twin twins triplets quadruplets")

GRANDPARENTS = _words(
    "grandparent grandmother grandfather grandma grandpa granny grandad granddad nana"
)
PARENTS = _words("parent mother father mom mum dad mommy mummy daddy mama papa aunt uncle")
OFFSPRING = _words("son daughter niece nephew brother sister sibling")
GRANDCHILDREN = _words("grandson granddaughter grandchild grandchildren grandkid")

BABIES = _words("baby babies newborn infant neonate")
CHILDREN = _words(
    "child children kid toddler preschooler kindergartner schoolboy schoolgirl schoolchild "
    "schoolchildren schoolkid pupil teen teenager teenage teenaged adolescent preteen tween"
)
GIRLS_AND_BOYS = _words("girl boy")
ADULTS = _words(
    "adult man men woman women lady ladies gentleman husband wife bride groom widow widower "
    "couple newlyweds elder pensioner retiree veteran doctor nurse surgeon midwife paramedic "
    "receptionist physiotherapist carer caregiver radiographer "
    "porter cleaner teacher professor lecturer lawyer judge engineer architect pilot driver "
    "officer soldier firefighter chef baker butcher barista bartender waiter waitress farmer "
    "worker builder plumber welder mechanic carpenter manager executive ceo banker accountant "
    "president senator programmer developer researcher astronaut colleague employee commuter"
)
ADULT_ENDINGS = ("ologist", "cist", "ician", "woman", "keeper", "smith", "therapist", "tist")

GENERAL = _words(
    "person people human individual subject character figure model protagonist portrait adult "
    "man woman men women male female lady guy gentleman girl boy beauty"
)
"""They say so little that a prompt often uses them again for somebody whom it has named."""

VAGUE = _words("people human individual subject character figure protagonist person")
"""The general nouns that say nothing at all of who it is."""

PLAINLY_GENDERED = _words("man men woman women girl girls boy boys lady")
FEMALE = _words(
    "female woman women lady girl girls mother mom mum grandmother grandma wife bride sister "
    "daughter aunt she her hers herself pregnant"
)
MALE = _words(
    "male man men guy gentleman boy boys father dad grandfather grandpa husband groom brother son "
    "uncle he his him himself beard bearded stubble moustache mustache goatee"
)

OTHERS = _words(
    "friend apprentice patient assistant resident witness guest graduate intern athlete scout "
    "audience coach cook vet captain clerk mayor priest monk nun son daughter grandchildren "
    "volunteer"
)
"""More everyday nouns that are nearly always people."""
GARMENTS = _words("joggers trainers boxers runners loafers slippers sneakers")
UNMARKED_PLURALS = GARMENTS | _words(
    "elves dwarves thieves wives midwives housewives humans gods marines"
)
"""As people they are several, which the lexicon does not say."""
TOOLS = _words("fan ruler planner digger cleaner organizer organiser")
MAKERS = _words(
    "photographer artist painter illustrator designer professional child amateur friend"
)
"""After 'photo by a' or 'drawn by a', they are not in the picture."""
ALSO_THINGS = TOOLS | _words(
    "runner host conductor operator trainer guard hero idol icon legend beauty human adult "
    "fairy queen king knight bishop pawn peer match double twin type case stud temple layer "
    "family team crew party couple duo trio pair police cast star tier favorite favourite"
)
"""The lexicon calls them people, but only the words around them can tell."""
SELDOM_PEOPLE = _words(
    "surrealist minimalist maximalist brutalist realist hyperrealist futurist closer longer sharper "
    "pitcher browser backer"
)
"""They name a style, a degree or a thing, unless somebody is said to be doing something."""
THINGS_NAMED_AFTER_PEOPLE = _words(
    "font fonts handwriting typeface center centre market knife manual handbook discount loan "
    "parking entrance lounge canteen rays"
)
"""The noun before one is nobody, as in 'visitor centre' or 'farmers market'."""


def is_among(noun: str, nouns: frozenset[str]) -> bool:
    """Whether the noun's last word, or its singular, is one of these."""
    last = noun.rpartition(" ")[2]
    return last in nouns or last.removesuffix("s") in nouns
