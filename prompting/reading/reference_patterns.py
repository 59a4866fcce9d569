"""The wordings by which a prompt points to a reference picture. They match text in lower case."""

from ..lazy_pattern import LazyPattern

_PICTURE = r"(?:images?|photos?|photographs?|pictures?|pics?|selfies?|portraits?|headshots?|img)"
_REFERENCE = r"ref[ae]?r[ae]na?ce"  # as people do type it
_SUPPLIED = rf"(?:upload(?:ed)?|uploded|attached|provided|supplied|{_REFERENCE}d?|ref|input|given|submitted)"
_PERSON = (
    r"(?:persons?|people|man|woman|girl|boy|guy|lady|child|baby|couple|characters?|subjects?|"
    r"model|individual|faces?)"
)
_FACE = (
    r"(?:faces?|facial (?:features?|structure|identity|characteristics|proportions)|"
    r"(?<!brand )(?<!visual )identity|likeness)"
)
_THING = (
    r"(?:products?|logos?|packag\w+|bottles?|items?|objects?|outfits?|cloth\w+|dress|garments?|"
    r"jacket|shirt|shoes|bag|style|palette|colou?rs|layout|composition|pose|background|room|"
    r"building|car|food|dish|cat|dog|pet|text|lighting|design|furniture|sofa|map|landscape|"
    r"aesthetic|mood|costume)"
)

PICTURE = LazyPattern(
    rf"\b(?:{_SUPPLIED}[ -](?:[\w']+ |(?:mobile|cell) phone )?{_PICTURE}"
    rf"|(?:source|original|base|my|user's|first|second) {_PICTURE}(?! (?:shows|is of|of a))"
    rf"|{_PICTURE} (?:that )?(?:i |you |is |as )?(?:have |just )?{_SUPPLIED}"
    r"|(?<!generate )(?<!gpt )(?<!k\. )"
    r"(?:image|photo|picture|img|fig(?:ure|\.)?|reference) ?#?(?:[1-9]|one|two)"
    r"(?![\w:/%]|[. ]\d|\"\s*:| ?[x\u00d7-])"
    rf"|(?:(?<=in )|(?<=from ))this {_PICTURE}"
    rf"|(?:turn|transform|convert|restore|edit|colou?ri[sz]e|enhance|redraw|use|using|based on) "
    rf"(?:this|the|these) (?:\w+ )?{_PICTURE}|take this {_PICTURE}|image from subject"
    rf"|(?:the|my|as|in|from|match(?:es)?) {_REFERENCE}(?! (?:sheet|to|book))"
    rf"|(?:given|provided|attached|upload(?:ed)?) (?:{_REFERENCE}|ref|celebrity)"
    r"|(?:elements|everything(?: else)?) in the (?:image|photo) (?:exactly )?(?:as|the same|unchanged)"
    r"|(?:the|my) attachment|(?:image|img) ?\d\.(?:png|jpe?g)"
    rf"|user(?:-provided)? (?:face|{_PICTURE})|(?:uploaded|attached) (?:file|icon|avatar)s?"
    rf"|(?:uploaded|attached) (?:\w+ ){{2}}{_PICTURE}|{_PICTURE} (?:that )?i(?: will|'ll| am going to) \w+"
    rf"|(?:attach|upload) (?:an?|the|your|my) (?:\w+ )?(?:{_PICTURE}|icon|avatar)"
    rf"|use (?:\w+ )?{_PICTURE} (?:for|as) (?:a )?reference|reference fig[a-z]* ?\d"
    r"|(?<=based on )a (?:single )?photo(?! of)|your (?:image|photo)s?|from the previous (?:image|photo)s?"
    r"|this (?:photo|selfie)(?! (?:is|shows|captures|depicts|features|of|has|should))"
    r")\b"
)
"""A picture that the user supplies, whatever it is of."""

GIVEN_PERSON = LazyPattern(
    rf"\b(?:(?:{_SUPPLIED}|specified) (?:\w+ )?{_PERSON}"
    rf"|(?:turn|transform|convert|make|put|place|dress|give|of|show|have|let) (?:this|these) {_PERSON}"
    rf"|{_PERSON} from (?:a|this|my) (?:{_PICTURE}|icon|avatar)"
    rf"|these (?:two|three|four|\d+) {_PERSON}|(?:about|for|with) this person|the person (?:shown|pictured)"
    rf"|(?:turn|transform|convert|change|replace|remove) (?:the|any) {_PERSON}"
    rf"|(?:keep|maintain|preserve|retain|reproduce) the (?:original {_PERSON}|character's)"
    r"|(?:keep|maintain|preserve) the (?:\w+, ){0,3}person(?=[,.])"
    rf"|^(?:make|have|give|dress|put|let) the {_PERSON}"
    r"|(?:photo(?:graph)?|picture|portrait|image|selfie|shot|version|close-up) of "
    r"(?:(?:an? \w+ )?me|myself|us|you with)"
    r"|(?:turn|transform|make|put|draw|show|imagine) me (?:in|into|as|on|look|like)"
    r"|^me (?:and|as|in|with|at|on|\w+ing)"
    r"|(?:featuring|showing|depicting|starring) (?:me|myself|the user(?= as| in))"
    r"|(?:draw|paint|render|depict|portray|dress|place|reimagine) (?:me|myself)(?! (?:an?|some|the)\b)"
    r"|100+% (?:the )?same person|my (?:likeness|facial features|appearance)"
    rf"|{_FACE}(?:[\w ]{{0,20}}|\W{{1,24}}){_REFERENCE}d?(?! (?:sheet|to|book))|{_PERSON} provided"
    r"|my (?:own |real |exact )?face)\b"
)
"""A person whom only a supplied picture can show."""

KEPT_FACE = LazyPattern(
    r"\b(?:(?:preserv|keep|maintain|retain|replicat|lock)\w*"
    r"|(?:not|n't|never|without) (?:chang|alter|modif|edit)\w*)"
    rf"(?:[\s,:]+(?:the|my|his|her|their|all|of|100%|exact\w*|same|original|real|(?<=real )and|\w+'s)){{0,5}}"
    rf"[\s:]+{_FACE}\b(?! (?:in|hidden|visible|clear\w*|lit|luminous)\b)"
    r"(?![a-z, ]{0,40}(?:in (?:\w+ )?focus|sharp)\b)"
    r"|\buse (?:the )?(?:exact|100%) face\b"
    r"|\b(?:exact(?:ly)?(?: the)? same|100% same|original|unchanged|unaltered|identical) (?:face|facial)\b"
    r"|\b(?:face|facial|identity)[ -](?:lock\w*|match|preserv\w+|reference|swap\b|unchanged)"
    r"|\b(?:face|features|identity) (?:\w+ ){0,3}(?:unchanged|unaltered|exactly the same)|\bface 100%"
    rf"|\b{_FACE} (?:(?:must|should|has to|have to|needs? to) (?:\w+ )?(?:stay|remain|be|look)"
    r"|stays?|remains?)"
    r" (?:\w+ |100% )?(?:the same|same|identical|untouched|intact|preserved|recogni[sz]able)\b"
    rf"|\b{_FACE} (?:must|should)(?: not|n't| never) (?:be )?(?:chang|alter)\w+"
    r"|\b(?:faces?|features) without (?:any )?(?:chang|alter)\w+|\bfacial \w+ lock\b"
    r"|\bpreserv\w+ (?:\w+ ){0,3}likeness"
    r"|\bsame face as\b"
    r"|\b(?:only )?change (?:only )?(?:the|his|her|their) (?:hair|cloth|outfit)"
    r"|\b(?:preserve original|reference match|same as reference)\b|\bwith an unchanged\b"
)
"""An order to keep a face, which only a supplied picture can give."""

SAME_FACE = LazyPattern(r"\bsame (?:identity|face(?=[),]))")
SEVERAL_VIEWS = LazyPattern(
    r"\b(?:collage|grid|carousel|triptych|panels|frames|(?:every|each) (?:panel|frame))\b"
)
"""In a prompt with several views, 'the same woman' or 'the same face' only ties them together."""

FIRST_PERSON = LazyPattern(
    r"\b(?P<same>(?:same|(?<=[a-z] )this) (?:(?:male|female|young|old|beautiful|handsome) ){0,2})?"
    rf"(?!model){_PERSON}\b"
)
"""If a prompt's very first person is 'the same woman' or 'this woman', she is in a picture."""

EDIT = LazyPattern(
    r"\W*(?:please )?(?:add|annotate|apply|blur|change|colou?ri[sz]e|convert|edit|extract|focus on|"
    r"give|keep|make the|modify|move|place|put|redo|redraw|relight|remove|replace|restore|retouch|"
    r"rotate|swap|transform|turn|upscale|zoom)\b(?![ -](?:of|in)\b)"
)
"""At the start of a prompt, an order that needs a picture to work on."""

LINK_TO_A_PICTURE = LazyPattern(
    r"[ (\[]+(?:(?:shown|seen|pictured|as|taken) )?(?:in|from|of|on) <*(?:(?:the|my) )??"
    r"(?=\w)(?!the (?!image|photo|picture|reference|attachment))"
)
"""What stands between a noun and its picture, as in 'the man from the uploaded photo'."""

THE_PICTURE = LazyPattern(rf"the {_PICTURE}\b(?!'s| (?:of|studio|frame|booth|gallery))")
"""It is a supplied one only straight after a person, as in 'the man in the photo'."""

ABOUT_A_FACE = LazyPattern(rf"\b{_FACE}\b")
THING = LazyPattern(rf"\b{_THING}\b")
THING_BEFORE = LazyPattern(
    rf"\b{_THING}(?: (?:is|are|shown|seen|exactly|as|taken|same|identical|similar))*"
    r" \(?(?:as|to|in|from|of|on|like|match(?:es|ing)|(?:should )?follows?)(?: the| my)? $"
)
THING_AFTER = LazyPattern(rf" (?:only )?(?:(?:of|as|for) (?:an? |the |my )?(?:\w+ )?)?{_THING}\b")
