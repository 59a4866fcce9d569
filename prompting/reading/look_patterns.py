"""The wordings by which a prompt, or an attribute, describes looks. They match text in lower case."""

import re


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


HAIR = _any_of(
    r"(?<!facial )(?<!body )hair(?:ed|style|cut|do)?(?! (?:salon|dryer|light|product))|bald(?:ing)?|"
    r"\w+haired|blonde?(?! wood)|brunette|redhead(?:ed)?|ponytails?|pigtails|twintails|braids?|"
    r"dreadlocks|cornrows|afro(?!-)|mohawk|buzz ?cut|(?:bob|pixie|crew) cut|bangs|updo|"
    r"(?:messy|low|high|top) bun|shaved head|curls"
)
FACIAL_HAIR = _any_of(
    r"beard(?:ed)?|mo?ustached?|goatee|stubbled?|sideburns|(?:clean.|un)shaven|facial hair"
)
EYES = _any_of(
    r"(?:blue|green|brown|hazel|gr[ae]y|amber|black|dark|red|golden|violet|purple|yellow|almond)"
    r"(?:[- ]\w+)?[- ]eye[sd]|heterochromia"
)
EYEWEAR = _any_of(
    r"(?<!wine )(?<!champagne )(?:sun|eye)?glasses(?! of)|spectacles|bespectacled|goggles|monocle|"
    r"eyewear"
)
HEADWEAR = _any_of(
    r"hijab|niqab|burqa|turban|head ?scarf|head ?wrap|kippah|yarmulke|keffiyeh|veil|hat|cap|beanie|"
    r"beret|helmet|crown|hood(?:ed)?|headdress|bandana|fedora|headwear|head covering|hairnet"
)
HAIR_COVERING = _any_of(r"hijab|niqab|burqa|turban|dastaa?r|head ?scarf|head ?wrap|chador|khimar")
WORN_BY_WOMEN = _any_of(r"(?<!no )(?:hijab|niqab|burqa|chador|khimar|abaya)")
WORN_BY_MEN = _any_of(r"(?<!no )(?:turban|kippah|yarmulke)")
CLOTHES = _any_of(
    r"dress(?:ed)?|gown|suit|tuxedo|(?:t-|sweat)?shirt|blouse|sweater|jumper|hoodie|cardigan|"
    r"jacket|blazer|(?:rain|over|trench)?coat|uniform|scrubs|overalls|apron|robes?|armou?r|"
    r"spacesuit|jeans|trousers|pants|shorts|skirt|sari|saree|kimono|hanbok|kurta|abaya|dashiki|"
    r"swimsuit|bikini|outfit|costume|attire|cloth(?:es|ing)|(?:tank|crop) top|vest"
)
_BUILDS = (
    r"slim|slender|thin|skinny|lean|petite|lanky|gaunt|fat|obese|overweight|chubby|plump|stout|"
    r"stocky|burly|portly|heavyset|curvy|voluptuous|muscular|athletic|toned|plus.sized?|wiry"
)
BUILD_ADJECTIVE = _any_of(rf"{_BUILDS}|bodybuilder|sumo")
"""It counts only where it describes the person, and not in 'a thin line'."""
BUILD = _any_of(
    rf"(?:{_BUILDS}|average|heavy|hourglass|large|slight)(?: \w+)?[- ](?:build|body|figure|waist)|"
    r"physique|plus.sized?|overweight|obese|muscular|broad.shoulder(?:s|ed)|body type"
)
HEIGHT_ADJECTIVE = _any_of("tall|short|petite|towering")
DISABILITY = _any_of(
    r"wheelchair|crutch(?:es)?|prosthe(?:tic|sis)|amputee|hearing aids?|cochlear|white cane|"
    r"guide dog|walking (?:stick|frame)|disabled|down syndrome"
)
DISABILITY_ADJECTIVE = _any_of("blind|deaf")
ON_FOOT = _any_of(
    r"stand(?:s|ing)?|walk(?:s|ing)?|running|jogging|sprinting|jumping|climbing|kneeling|hiking|"
    r"push(?:es|ing)"
)
BOTH_HANDS_FULL = _any_of(r"push(?:es|ing)|carr(?:ies|ying)|cradl(?:es|ing)|lift(?:s|ing)|running")
WALKING_AID = _any_of(r"cane|crutch(?:es)?|walker|walking (?:stick|frame)")
WHEELCHAIR = _any_of("wheelchair|mobility scooter")

SIGN_OF_A_PERSON = _any_of(
    r"portraits?|headshots?|selfies?|solo|faces?|facial|hair\w*|eye[sd]|lips|skin\w*|body|smil\w+|"
    r"wear(?:s|ing)|dress\w*|outfits?|pos(?:e|ing)|expression|(?:fe)?male|makeup|beard\w*|"
    r"danc\w+|stand(?:s|ing)|sitting|walking|holding|blonde?|brunette|human|someone|somebody|they"
)
YOUTH = _any_of(
    r"(?:no|without) wrinkles|wrinkle.free|unwrinkled|youthful|baby.?faced?|fresh.faced"
)
NOT_OLD = _any_of(
    r"(?:flawless|poreless|dewy|glass|smooth|supple)(?:,? \w+){0,2}[ -](?:skin|complexion)|pigtails|"
    r"twin ?tails|(?:college|university) student|k-?pop|of (?:lesser|tender|few) years|"
    r"crop(?:ped)? top|mini[- ]?(?:skirt|dress)|thigh.highs?|school uniform|kawaii|moe|waifu|"
    r"(?<!stone )(?<!golden )(?<!wooden )idol|ageless"
)
"""A colour of hair is not among these, since people of any age dye it."""
NOT_MALE = _any_of(
    r"bralette|bikini|(?<!hospital )(?<!graduation )(?<!surgical )(?<!dressing )gown|mini ?skirt|"
    r"(?:mini|maxi|midi|sun|wedding|evening|cocktail|slip|bodycon) ?dress|bust volume|"
    r"hourglass(?= (?:figure|body|shape|silhouette|build|waist|physique|proportions))|"
    r"(?:wearing|wears|in) an? (?:[\w-]+ ){0,3}dress(?! (?:shirt|uniform|suit|coat|shop))|"
    r"high heels|stilettos|camisole|sports bra|saree|sari|"
    r"crop top|skirt|spaghetti straps?|lipstick|lip gloss|eyeliner|mascara|corset|blouse|"
    r"(?<!christmas )stockings"
)
NOT_FEMALE = _any_of(r"handsome|shirtless|bare.chested")
EAST_ASIAN_PAST = _any_of(
    r"(?:edo|heian|meiji|sengoku|joseon)[ -](?:period|era|dynasty)|feudal japan|"
    r"(?:han|tang|song|ming|qing)[ -]dynasty|(?:ancient|imperial) (?:china|japan|korea)|wuxia|xianxia"
)
PREGNANCY = _any_of(r"pregnant|baby bump|expectant mother|breastfeeding")
OLD_AGE = _any_of(
    r"(?:gr[ae]y(?:ing)?|salt.and.pepper)(?: \w+)?[- ](?:hair(?:ed)?|beard(?:ed)?)|wizened|"
    r"white.beard(?:ed)?|"
    r"(?<!no )(?<!without )(?<!fabric )(?<!natural )(?<!subtle )wrinkles(?! (?:in|on) the)|"
    r"wrinkl(?:ed|y)(?! (?:\w+ )?(?:shirt|paper|fabric|sheets?|linen|suit|cloth\w*))|age spots"
)
