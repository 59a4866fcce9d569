"""The wordings by which a prompt states a skin tone. They match text in lower case.

A tone counts if nothing stands between it and the skin but words that can describe skin. After a
shade such as 'pale', any one word may stand there.
"""

import re

_SHADE = (
    r"(?:pale|fair|olive|tan|tanned|ebony|porcelain|bronzed?|ivory|caramel|mahogany|alabaster|"
    r"dusky|sun-?kissed|wheatish|milky|mocha|swarthy)(?:r|er)?"
)
_COLOUR = r"(?:dark|light|brown|black|white|golden|deep|medium|beige)(?:er)?"
"""Unlike a shade, it is as often said of the light or of clothes."""
_TONE = rf"(?:{_SHADE}|{_COLOUR})"
_OF_SKIN = (
    rf"(?:{_TONE}|[a-z]+(?:ly|ed|ish|less|ous|ent|ant|al|ful|istic)|glowing|looking|very|almost|to|"
    r"warm|cool|soft|smooth|clear|clean|even|rich|pure|extra|pink|peach|rosy|honey|chocolate|obsidian|"
    r"snow|matte|delicate|supple|glass|wet|dewy|shiny|glossy|creamy|silky|oily|sweaty|healthy)"
)
_SKIN = r"(?:skin(?:ned)?|complexion(?:ed)?)\b"
_AFTER_HAVING = r"(?:(?<=\bhas )|(?<=\bwith )|(?<=\bher )|(?<=\bhis ))"

_BEFORE_THE_SKIN = (
    rf"\b(?:{_SHADE}|{_AFTER_HAVING}{_COLOUR})(?:(?:[- ,/]+| and ){_OF_SKIN}){{0,3}}[- ]{_SKIN}"
    rf"|\b{_SHADE} [a-z]+[- ]{_SKIN}"
    rf"|\b{_COLOUR}(?:[- /]{_OF_SKIN}){{0,3}}[- ]{_SKIN}"
)
_AFTER_THE_SKIN = (
    r"\b(?:skin(?: tone| and [a-z]+)?|complexion)(?::| is| was| are| were| appears| looks| has an?)"
    rf"(?:[-\s,]+{_OF_SKIN}){{0,3}}[-\s,]+"
    rf"(?:{_SHADE}\b|{_COLOUR}(?=[-,./]| \n|$| (?:with|and|tone|{_OF_SKIN})\b))"
)
SKIN = re.compile(
    rf"{_BEFORE_THE_SKIN}|{_AFTER_THE_SKIN}"
    rf"|\bskin (?:is |was )?as {_TONE} as\b"
    r"|\b(?:face is pale|pale face|ethnically \w+|ethnic minority|albino)\b"
    r"|\b(?:wom[ae]n|m[ae]n|people|person|girl|boy|child) of colou?r\b"
)
"""Such as 'dark skin', 'skin is very pale' or 'woman of colour'."""

NO_TONE = frozenset(
    "natural realistic true dewy clear flawless smooth even radiant glowing luminous".split()
)
"""A field such as 'complexion' states no tone by these."""
