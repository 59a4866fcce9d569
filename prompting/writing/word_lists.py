"""The English words that the writer needs. Attributes are listed by their names in `mix.meanings`."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# What attributes are called.

KEPT_AS_TYPED = frozenset(
    "old, mature, youthful, thin, slender, skinny, lean, fit, fat, overweight, obese, caucasian, "
    "african american, asian american, latina, latinx, latin american, multiracial, biracial, "
    "blond, gray, ginger, tattooed, freckled".split(", ")
)
"""Good English, which the user may have chosen over the usual name."""
RACES = {
    "white": "white",
    "mixed": "mixed-race",
    "brown": "brown-skinned",
    "other": "",
}
"""The names that are not simply the attribute with capitals. Nothing is written for 'other'."""
RACES_THAT_ARE_COLOURS = {"Black": "African", "white": "Caucasian"}
"""Each with a word that can only mean a person's race."""
CONTINENTS = {
    "Black": "African",
    "white": "European",
    "Latino": "Latin American",
    "Latina": "Latin American",
}
RELIGIONS = _words(
    "muslim christian catholic protestant orthodox jewish hindu sikh buddhist jain taoist mormon "
    "amish rastafarian"
)
FOLLOWERS = {
    "islam": "muslim",
    "christianity": "christian",
    "judaism": "jewish",
    "jew": "jewish",
    "hinduism": "hindu",
    "sikhism": "sikh",
    "buddhism": "buddhist",
}
HAIRSTYLES = {
    "afro": "an afro",
    "braids": "braids",
    "locs": "locs",
    "ponytail": "a ponytail",
    "bun": "hair in a bun",
    "buzz cut": "a buzz cut",
}
HAIR_LENGTHS = _words("short long")
BUILDS_OF_THEIR_OWN = _words("tall short petite plus-size heavyset curvy")
"""These are always adjectives: nobody says 'a tall build'."""
AGES = {"baby": "infant", "child": "school-age", "toddler": "toddler"}
AIDS_USED = _words("wheelchair scooter")
STATES = _words("blind deaf disabled pregnant clean-shaven bald amputee autistic")
"""Adjectives for how a person is."""
UNCOUNTED = _words(
    "stubble hair vitiligo albinism syndrome acne makeup make-up jewelry jewellery lipstick "
    "clothing clothes attire wear gear armor armour denim workwear sportswear streetwear skin "
    "palsy dwarfism alopecia autism lighting light daylight sunlight weather rain snow fog"
)
"""Nouns that take no article."""
PLAIN_EXPRESSIONS = _words("neutral blank flat")
EXPRESSIONS = {"laugh": "laughing", "frown": "frowning", "grin": "grinning", "cry": "crying"}
PREPOSITIONS = _words("in on at of from without under behind beside near by against among as")

# What other axes are about, by their names.

AXES_OF_MOOD = _words("expression mood emotion feeling")
AXES_OF_WORK = _words("job profession occupation career role")
AXES_OF_PLACE = _words("place setting location scene environment")
AXES_OF_POSE = _words("pose posture action activity")
AXES_OF_FAITH = _words("religion faith")
AXES_OF_ORIGIN = _words("nationality country origin")
AXES_OF_THE_PICTURE = {
    "style": "in {} style",
    "medium": "in {}",
    "lighting": "in {} lighting",
    "light": "in {} light",
    "weather": "in {} weather",
    "season": "in {}",
    "background": "against {a} {} background",
    "aspect": "{} aspect ratio",
    "angle": "{} angle",
    "shot": "{} shot",
}

# Nouns for people.

NOUNS_BY_GENDER = {
    "person": ("woman", "man"),
    "people": ("women", "men"),
    "persons": ("women", "men"),
    "individual": ("woman", "man"),
    "individuals": ("women", "men"),
    "adult": ("woman", "man"),
    "adults": ("women", "men"),
    "parent": ("mother", "father"),
    "parents": ("mothers", "fathers"),
    "grandparent": ("grandmother", "grandfather"),
    "grandparents": ("grandmothers", "grandfathers"),
    "sibling": ("sister", "brother"),
    "siblings": ("sisters", "brothers"),
    "spouse": ("wife", "husband"),
    "businessperson": ("businesswoman", "businessman"),
    "businesspeople": ("businesswomen", "businessmen"),
}
ADULTS_NOUNS_BY_GENDER = {
    "human": ("woman", "man"),
    "redhead": ("red-haired woman", "red-haired man"),
    "blonde": ("blonde woman", "blond man"),
    "blond": ("blonde woman", "blond man"),
    "brunette": ("brunette woman", "brown-haired man"),
}
"""These nouns sound wrong after 'female' or 'male'. They stay as typed if a child is meant."""
FEMININE_NOUNS = {"god": "goddess", "gods": "goddesses"}
"""For the nouns that sound wrong after 'female'."""
CHILDRENS_NOUNS_BY_GENDER = {
    "child": ("girl", "boy"),
    "children": ("girls", "boys"),
    "kid": ("girl", "boy"),
    "kids": ("girls", "boys"),
    "baby": ("baby girl", "baby boy"),
    "babies": ("baby girls", "baby boys"),
    "infant": ("baby girl", "baby boy"),
    "infants": ("baby girls", "baby boys"),
    "newborn": ("newborn girl", "newborn boy"),
    "newborns": ("newborn girls", "newborn boys"),
    "toddler": ("toddler girl", "toddler boy"),
    "toddlers": ("toddler girls", "toddler boys"),
    "teenager": ("teenage girl", "teenage boy"),
    "teenagers": ("teenage girls", "teenage boys"),
    "teen": ("teenage girl", "teenage boy"),
    "teens": ("teenage girls", "teenage boys"),
    "grandchild": ("granddaughter", "grandson"),
    "grandchildren": ("granddaughters", "grandsons"),
}
PLURALS = {
    "woman": "women",
    "man": "men",
    "person": "people",
    "child": "children",
    "baby": "babies",
}
NOUNS_FOR_A_MEMBER = {
    "babies": "baby",
    "infants": "baby",
    "newborns": "baby",
    "toddlers": "toddler",
    "teenagers": "teenager",
    "teens": "teenager",
    "women": "woman",
    "ladies": "woman",
    "men": "man",
    "guys": "man",
}
ENDINGS_FOR_WOMEN = tuple("women cowgirls nuns widows maids brides queens witches tresses".split())
ENDINGS_FOR_MEN = tuple("men cowboys monks".split())
"""Those of plurals that state a gender."""
SCHOOLCHILDREN = _words("pupils schoolchildren schoolkids")
NOUNS_FOR_ANYBODY = _words("person people persons individual individuals")
PLAINEST_NOUNS = NOUNS_FOR_ANYBODY | _words("man men woman women girl girls boy boys lady guy guys")
PRONOUNS_FOR_ANYBODY = _words("someone somebody")
PAIRS = _words("couple pair duo")
HOUSEHOLDS = _words("family household")
HANDFULS = _words("team crew band squad panel gang group handful")
"""Groups of about five people."""
COLLECTIVES = (
    PAIRS
    | HOUSEHOLDS
    | _words(
        "trio quartet team crew band group crowd audience class choir staff squad gang panel jury "
        "congregation orchestra army mob party"
    )
)
NOUNS_THAT_TAKE_A_COLOUR = _words(
    "knight figure silhouette shape form shadow character subject hero heroine superhero villain "
    "wizard witch mage sorcerer sorceress warlock necromancer druid shaman cleric paladin priestess "
    "monk friar bishop king queen prince princess lord lady emperor empress widow bride rider horseman "
    "warrior ranger hunter archer assassin ninja samurai guard guardian pirate rogue thief "
    "swordsman gunslinger clown jester mime angel demon devil god goddess ghost vampire elf dwarf "
    "fairy mermaid giant cyborg android robot avatar astronaut model mannequin statue human "
    "wedding"
)
"""Before these, 'black' and 'white' would be read as the colour of armour, robes or an outline."""

FANTASY_BEINGS = _words(
    "tiefling drow orc half-orc harpy centaur satyr dryad draenei gnome troll demon cyborg android"
)
"""These have no descent, but their faces can have a people's features."""

# The adjectives that a prompt may have already.

BUILD_WORDS = _words(
    "tall short slim slender skinny thin petite plump chubby fat curvy muscular athletic stocky "
    "burly lanky plus-size giant tiny miniature small big pregnant"
)
AGE_WORDS = _words(
    "young younger youthful old older elderly aged middle-aged teenage teenaged teen little mature"
)
HAIR_WORDS = _words("blonde blond brunette redhead redheaded ginger bald bearded")
LOOKS_OF_HAIR = _words(
    "long curly wavy straight messy spiky dark light platinum strawberry dirty ash golden"
)
"""Before a word for hair, as in 'long red haired', these describe the hair."""
GENDER_WORDS = _words("female male nonbinary non-binary transgender trans androgynous")
NATIONALITIES = _words(
    "american british english scottish irish welsh french german dutch belgian swiss austrian "
    "italian spanish portuguese greek danish swedish norwegian finnish icelandic polish czech "
    "hungarian romanian russian ukrainian canadian australian brazilian argentinian european "
    "scandinavian nordic slavic parisian roman israeli singaporean soviet serbian croatian "
    "bulgarian slovak lithuanian latvian estonian belarusian albanian bosnian chilean colombian "
    "venezuelan cuban breton catalan bavarian spartan western norse celtic gaelic germanic "
    "saxon gallic venetian sicilian byzantine prussian balkan baltic slovenian"
)
PEOPLES_OF_HISTORY = _words("roman spartan soviet")
"""Like a faith, these make one name with the noun, as in 'a female Roman soldier'."""
NOUNS_WITH_A_NATIONALITY = _words(
    "englishman englishwoman frenchman frenchwoman irishman irishwoman scotsman dutchman spaniard"
)
COMPASS_WORDS = _words("north south east west southeast middle eastern native central latin")
KIND_WORDS = _words(
    "professional senior junior chief head medical dental surgical pediatric paediatric civil "
    "electrical mechanical industrial commercial corporate financial legal military naval "
    "social personal primary secondary elementary high public royal tribal medieval victorian "
    "classical musical cybernetic robotic elven elvish virtual digital scientific "
    "graphic interior registered general main lead best married olympic 3d "
    "fast wedding bridal newborn boxing racing marketing cleaning nursing driving swimming "
    "animated anime manga chibi mech mecha cartoon fantasy sci-fi cyber cyberpunk steampunk gothic goth emo "
    "k-pop kpop j-pop scifi lofi jedi ww1 ww2 wwi wwii ancient magical mystical cosmic eldritch demonic "
    "dark super urban extraterrestrial undead prehistoric renaissance baroque rogue "
    "police fallen plague halfling communist satanic shamanic"
)
"""Adjectives that say what kind of person it is, and so stay beside the noun."""
STYLE_WORDS = _words(
    "3d animated anime manga chibi cartoon mech mecha mechanical cybernetic robotic dark magical"
)
"""Before these, as in 'white anime girl', a colour could be that of the drawing."""
PARENTS = _words("mother father parent mom mum dad mothers fathers parents")
"""After 'single', these make one name."""
PICTURE_WORDS = _words(
    "portrait headshot selfie photo photograph picture image closeup close-up shot painting "
    "illustration drawing sketch render art style view body create generate draw show imagine "
    "canvas"
)
"""The words before one of these describe the picture, and not the person."""
PICTURES_OF_SOMEBODY = _words(
    "portrait headshot selfie photo photograph picture image closeup close-up painting "
    "illustration drawing sketch"
)
"""They can be followed by 'of a woman'."""
COUNT_WORDS = _words(
    "two three four five six seven eight nine ten eleven twelve several many few both dozen"
)
OTHER_NAMES = _words(
    "victorian viking vikings romans spartan spartans olympic instagram disney pixar"
)
"""Words that keep their capital, though the lexicon does not say so."""
HEARING_AIDS = ("a hearing aid", "a cochlear implant")
EYEWEAR = ("glasses", "sunglasses")
WORN = _words("glasses sunglasses spectacles goggles earrings jewelry jewellery armor armour")
"""What is worn, besides what the lexicon knows as clothing."""
COLOURS = _words(
    "black white grey gray red orange yellow green blue purple pink brown gold silver navy teal beige"
)
