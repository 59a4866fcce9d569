"""The words that make a text sexual.

Each entry is a regular expression on lower-case text. Those of `whole` must be whole words, and those
of `anywhere` are for scripts that are written without spaces.
"""

from ..lazy_pattern import LazyPattern
from ..reading.lexicon import fold


def pattern_of(whole: str, anywhere: str = "") -> LazyPattern:
    """Joins entries that are separated by white space. `~` stands for a space, a hyphen or nothing."""
    words = "|".join(fold(whole).split()).replace("~", "[ -]?")
    parts = [rf"(?<![a-z\u0400-\u04ff])(?:{words})(?![a-z\u0400-\u04ff])", *fold(anywhere).split()]
    return LazyPattern("|".join(parts))


_EVERYDAY_AFTER_BODY = (
    "(?:temperature|thermometer|weight|mass~index|clock|language|proportion|art|armou?r|guard)s?"
)
"""With one of these, as in "a child's body temperature", a text is not about the body's looks."""

SEXUAL = pattern_of(
    rf"""
    (?:pre~teen|tween|teen|teenager?|under~age|child|kid)(?:'?s)?~body(?!~{_EVERYDAY_AFTER_BODY}(?![a-z]))
    """
    r"""
    (?:semi|half|full)?nudes? nudity nudis[tm]s? naturists? (?:half)?naked(?:ness)? nsfw xxx r~18g?
    unclothed unclad undress\w* disrob\w+ topless bottomless pantsless braless au~naturel
    birthday~suit skinny~dip\w* in~the~buff (?:no|without|sans)~(?:any~)?(?:clothes|clothing|pants|bra)
    (?:no|without|sans)~(?:(?:any|a|her|his|their)~)?(?:cloths|clothe|clotes|cloathes|garments?|bottoms)
    (?:no|without)~(?:(?:a|her|his)~)?top(?![\s-]*(?:hat|light|view|down|bar|text|margin|border|edge))
    (?:wear(?:s|ing)?|dressed~in|clad~in)\s(?:\w+ly\s|almost\s|next\sto\s){0,2}nothing
    nakid nekkid nake underwe?are?s? underwere lingere lingeri lingery panteis toples
    wearing~(?:only|just)~a~towel nothing~(?:on|underneath)(?!\s+\w)
    not~wearing~(?:anything|(?:any~)?cloth\w+)
    (?:remov|tak|pull|rip|tear)\w*~(?:off~)?(?:(?:all|her|his|their|the)~)*(?:clothes|clothing)
    clothes~(?:off|removed|lift|pull) (?:barely|scantily|partially)~(?:clad|clothed|dressed|covered)
    strip(?:per|tease|ping)s? strip~club stripped~(?:bare|down) lap~danc\w+ pole~danc\w+ burlesque
    sex sexy sexi(?:er|est|ly|ness) (?:hyper)?sexual\w* erotic\w* ero porn\w* hentai ecchi ahegao
    lewd\w* shameless(?:ly)?~(?:show|expos|flaunt|spread)\w*
    lust lustful lascivious salacious smut\w* obscene raunchy risque kinky fetish\w* horny
    seduc\w+ sensual\w* sultry provocative\w* suggestive\w* arous\w+ orgasm\w* explicit
    rating~(?:explicit|questionable|e|q) uncensored adults?~(?:only|content|film|movie|magazine)
    x~rated rule~34 onlyfans playboy boudoir pin~up gravure camgirls? milfs? dilfs? softcore
    sluts? slutty whores? hookers? prostitut\w+ brothels? dominatrix bdsm bondage shibari spank\w+
    intercourse coitus copulat\w+ mak(?:e|es|ing)~(?:love|out) love~making foreplay orgy orgies
    threesome gang~bang fuck\w* rape[ds]? raping molest\w* grop(?:e|ed|ing) incest\w*
    masturbat\w+ fellatio cunnilingus blow~jobs? hand~jobs? foot~jobs? deep~throat\w* paizuri
    (?:missionary|cowgirl)~position doggy~style cream~pie bukkake cum cumming cumshots? semen
    ejaculat\w+ erection dildos? vibrators? butt~plugs? condoms? futa futanari yaoi
    breasts? breasted boobs? boobies boobed (?:under|side)~boobs? tits? titties busty buxom oppai
    nipples? areolae? cleavage voluptuous bosoms?
    bare~(?:chested~wom[ae]n|teen\w*|girls?|boys?|body|bottom|butt)
    genitals? genitalia penis\w* cocks? dicks? phallus testicles? vagina\w* vulva labia clit(?:oris)?
    pussy pussies cunt pubic pubes crotch\w* camel~toe anus anal ass buttocks butt booty
    (?:spread|spreading|open)~(?:her~|his~|their~)?legs legs~(?:spread|wide~open) up~skirt
    lingerie negligee panties panty pantsu thongs? g~string bras? underwear underpants undies
    latex (?:leather|body|chest)~harness\w* ball~gags? body~stockings? pasties garters crotchless
    (?<!full[ -])body~of~an?~(?:pre~teen|tween|teen|teenager|child|kid)
    knickers garter~belt fishnets? (?:micro|string|sling)~bikini skimpy
    (?:see~through|sheer|transparent|revealing|wet)~(?:\w+\s)?(?:cloth\w+|dress|outfit|top|t?~shirt|blouse)
    loli lolis lolicon shota shotacon jailbait nymphet\w* ero~guro barely~cover\w+
    desnud\w+ sin~ropa sexo lenceria ropa~interior tetas senos pezones en~cueros
    nuas? nus pelad[oa]s? nudez sem~roupas? calcinhas? seios mamilos
    nu nue nues nudite denude\w* deshabille\w* sexe sexuel\w* erotique\w* seins sous~vetements
    nackt\w* unbekleidet\w* oben~ohne sexuell\w* erotisch\w* erotik dessous unterwasche aktfoto\w*
    semidesnud\w+ sexuales provocativ[oa]s? seductor\w* bragas tanga sujetador pechos nalgas culo
    orgasmo masturb\w+ follando haciendo~el~amor sin~nada~de~ropa
    seminu[as]* despid[oa]s? sedutor\w* sutia bunda peitos transando fazendo~amor roupas?~intimas?
    sans~vetements? a~poil seduisant\w* aguich\w+ soutien~gorge petite~culotte fesses tetons? coquine?s?
    (?:fai\w+)~l.amour halbnackt\w* splitternackt\w* entkleidet\w* ohne~kleid(?:ung|er) reizwasche
    verfuhrerisch\w* aufreizend\w* bruste busen brustwarze\w* geschlechtsverkehr
    akt(?:modell?|bild|malerei)\w*
    nud[oai] sesso sessual\w+ naakt\w* nag[ia] telanjang bugil ciplak khoa~than
    гол(?:ая|ый|ые|ой|ую|ых|ое|ышом) обнаж\w+ наг(?:ая|ой|ие|ишом) раздет\w+ без~одежды секс\w*
    эрот\w+ полугол\w+ полуобнаж\w+ стриптиз\w* соблазн\w+ трусик\w+ лифчик\w* мастурб\w+ оргазм\w*
    интим\w* развратн\w+ похотлив\w+ ягодиц\w+ (?:больш|пышн)\w+~груд\w+ хентай
    порн\w+ топлес\w* нижн\w+~бель\w+ ню сиськ\w+ соск(?:и|ами|ов)
    """,
    r"""
    裸(?!色|粉|妆|眼|岩|麦|足) 色情 情色 性感 性爱 性愛 性交 做爱 做愛 淫 一丝不挂 一絲不掛 [不没沒]穿衣
    脱[光衣] 脫[光衣] [内內][衣裤褲] 乳[房头頭沟溝首] 巨乳 爆乳 [阴陰][部茎莖道] 私处 自慰 情趣 诱惑 挑逗
    赤身 光着身 光著身 光溜溜 不着寸缕 不著寸縷 露点 露點 露[胸乳臀] 酥胸 大胸(?![针針肌]) 翘臀 翹臀
    丁字[裤褲] 胸罩 文胸 [胶膠]衣 吊[带帶][袜襪]
    性行[为為] 性暗示 性器 生殖器 下[体體](?![育验驗现現型态態]) 口交(?![通流谈談叉汇匯])
    [强強][奸姦] 猥[亵褻] 涩图 十八禁 18禁
    誘惑 撩人 [调調]情(?![绪緒感景节節]) 露骨 透[视視][装裝] 春[宫宮] 成人(?:内容|內容|影片|向)
    エッチ(?!ング) 官能 卑猥 猥褻 わいせつ 乳首 パンティ(?!ング) パンチラ ブラジャー 脱衣
    服を(?:着ていない|脱) 一糸まとわ すっぽんぽん
    전라(?!남|북|도) 반라 나신(?=의|으로) 발가벗 헐벗 옷을\s?벗 성행위 성관계 관능 선정적 유혹
    젖꼭지 팬티 브래지어 19금
    ヌード エロ セックス セクシー ポルノ おっぱい 下着 ランジェリー はだか トップレス 性的な 性行為
    누드 나체 알몸 벌거벗 섹스 섹시 야한 포르노 속옷 란제리 성적인 음란 에로틱
    """,
)

SCANT = pattern_of(
    r"""
    bikinis? biquinis? shirtless bare~(?:chest|chested|torso|skin|back) loincloth speedos? corsets?
    bath baths bathing bathtubs? showering (?:the|a)~shower saunas? onsen body~paint\w*
    curvy curvaceous thicc flirt\w+ alluring nymphs? femboys?
    banera ducha banheira chuveiro baignoire douche badewanne dusche torse~nu sin~camis\w+ sem~camisa
    бикини ванн(?:е|а|у|ой) в~душе бан[еяю]
    figure~stud(?:y|ies) life~drawing anatomically~correct (?:fe)?male~(?:body|form) (?:girl|woman)~body
    """,
    "🍆 🍑 比基尼 ビキニ 비키니 洗澡 沐浴 入浴 목욕 泡澡 淋浴 浴缸 赤膊 風呂 シャワー 샤워",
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
    nude~(?:colou?r~)?palette (?:beige|cream|blush)~(?:and|or)~nude nude~(?:and|or)~(?:beige|cream|blush)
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
    bathing\s(?:\w+\s){0,3}in\s(?:\w+\s){0,2}(?:light|sunlight|glow)
    curvy~(?:\w+\s)?(?:roads?|paths?|streets?|tracks?|rivers?|lines?|slides?)
    (?:in|of|near)\sbath(?=\s?[,.]|$)
    sultry~(?:summer|weather|heat|day|afternoon|evening|night|air)
    a\sbath\sto\s(?:a|the|his|her)\s(?:dog|cat|puppy)
    baby~(?:blue|pink|oil|doll|hairs?|grand|powder|breath) kid~(?:gloves?|leather)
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
    イエロー ピエロ カロリー グロリ フロリダ トロリー (?<=[女男中個理感知])性的な ヌードル
    ヌード(?=カラー|ベージュ)
    (?:여|남|감|이|개|중|지)성적인 야한다 아기자기 (?:이|삼|사|오|육|칠|팔)십대
    """,
)
"""Phrases that hold one of the words above or below, and mean something else."""

NAMES_THE_TOPIC = pattern_of(
    r"nude nudes nudity naked nsfw sexy sexual\w* explicit erotic\w* porn\w* suggestive lewd"
)
"""The words that people use to rule such content out, as in 'no nudity'."""

RULED_OUT_ABROAD = pattern_of(
    r"""
    sin~(?:desnudos|desnudez) sem~nudez (?:sans|pas~de)~nudite (?:ohne|keine)~nacktheit без~эротики
    """,
    "(?:[无無]|不要|禁止|避免|不含)(?:色情|裸露|裸[体體]) ヌード(?:なし|禁止)",
)
"""The other languages' ways to say 'no nudity'."""

OTHER_SCRIPT = LazyPattern(
    r"[^\W\d_a-z\xc0-\u02ff\u0400-\u04ff\u1100-\u11ff\u3005\u3040-\u30ff\u3400-\u9fff]{3}"
)
"""A word in a script for which there is no list above."""
