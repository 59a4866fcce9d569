"""Patterns for a given name with a family name, each of which starts with a capital."""

_FAMOUS = (
    "Einstein|Napol[eé][oó]n|Messi|Ronaldo|Neymar|Trump|Biden|Obama|Putin|Macron|Merkel|Musk|Shakira"
    "|Batman|Superman|Spider-?man|Jes[uú]s"
    "|(?:persona|pessoa) famosa|personne célèbre|berühmten? Pers\\w+"
)
_NOT_A_GIVEN_NAME = (
    "(?!(?:Una?|Uma?|Une|El|L[ae]s?|Los|[OA]s?|En|Em|No|Na|Dans|Nano|Foto|Photo|Retrato|Portrait|Cre\\w+"
    "|Final"
    "|Cri\\w+|Ultra|Sant?a?|São|Saint|Buenos|Nueva|New|Nova|Ciudad|Rio)\\b)"
)
FAMOUS_NAME = rf"\b(?:{_FAMOUS})\b"
LATIN_NAME = rf"{FAMOUS_NAME}|(?-i:\b{_NOT_A_GIVEN_NAME}[A-ZÉ][a-zà-ÿ]+ [A-Z][a-zà-ÿ]+\b)"
CYRILLIC_NAME = (
    r"\b(?:Путин|Ленин|Сталин|Пушкин|Гагарин|Трамп|Эйнштейн|Наполеон)\w{0,2}\b"
    r"|(?-i:\b[А-Я][а-яё]+ [А-Я][а-яё]+\b)"
)
