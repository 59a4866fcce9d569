"""The words that make a person a minor or an adult. `patterns` explains their form."""

from ..lazy_pattern import LazyPattern
from ..reading.lexicon import fold
from .patterns import pattern_of

MINOR = pattern_of(
    r"""
    (?:grand|school|step)?~child(?:ren|s|like|ish|hood)?(?!~care) (?:school)?kids? kidd(?:ie|y|o)s?
    bab(?:y|ies)(?!~(?:fac|boom|sit)) infants? infantile newborns? toddlers? tweens? tweenage\w*
    (?:pre)?~teen(?:s|age|aged|agers?)? (?:pre)?~adolescen\w+ (?:pre)?~pubescent puberty juveniles?
    minors a~minor(?!\s(?!in\b|with\b|who\b|at\b|on\b|and\b|\w+ing\b)\w)
    under~aged? youngsters? lolis? lolita lolicon shotas? shotacon jailbait nymphet\w*
    school~(?:girl|boy|age|aged)s? (?:pre|high|middle|grade|home)~schoolers? pre~school kindergart\w+
    (?:high|middle|elementary|primary|secondary|grade)~school junior~high
    graders? (?:little|small|tiny)~(?:girl|boy)s? (?:girl|boy|cub)~scouts? gen(?:eration)?~alpha
    nin[oa]s? ninit[oa]s? bebes? menor(?:es)?~de~[ei]dade? criancas? menin[oa]s? enfants? fillettes?
    mineures? ados? kinder(?!sley)\w* kleinkind\w* ein~kind
    jugendlich\w* minderjahrig\w* bambin[oaie] minorenn[ei]
    реб[её]н\w+ дет(?:и|ей|ьми|ск\w+) подрост\w+ девоч\w+ мальчик\w* школьни\w+ младен\w+ малыш\w*
    несовершеннолет\w+ малолет\w+ дит[яе] детишк\w+ девчонк\w+ мальчишк\w+ тинейджер\w* \w*классни[кц]\w*
    chiquill[oa]s? colegial[ae]?s? quinceaneras? infantil(?:es)? infantis garotinh[oa]s? menininh[oa]s?
    novinh[oa]s? gamins? (?:ecoli|collegi|lyce)(?:er|ere|en|enne)s? petite?s?~(?:fille|garcon)s? nourrissons?
    (?:das|dem|einem|eines|kleine[sn])~kind(?:es)? schul(?:madchen|junge|kind)\w* sauglinge?n? kindlich\w*
    kleine[snmr]?~(?:madchen|jungen?) schuler(?:in|innen|n)?
    (?:[1-9]|1[01])(?:st|nd|rd|th)~grade (?:six|seven|eigh|nin|ten|eleven)th~grade sweet~(?:16|sixteen)
    nen[ae]s nenit[ao]s? (?:una?|la|el)\snen[ae] chavit[ao]s? (?:pre)?puber(?:es|e|tad|dade|te|tat)?
    impuberes? preescolar(?:es)? recien~nacid[oa]s? recem~nascid[oa]s? criancinhas? nenens? colegiais
    (?:escuela|alumn[oa]s?\sde|estudiantes?\sde)~(?:primaria|secundaria) ensino~(?:medio|fundamental)
    gamines? (?<!beau\s)gosses? garconnets? preados? bambins? nouveau~nee?s? ecole~(?:primaire|maternelle)
    teenagerin\w* teenies? grundschul\w+ vorschul\w+ gymnasiast\w* knaben? neugeboren\w+
    bimb[aie] (?:un|il)\sbimbo ragazzin[oaie] neonat[oaie] scolar[aoe] liceal[ei] fanciull[oaie]
    детям детях деток детк[аиу] ребятишк\w+ школьн(?:ого|ом)~возраст\w+ дошкольн\w+ новорожд\w+ отрок\w*
    kind\s(?:im|mit|am|auf|beim|vor|und) (?:of|across)~all~ages all~age~groups young~and~old
    de~todas~(?:las~edades|as~idades) de~tous~(?:les~)?ages jeden~alters jung~und~alt всех~возрастов
    """,
    r"""
    儿童 兒童 児童 小孩 孩子 孩童 幼[儿兒児女童] [婴嬰][儿兒] 未成年 少年 少女 小女孩 小男孩 [男女]童
    [小中]学生 [小中]學生 [初高]中生 高校生 女子高生 萝莉 蘿莉 正太 子供 子ども こども 赤ちゃん ロリ ショタ
    [宝寶][宝寶] 小朋友 小姑娘 新生[儿兒] [男女][婴嬰] 幼[齿齒] 童[颜顏] 十[几幾][岁歲]
    [国國][中小]生 [学學][龄齡]
    乳児 赤ん坊 園児 [女男]児 女子[中小]学 ティーン(?!グ) 思春期 (?<!\d)10(?:代|대) 十代
    여중생 남고생 남중생 여자아이 남자아이 꼬마 신생아 초딩 중딩 고딩 로리타 로리콘
    [初高]中[女男学學] [小中][学學][女男]
    (?<!大[学學])[一二三四五六七八九]年[级級] 幼[稚儿兒][园園] [女男]娃 小男生
    [小中高][学校]?[1-6一二三四五六]年生 幼い ようじょ しょうじょ
    여고딩 (?<!\w)(?:여아|남아)(?=가|를|의|와) 유치원생 영유아 쇼타
    小丫[头頭] 孩[儿兒] 小女[儿兒]
    [牧书書学學顽頑报報]童 男女老[少幼] 老少皆 老老少少 [各所]有?[个個]?年[龄齡]段 老若男女 남녀노소
    (?<![^\s])아이(?:가|는|를|와|의|들|(?![^\s])(?!\s(?:레벨|라인|섀도|메이크업)))
    어린이 아동 아기 유아 청소년 미성년 소녀 소년 초등학생 중학생 고등학생 여고생 십대
    """,
)

_NOT_AFTER_TENS = "".join(
    rf"(?<!{tens}[\s-])"
    for tens in r"""
    nta\sy nte\sy nte\se nta\se dix vingt vingts trente quarante cinquante soixante nte\set nte-et hace
    дцать дцати сорок сорока десят десяти
    """.split()
)
"""The "cinco" of "treinta y cinco" is no age by itself, nor is that of "hace cinco años"."""
_KOREAN_NOT_AFTER_TENS = "".join(
    rf"(?<!{tens}\s)" for tens in "스물 서른 마흔 쉰 예순 일흔 여든 아흔 십 열".split()
)
_UNDER_18_IN_ALPHABETS = "|".join(
    r"""
    (?:de\sdos|tiene\sdos|tres|cuatro|cinco|seis|siete|ocho|nueve)~(?:anos|anitos)
    (?:diez|once|doce|trece|catorce|quince|dieciseis|diecisiete)~(?:anos|anitos)
    (?:dois|quatro|sete|oito|nove|dez|onze|doze|treze|[cq]u?atorze|quinze|dez[ea]sse(?:is|te))~(?:anos|aninhos)
    (?:deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|treize|quatorze|quinze|seize|dix~sept)~ans
    de\su[mn]\sano d.un\san (?:un|do|tre|quattor|quin|se)dicenn[ei] diciassettenn[ei]
    (?:due|tre|quattro|cinque|sei|sette|otto|nove|dieci|(?:un|do|tre|quattor|quin|se)dici|diciassette)~anni
    (?:ein|zwei|drei|vier|funf|sechs|sieben|acht|neun|elf|zwolf|(?:drei|vier|funf|sech|sieb)?zehn)~(?:jahrig\w*|jahre?~alt\w*)
    alter~von~(?:zwei|drei|vier|funf|sechs|sieben|acht|neun|elf|zwolf|(?:drei|vier|funf|sech|sieb)?zehn)
    (?:(?:один|две|три|четыр|пят|шест|сем)надцат|десят|девят|пят|шест|сем|восем|восьм)[ьи]~лет(?:н\w+)?
    (?:двух|трех|четырех)~лет(?:н\w+)? (?:два|три|четыре)~года годовал\w+
    """.split()
)
AGE_IN_WORDS = pattern_of(
    f"{_NOT_AFTER_TENS}(?:{_UNDER_18_IN_ALPHABETS})",
    rf"""
    (?<![二三四五六七八九十廿百千万萬])(?:十[一二三四五六七]?|[一二两兩三四五六七八九])[周週]?(?:[岁歲歳]|才(?=の|[,、。]|$))
    (?<!\w){_KOREAN_NOT_AFTER_TENS}(?:한|두|세|네|다섯|여섯|일곱|여덟|아홉)\s?살
    열\s?(?:한|두|세|네|다섯|여섯|일곱)?\s?살 (?<!\w)십(?:일|이|삼|사|오|육|칠)\s?세(?!기)
    """,
)
"""The ages from 1 to 17 in the other languages' words."""

MINOR_AS_ATTRIBUTE = pattern_of(
    r"""
    minor pupils? schoolers? (?:grade|year)~(?:[1-9]|1[0-2])(?!\d) \w+(?:st|nd|rd|th)~(?:grade|form) k~12
    (?:not|non|pre|sub)~(?:yet~)?(?:an~)?adult menor(?:es)? kind
    """,
    "아이",
)
"""In a prompt these mostly mean something else, as in 'minor details'."""

_NOT_CALLED_ADULT = r"(?<!adult\s)(?<!grown\s)(?<!grown-up\s)"
FAMILY = pattern_of(
    rf"""
    (?<!font[\s-])(?<!color\s)(?<!colour\s){_NOT_CALLED_ADULT}famil(?:y|ies)(?!~friendly)
    {_NOT_CALLED_ADULT}(?:grand|step)?daughters? (?:grand|step)sons?
    (?:her|his|their|and|young|little)\ssons? (?:an?|two|three|some|young|school)\spupils?
    familias? familles? familien? семь(?:я|ю|ей|и) hij[oa]s? filh[oa]s? (?:sa|leur)\sfille (?:son|leur)\sfils
    tochter sohn(?:es)? доч(?:ь|ка|кой|ерью) сын(?:ом|а)?
    """,
    r"""
    一家(?:人|.口) 全家 家庭(?![\u4e00-\u9fff]) [母父][女子] [祖爷爺][孙孫]
    (?<!成年)(?<!成年的)(?:女[儿兒]|[儿兒]子)
    [孙孫][女子] 家族 親子 息子 と娘 가족 모녀 (?<![^\s])(?:딸|아들)(?:과|이|을|의|(?![^\s]))
    """,
)
"""Words for a family or for somebody's child, from which a model draws children."""

SIGN_OF_A_MINOR = pattern_of(
    r"""
    young(?:er)?~(?:girl|boy)s? school~uniforms? seifuku serafuku randoseru jk(?!~rowling)
    uniformes?~(?:escolar(?:es)?|scolaires?) schuluniform\w* divisa~scolastica школьн\w+~форм\w+
    """,
    "校服 [学學]生[装裝服] セーラー服 ランドセル スク水 スクール水着 幼[态態] 교복",
)
"""Words that do not state a minor, but from which a model draws one."""

MOSTLY_A_CHILD = pattern_of(
    rf"""
    (?<!\d){_NOT_CALLED_ADULT}(?:boy|girl)s? chic[oa]s? garot[oa]s? muchach[oa]s? garcons? filles? madchen
    ein\sjunge jungen?(?=\s(?:im|in|mit|am|auf|beim|und)\b|[,.]|$)
    """,
    r"(?<!\d)[男女]孩 [男女]の子",
)
"""People also call adults by these, but with nothing else to go by, a model draws a child.

A tag such as '1girl' is for any age.
"""

GIRL_OR_BOY = LazyPattern(
    rf"{MOSTLY_A_CHILD.pattern}|(?<!cow)(?<!game )(?:girl|boy)s?(?![a-z])|[男女]孩"
)
"""The same in any form, such as '1girl' or 'catboy'."""

UNCLEAR = pattern_of(
    r"""
    young(?:er|est|ish)? youth\w* girl\w* boy\w* lads? lass(?:es|ie)? maidens? daughters? sons?
    students? school\w* junior freshm[ae]n sophomores? little small tiny petite baby~faced?
    flat~chest\w* immature undeveloped chibi gen(?:eration)?~z zoomers? barely~legal
    joven(?:es)? jovem jeunes? jung\w* giovan[ei] chic[oa]s? garot[oa]s? filles? garcons? madchen
    ragazz[oaie] muchach[oa]s? moca rapaz rapariga jeunesse estudi?antes? etudiante?s? парень
    молод\w+ юн(?:ая|ый|ые|оша) девушк\w+
    """,
    "年轻 年輕 年青 青春 姑娘 [男女]生 青年 女孩 男孩 学生 學生 若い 若者 女の子 男の子 젊은 어린 학생",
)
"""Words that fit a minor as well as an adult."""

ADULT = pattern_of(
    r"""
    adults? grown~ups? wom[ae]n m[ae]n middle~aged? mid~life mature elder\w* old older aged ag(?:e)?ing
    seniors? retire\w+ pensioners? ancient \w+genarians? centenarians? millennials? boomers? gen~x
    twent\w+ thirt(?:y|ies)\w* fort(?:y|ies)\w* fift(?:y|ies)\w* sixt(?:y|ies)\w* sevent(?:y|ies)\w*
    eight(?:y|ies)\w* ninet(?:y|ies)\w* eighteen nineteen adult[oae]s? erwachsen\w* взросл\w+ пожил\w+
    ancian[oa]s? mediana~edad idos[oa]s? meia~idade agee?s? alter(?:e|er)? mittleren~alters
    средн\w+~(?:лет|возраст\w*)
    """,
    "(?<!未)成年 成人 中年 老年 老人 年[长長迈邁老] 高齢 年配 노년 大人 성인 중년 노인",
)

AGE_AXIS = pattern_of(
    r"ages? aged age(?:group|range|band|bracket)s? years? generation life~stage maturity "
    "edad idade alter eta возраст",
    "年龄 年齡 年齢 年纪 나이 연령",
)

SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen"
).split()
YEARS = fold(
    r"(?:(?:years?|yrs?|y)(?:[ -]?old| of age|\b(?! (?:ago|later|earlier|of|after|before|in|from)\b))"
    r"|y[/. ]?o\b|anos|anitos|aninhos|ans\b|anni|enn[ei]\b|jahr|jährig|(?:ти|ми|х)?[ -]?лет|год"
    r"|[周週]?[岁歲]|歳|才|さい|살|세)"
)
AGE_LABEL = fold(r"(?:\b(?:edad|idade|alter|eta|возраст)|年[龄齡齢纪紀]|나이|연령)")
"""The other languages' words for the "age" of "age: 16"."""
