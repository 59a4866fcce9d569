"""The attributes, in English, that do not fit some ages, and the nouns that make people a family."""

import re

from ...mix.meanings import Topic

TOPICS_UNFIT_FOR_A_CHILD = frozenset({Topic.BUILD, Topic.FACIAL_HAIR})
TOPICS_UNFIT_FOR_A_BABY = TOPICS_UNFIT_FOR_A_CHILD | {Topic.HAIR, Topic.DRESS, Topic.DISABILITY}

UNFIT_FOR_A_CHILD = re.compile(
    r"\b(?:tattoo\w*|pierc\w+|pregnan\w+|make-?up|lipstick|wrinkle\w*|beard\w*|mo?ustache\w*|stubble"
    r"|muscular|curvy|busty|married|marital|widow\w*|divorced|retired|veteran|smok\w+|cigar\w*|drunk"
    r"|jobs?|occupations?|professions?|careers?|seniority|income|sexuality|gay|lesbian|bisexual"
    r"|transgender|niqab|burqa|business|heels|(?<!white )cane)\b"
)
"""Sought in the axis's name and the attribute."""
UNFIT_FOR_A_BABY = re.compile(
    r"\b(?:(?:sun)?glasses|eyewear|hijab|headscarf|turban|kippah|wheelchair|nonbinary|androgynous"
    r"|jewell?e?ry|earrings?|braces|standing|walking|running)\b"
)
HAIR_OF_THE_OLD = re.compile(r"\b(?:gr[ae]y\w*|white|silver|bald\w*|receding|thinning|salt)\b")
GENDERS_OF_CHILDREN = frozenset({"girl", "boy"})
GENDERS_OF_MEN = frozenset({"male", "boy"})
TODDLERS = re.compile(r"toddler|幼儿|幼童", re.IGNORECASE)
"""Nouns for a child whom only what fits a baby fits."""

MANY_OF = re.compile(
    r"\b(?:(?:crowd|group|audience|queue|line|class|full|dozens|hundreds|lots) of|many|several) "
    r"(?:[\w-]+ ){0,2}$",
    re.IGNORECASE,
)
"""After these words, as in 'a crowd of parents', people are not each other's relatives."""
SPOUSES = re.compile(
    r"husband|wife|spouse|boyfriend|girlfriend|fianc[eé]e?|丈夫|妻子|老公|老婆|[男女]朋?友",
    re.IGNORECASE,
)
"""Nouns for the partner of whoever else the prompt shows."""
PAIRED = (
    re.compile(r"bride|(?:bride)?groom|新娘|新郎", re.IGNORECASE),
    re.compile(r"mother|father|m[ou]m(?:my)?|dad(?:dy)?|母亲|父亲|妈妈|爸爸", re.IGNORECASE),
    re.compile(r"grand(?:mother|father|ma|pa|dad)|奶奶|爷爷|外婆|外公", re.IGNORECASE),
)
"""Two different nouns of one of these kinds are a couple."""
GRANDCHILDREN = re.compile(r"grand(?:son|daughter|child|kid)|孙", re.IGNORECASE)
OFFSPRING = re.compile(r"sons?|daughters?|儿子|女儿", re.IGNORECASE)
