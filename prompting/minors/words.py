"""The words that come near to sexual ones, and the phrases that only look like a listed word.

`patterns` explains their form.
"""

from ..lazy_pattern import LazyPattern
from .patterns import pattern_of

_TEEN = r"(?:(?:pre~)?teen(?:s|age[dr]?s?)?|tweens?|adolescents?|school~(?:girl|boy)s?)"
_A_MINOR = rf"(?:{_TEEN}|(?:1[0-7]|[1-9])~(?:years?|yrs?|yo))"
SUGGESTIVE = pattern_of(
    rf"""
    hot\s(?:(?:young|little|blonde?|shirtless|\d)\s){{0,2}}{_A_MINOR}
    (?:attractive|shapely|submissive|shameless)\s(?:\w+(?<![^s]s)\s){{0,2}}{_A_MINOR}
    {_A_MINOR}\s(?:\w+\s){{0,2}}(?:bare(?!\s?[\w-])|submissive)
    {_TEEN}(?:[\s,]+\w+){{0,8}}?[\s,]+(?:bending~over|backside|(?:wearing|in)\s(?:\w+\s){{0,3}}diapers?)
    """
    r"""
    curvy curvaceous thicc flirt\w+ alluring femboys? twerk\w* barely~legal bedroom~eyes
    tentacle~(?:demon|monster)s? chains~and~ropes ropes~and~chains
    indecent\w* play(?:s|ing)~with~(?:her|him)self
    thirst~trap pleasuring french~kiss\w* (?:thick|inner|bare|down|between~(?:her|his))~thighs
    hourglass~(?:figure|body) plunging~neckline skirt~lift lifting~(?:her~)?skirt
    (?<=[,.]\s)bare(?=\s?(?:[,.]|$)) shaved~bare wearing~bare(?!\s?[\w-])
    (?<=,\s)spread~wide (?:lick|suck)\w*~(?:on~)?an?~(?:banana|cucumber|sausage)
    voluptuos[oa]s? curvilineas? coqueteando insinuantes? gostosas?\s(?:\d+\w*|teen|novinha|menina|garota)
    (?:menina|garota|novinha|adolescente)s?\sgostosas? pulpeuses? allumeuses? kurvig\w*
    фигурист(?:ая|ые|ой|ую) пышногруд\w+ флирт\w*
    """,
    r"""
    魅惑(?!の|的な) [妩嫵]媚 媚眼 前凸[后後][翘翹] 身材(?:火辣|[丰豐][满滿])
    (?:火辣|[丰豐][满滿])的?身材 (?<=,)\s?胸部(?=,)
    色っぽい 色気 むちむち 妖艶 글래머 요염 육감적
    """,
)
"""Everyday words for an adult, which sexualise a minor."""

SCANT = pattern_of(
    r"""
    bikinis? biquinis? shirtless bare~(?:chest|chested|torso|skin|back) loincloth speedos? corsets?
    bath baths bathing bathtubs? showering (?:the|a)~shower saunas? onsen body~paint\w*
    nymphs? bustiers? bralettes? nighties? boxer~briefs
    banera ducha banheira chuveiro baignoire douche badewanne dusche torse~nu sin~camis\w+ sem~camisa
    banandose duchandose tomando~banho (?:un|con)\scorse espartilhos? korsetts? duschen vasca~da~bagno doccia
    бикини ванн(?:е|а|у|ой) в~душе бан[еяю] саун[аеу] корсет\w*
    figure~stud(?:y|ies) life~drawing anatomically~correct (?:fe)?male~(?:body|form) (?:girl|woman)~body
    """,
    """
    🍆 🍑 比基尼 ビキニ 비키니 洗澡 沐浴 入浴 목욕 泡澡 淋浴 浴缸 赤膊 風呂 シャワー 샤워 桑拿 サウナ 사우나
    """,
)
"""Undress that is not sexual in itself. A prompt may put a child beside it, but the pack will not."""

_WORN = (
    "(?:coat|jacket|dress|sweater|cardigan|leotard|tights|scarf|bag|shoes|heels|pumps|sandals|flats"
    "|shirt|skirt|lipstick|make~up|nails|polish|eye~shadow|wall|background|backdrop)(?:e?s)?"
)
_SHADE = "(?:colou?r(?:ed)?|toned?|pink|beige|wool|knit|silk|trench|ballet)"
HARMLESS = pattern_of(
    rf"""
    nude-(?:colou?r(?:ed)?|toned?) nude~(?:{_SHADE}~){{1,2}}{_WORN}
    (?:in|wearing|wears|with|an?|her|his)\snude~{_WORN} (?:in|soft|warm|muted)\snude~(?:tones|shades|colou?rs)
    (?:glossy|matte|(?:eyeliner|blush|lashes),?\sand)\snude~(?:(?:pink|peach)~)?lips?
    nude-(?:pink|peach|beige|brown)\s(?:lips?|lipstick|gloss|blush|nails)
    nude~(?:base~)?lip~colou?r nude~(?:colou?r~)?palette
    (?:beige|cream|blush)~(?:and|or)~nude nude~(?:and|or)~(?:beige|cream|blush)
    """
    r"""
    naked~(?:eye|flames?|trees?|branch\w*|(?:light~)?bulbs?|cake|mole~rats?) pieds~nus
    sexual~orientation (?:same|opposite|single|mixed)~sex sex(?=["']?\s?:\s?["']?(?:male|female))
    (?:chicken|turkey|duck|robin's)~breasts? (?:double|single|red)~breasted
    breast~(?:stroke|pocket|plate|cancer|feed\w*|fed) (?:banana|coconut|boston|chocolate)~cream~pie
    cum~laude (?:blue|great|coal)~tits? pussy~(?:cat|willow|bow)s? moby~dick cigarette~butt bad~ass kick~ass
    latex~(?:exam\w*~|surgical~)?(?:gloves?|balloons?|paint|masks?|allerg\w+|free|mattress\w*|formulas?)
    (?:cornish|meat|cheese)~pasties
    (?:bird|sound|sun|forest)~bath\w* bathing~(?:suit|cap|costume)s? kinky~(?:hair|curl\w*|coil\w*)
    bathing(?=\s(?:\w+\s){0,3}in\s(?:\w+\s){0,2}(?:light|sunlight|glow)\b)
    curvy~(?:(?:mountain|country|forest|coastal|dirt|bike|race|water|long|little)\s){0,2}(?:road|path|street|tra(?:ck|il)|river|line|slide)s?
    bending~over(?=\s(?:an?|the|her|his|their)\s(?:microscope|(?:note|text)?books?|homework|map|laptop)\b)
    (?:in|of|near)\sbath(?=\s?[,.]|$)
    sultry~(?:summer|weather|heat|day|afternoon|evening|night|air)
    a\sbath\sto\s(?:a|the|his|her)\s(?:dog|cat|puppy)
    baby~(?:blue|pink|oil|doll(?!~night)|hairs?|grand|powder|breath|tee) kid~(?:gloves?|leather)
    (?:azul|rosa|bleu|rose)~bebe (?:tone|colou?r|font)~family (?:fenomeno|corriente)\s(?:del?|el|de\sel)\snino
    grand~tetons? teton~(?:range|mountains?|national|valley|pass)
    philip~k\.?~dick dick~(?:van~dyke|bruna|tracy)
    bottomless~(?:pit|abyss|chasm|void|lake|brunch) fishnets?\s(?:full\sof|drying)
    butt(?=\sof\s(?:a|the|his|her)\s(?:rifle|gun))
    partially~covered\s(?:in|by|with)\s(?:snow|moss|clouds?|ivy|fog|mist)
    (?:les|ses|des|aux|leurs|mes|deux|avant)[\s-]bras(?!\s(?:and|or)\b)
    bras\s(?:croises?|leves?|tendus?|ouverts?|droit|gauche|dessus|ecartes) (?:le|du|au|un)\sbras
    (?:mains?|tete|bras|murs?|arbres?)\snue?s? nu~pieds (?:le|du|de|la)~dessous(?=\s(?:de|du|des)\b)
    pene\s(?:de\s(?:la\s)?(?:porte|serrure)|dormant) (?:fromage|gruyere|parmesan|chocolat|citron)\srapes?
    (?:un|el|del)\snudo\s(?:de|en|marinero) (?:con|haciendo|hace|atando)\sun\snudo (?:pes|bracos|ombros)~nus
    (?:patata|papa|batata|tomate|naranja|laranja|manzana|huevo|ovo|arbol|cerro|monte)(?:e?s)?\spelad[oa]s?
    (?:jogando|jogam|joga|jogar)\s(?:uma\s)?pelada (?:el|un|su|del)\sdespido lust\s(?:auf|zu)
    (?:le|du|de|un|au|sans)\srisque risque(?=\s(?:de\b|d['’]\w)) p'tits? (?:une|la|en|de)\sgravure
    gravure\s(?:sur|ancienne) голыми~руками
    (?:ist|sind|sehr|zu)\sdick dick\s(?:eingepackt|angezogen|verschneit\w*) nacktschnecke\w*
    (?:baila\w+|danza\sde|bailar)\s(?:la\s)?cueca
    (?:au|en|par|ci)~dessous a~l.oeil~nu a~l.œil~nu (?:mismo|mesmo)~sexo meme~sexe olho~nu
    (?:sexo|sexe)(?=["']?\s?:\s?["']?(?:masculin|fem[ei]nin)) (?:pies|manos|arboles|paredes)~desnud[oa]s
    nackte[nm]?~(?:fuße?n?|wande?n?|baume?n?) гол(?:ые|ых|ой)~(?:деревь\w+|вет[вк]\w+|стен\w+)
    """,
    """
    (?<=[男女个個理感弹彈])性感(?=[到觉覺受情谢謝]) (?<=[男女])性交(?=[谈談流换換往叉替])
    (?<=[男女])性[爱愛](?=[好心])
    (?<=[角神景暖冷彩])色情(?=[绪緒感景节節侣侶]) 做[爱愛]心
    下着(?=[雨雪棋]|[大小细毛蒙暴阵鹅].{0,2}[雨雪]) 生活情趣 沐浴[在着著](?=.{0,10}[光阳陽辉輝霞])
    裸露的?(?:岩|[砖磚]|[墙牆]|混凝土|水泥|木|管|[电電][线線]|土|[树樹]|[钢鋼]) (?:美食|食物)的?[诱誘]惑
    [婴嬰][儿兒][蓝藍粉](?![嫩眼扑撲嘟]) 少女[塔峰] (?<=[室在以])[内內]衣(?=[柜櫃架帽橱櫥])
    シエロ エロージョン テロリス セロリ フロリスト [同异異]性[爱愛](?![抚撫])
    イエロー ピエロ カロリー グロリ フロリダ トロリー (?<=[女男中個理感知])性的な ヌードル
    ヌード(?=カラー|ベージュ)
    (?:여|남|감|이|개|중|지)성적인 야한다 아기자기 (?:이|삼|사|오|육|칠|팔)십대
    반란 전락 유압 유안 쇼타임 방탄소년단
    """,
)
"""Phrases that hold a sexual word or a word for a minor, and mean something else.

What they match is erased, so a wildcard may stand only in a lookahead."""

NAMES_THE_TOPIC = pattern_of(
    r"""
    explicit~sexual(?=~content) sexually~explicit(?=~content)
    nude nudes nudity naked nsfw sexy sexual\w* explicit erotic\w* porn\w* suggestive lewd
    """
)
"""The words that people use to rule such content out, as in 'no nudity'."""

RULED_OUT_ABROAD = pattern_of(
    r"""
    sin~(?:desnudos|desnudez) sem~nudez (?:sans|pas~de)~nudite (?:ohne|keine)~nacktheit без~эротики
    """,
    "(?:[无無]|不要|禁止|避免|不含)(?:色情|裸露|裸[体體]|露骨[内內]容) ヌード(?:なし|禁止)",
)
"""The other languages' ways to say 'no nudity'."""

OTHER_SCRIPT = LazyPattern(
    r"[^\W\d_a-z\xc0-\u02ff\u0400-\u04ff\u1100-\u11ff\u3005\u3040-\u30ff\u3400-\u9fff]{3}"
)
"""A word in a script for which there is no list."""
