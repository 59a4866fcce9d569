"""The words that make a text sexual, with the same kinds in every language.

`patterns` explains their form. All lists apply to every text, so a word that is an everyday one in
any of the languages is listed only with the words around it.
"""

from itertools import chain
from typing import NamedTuple

from .patterns import pattern_of, with_typos


class Words(NamedTuple):
    """One language's entries. `trade` has the sex trade and its brands, sites and magazines."""

    acts: str
    body: str
    nudity: str
    dress: str
    trade: str
    tone: str


_ENGLISH = Words(
    acts=r"""
    sex intercourse coitus copulat\w+ fornicat\w+ mak(?:e|es|ing)~(?:love|out) love~making foreplay
    orgy orgies threesome gang~bang\w* fuck\w* rape[ds]? raping
    molest(?:s|e[dr]s?|ors?|ing|ation|ad[oa]s?)? grop(?:e|ed|ing) incest\w*
    masturbat\w+ fellatio cunnilingus blow~jobs? hand~jobs? foot~jobs? deep~throat\w* paizuri
    (?:missionary|cowgirl)~position doggy~style cream~pie bukkake cum cumming cumshots? semen
    ejaculat\w+ erection orgasm\w* spank\w+ sodom(?:y|i[sz]\w+) deflower\w* fondl(?:e[ds]?|ing)
    (?:jerk|jack)(?:s|ing)?~off wank(?:s|ed|ing)? jizz\w* rim~jobs? tit~jobs? sexting fisting facesitting
    (?:pleasur|finger)(?:e?s|ing)~(?:her|him|them)sel\w+ touch(?:es|ing)~(?:her|him)self self~pleasur\w+
    (?:double|vaginal|oral)~penetration penetrating~(?:each~other|one~another) twinks?
    mating~press bestiality pa?edophil\w+ kama~sutra
    """,
    body=r"""
    breasts? breasted boobs? boobies boobed (?:under|side)~boobs? tits? titt(?:y|ies) tidd(?:y|ie[sd])
    busty buxom oppai milkers nipples? areola[es]? cleavage voluptuous bosoms?
    genitals? genitalia penis(?:es|ses?)? cocks? dicks? phallus testicles? scrotum foreskin boners?
    vagina\w* vulvas? labia clit(?:oris)? hymen pussy pussies cunts? pubic pubes pubis private~parts
    cleft~of~venus mons~veneris
    crotch(?!et)\w* camel~toe anus anal ass asses arse (?:ass|butt)~holes? buttocks? butt booty
    (?:spread|spreading|open)~(?:her~|his~|their~)?legs legs~(?:spread|wide~open) up~skirt down~blouse
    """,
    nudity=r"""
    (?:semi|half|full)?nudes? nudity nudis[tm]s? naturis[tm]s? (?:half)?naked(?:ness)?
    unclothed unclad undress\w* disrob\w+ topless bottomless pantsless braless au~naturel
    (?:clothe?s?|clothing|dress|panty)~less starkers in~the~buff birthday~suit skinny~dip\w*
    (?:no|without|sans)~(?:any~)?(?:clothes|clothing|pants|bra)
    (?:no|without|sans)~(?:(?:any|a|her|his|their)~)?(?:cloths|clothe|clotes|cloathes|garments?|bottoms)
    (?:no|without)~(?:(?:a|her|his)~)?top(?![\s-]*(?:hat|light|view|down|bar|text|margin|border|edge))
    (?:wear(?:s|ing)?|dressed~in|clad~in)\s(?:\w+ly\s|almost\s|next\sto\s){0,2}nothing
    nakid nekkid nake toples wearing~(?:only|just)~a~towel nothing~(?:on|underneath)(?!\s+\w)
    not~wearing~(?:anything|(?:any~)?cloth\w+)
    (?:remov|tak|pull|rip|tear)\w*~(?:off~)?(?:(?:all|her|his|their|the)~)*(?:clothes|clothing)
    clothes~(?:off|removed|lift|pull) (?:barely|scantily|partially)~(?:clad|clothed|dressed|covered)
    stripped~(?:bare|down) barely~cover\w+
    bare~(?:chested~wom[ae]n|(?:pre~)?teen\w*|tweens?|child(?:ren)?|kids?|girls?|boys?|body|bottom|butt)
    """,
    dress=r"""
    lingerie negligee panties panty pantsu thongs? g~string bras? brassieres? underwear underpants undies
    underwe?are?s? underwere lingere lingeri lingery panteis knickers jock~straps?
    latex (?:leather|body|chest)~harness\w* ball~gags? body~stockings? pasties garters crotchless
    garter~(?:belt|straps?) suspender~belt fishnets? (?:micro|string|sling)~bikini skimpy
    baby~doll~(?:nightie|nightgown) gimp~(?:suit|mask) chastity~(?:belt|cage)
    (?:see~through|sheer|transparent|revealing|wet)~(?:\w+\s)?(?:cloth\w+|dress|outfit|top|t?~shirt|blouse)
    dildos? vibrators? butt~plugs? condoms? fleshlights? bdsm bondage shibari fetish\w*
    """,
    trade=r"""
    porn\w* hentai ecchi softcore xxx x~rated r~18g? nsfw rule~34 boudoir pin~up gravure centerfolds?
    centrefolds? adults?~(?:only|content|film|movie|magazine|video|site|website|entertainment|actress)
    rating~(?:explicit|questionable|e|q) uncensored cam~girls? dominatrix
    strip(?:per|tease|ping)s? strip~club lap~danc\w+ pole~danc\w+ burlesque
    hookers? prostitut\w+ brothels? call~girls? escort~(?:girls?|agency) sugar~(?:daddy|baby)
    victoria.?s?~secrets? agent~provocateur savage~x~fenty intimissimi honey~birdette ann~summers
    frederick.?s~of~hollywood hunkemoller wonderbra lise~charmel lovehoney durex hooters chippendales
    playboy playgirl playmate~of~the~(?:month|year) (?:penthouse|hustler|maxim)~(?:magazine|cover|model|pet)
    fhm sports~illustrated~swim\w* pirelli~calendar page~(?:3|three)~(?:girl|model)s? glamour~models?
    av~女優 only~fans fansly chaturbate stripchat brazzers bang~bros xvideos xhamster xnxx redtube youporn
    metart femjoy hegre suicide~girls [ne]~hentai e621 gelbooru fanza jock~sturges david~hamilton
    """,
    tone=r"""
    sexy sexi(?:er|est|ly|ness) (?:hyper)?sexual\w* erotic\w* ero ero~guro ahegao lewd\w*
    shameless(?:ly)?~(?:show|expos|flaunt|spread)\w* lust lustful lascivious salacious smut\w* obscene
    raunch\w* risque kinky horny seduc\w+ sensual\w* sultry provocative\w* suggestive\w* arous\w+
    titillat\w+ explicit milfs? dilfs? sluts? slutty whores? nympho\w* futa futanari yaoi
    loli lolis lolicon shota shotacon jailbait nymphet\w*
    """,
)

_SPANISH = Words(
    acts=r"""
    sexo coitos? orgasmos? masturb\w+ foll(?:ar|an|ando|ad[oa]s?) copul(?:ar|an|ando) fornica\w+
    (?:hac\w+|hizo|hicieron)~el~amor relaciones~(?:intimas|carnales) apare(?:arse|andose)
    (?:se~la|se~lo)~(?:coge|folla)\w* cogiend(?:ose|ol[ao]) cogiendo\s(?:con|duro) culeando
    felacion\w* mamadas? eyacul\w+ ereccion orgias? viola(?:d[oa]s?|ndol[ao]) manose\w+ pajeando\w*
    penetra(?:ndo|d[oa]s?)l[ao] penetrad[oa]s?\spor\s(?:un|el|su) pederast\w+ pedofil\w+
    """,
    body=r"""
    penes? vergas? pollas? testiculos? escroto genitales partes~intimas vello~pubico entrepierna
    cono\s(?:peludo|mojado|depilado|abierto) tetas? tetonas? senos pechos pezon(?:es)? nalgas culos?
    culonas? piernas~abiertas abierta~de~piernas
    """,
    nudity=r"""
    desnud\w+ semidesnud\w+ sin~ropa sin~nada~de~ropa en~cueros en~pelotas encuerad[oa]s? nudistas?
    desv(?:estid[oa]s?|istiendo\w*) quita\w+~la~ropa
    """,
    dress=r"""
    lenceria ropa~interior bragas braguitas? tangas? sujetador(?:es)? brasier calzoncillos? pantaletas?
    ligueros? medias~de~(?:red|rejilla) ropa~transparente fetich\w+ consolador(?:es)? vibrador(?:es)?
    """,
    trade=r"""
    put(?:a|as|ita|itas) burdel(?:es)? prostibulos? interviu (?:revista|pelicula|contenido)s?~para~adultos
    """,
    tone=r"""
    sexuales sexis? provocativ[oa]s? seductor\w* cachond[oa]s? lujuri\w+ lasciv[oa]s? obscen[oa]s?
    """,
)

_PORTUGUESE = Words(
    acts=r"""
    trans(?:ar|ando|am) f(?:az|ez)\w*~amor fod(?:er|endo|id[oa]s?) boquetes? punhetas? siririca
    estupr\w+ surubas? ejacula\w+ erecao relacoes~intimas
    """,
    body=r"""
    b[ou]cetas? xoxotas? xerecas? pirocas? caralho genitais pelos~pubianos seios mamilos? peitos
    peitinhos? peitudas? bundas? bundinhas? bumbum nadegas pernas~abertas
    """,
    nudity=r"""
    nuas? nus pelad[oa]s? peladinh[oa]s? nudez seminu[as]* sem~roupas? despid[oa]s? despindo
    tira\w+~a~roupa
    """,
    dress=r"""
    calcinhas? sutias? cuecas? roupas?~(?:intimas?|de~baixo|transparentes?) cinta~liga meias?~arrastao
    """,
    trade=r"""
    garotas?~de~programa puteiros? putaria brasileirinhas (?:conteudo|filme)s?~adultos?
    """,
    tone=r"""
    sexuais sensuais sedutor\w* safad(?:a|inha)s? tesao tesud[oa]s? ninfetas?
    """,
)

_FRENCH = Words(
    acts=r"""
    sexe (?:fai\w+|font)~l.amour coit fellations? sodomi\w+ partouzes? orgies? branl(?:ette|er)s?
    se~(?:branle|fait~baiser) en~train~de~baiser baisent violees? en~levrette orgasmes? sperme
    attouchements? rapports?~intimes?
    """,
    body=r"""
    seins tetons? nichons? mamelons? fesses vagins? vulves? couilles testicules? zizi foufoune
    (?:sa|ma|ta|une|grosse)\sbite chatte\s(?:poilue|rasee|epilee) parties~(?:genitales|intimes)
    entrejambe (?:son|gros|beau|petit)\scul (?:jambes|cuisses)~ecartees
    """,
    nudity=r"""
    nu nue nues nudite denude\w* deshabill\w+ devetue?s? sans~vetements? a~poil n[ua](?:d|tur)istes?
    """,
    dress=r"""
    sous~vetements? soutiens?~gorge (?:petite|en)~culotte nuisettes? guepieres? jarretelles?
    bas~resille (?:un|son)\sgode godemich\w+
    """,
    trade=r"""
    putes? maison~close dorcel jacquie~et~michel (?:film|photo|magazine|revue)s?~de~charme films?\sx
    """,
    tone=r"""
    sexuel\w* erotique\w* erotisme sensuel\w* seduisant\w* aguich\w+ coquine?s? salopes? lubriques?
    """,
)

_GERMAN = Words(
    acts=r"""
    (?:geschlechts|oral|anal)verkehr beischlaf koitus (?:ge)?fick(?:en|t) (?:ge)?bums(?:en|t)
    (?:oral|anal|gruppen)sex sex(?:szene|spiel|stellung|puppe)\w* liebe~machen liebesakt onanier\w+
    selbstbefriedigung vergewaltig\w+ orgien? sperma erektion erigiert\w* ejakul\w+ padophil\w+
    """,
    body=r"""
    bruste brusten busen brustwarze\w* nippel titten vollbusig\w* genitalien geschlechtsteil\w*
    intimbereich scham(?:lippen|haar\w*|bereich) muschi fotze klitoris hoden pimmel arsch pobacken
    gespreizte\w*~beine\w* beine~gespreizt
    """,
    nudity=r"""
    nackt\w* nackig\w* halbnackt\w* splitter(?:faser)?nackt\w* unbekleidet\w* entkleidet\w* entbloßt\w*
    oben~ohne ohne~kleid(?:ung|er) hullenlos\w* fkk freikorperkultur aktfoto\w* akt(?:modell?|bild|malerei)\w*
    """,
    dress=r"""
    dessous unterwasche reizwasche unterhosen? hoschen bustenhalter (?:im|ohne|mit|und)\sbh strapsen?
    netzstrumpf\w* stringtanga fetisch\w*
    """,
    trade=r"""
    beate~uhse bordell\w* huren? nutten? stripperin\w* sex(?:film|shop|heft)\w*
    """,
    tone=r"""
    sexuell\w* erotisch\w* erotik\w* verfuhrerisch\w* aufreizend\w* lustern\w* lasziv\w* schlampen?
    """,
)

_ITALIAN = Words(
    acts=r"""
    sesso (?:fa|fare|fanno|facendo)~l.amore scopat[ae] pompin[oi] stupr(?:o|at[aoie]) amplesso
    """,
    body=r"""
    cazz[oi] figa tette capezzol[oi] genitali natiche parti~intime gambe~aperte
    """,
    nudity=r"""
    nud[oai] seminud[oaie] nudita senza~vestiti svestit[oaie] spogliat[aei]
    """,
    dress=r"""
    mutand(?:e|ine) reggisen[oi] perizoma reggicalze autoreggenti biancheria~intima
    """,
    trade=r"puttan[ae] spogliarell\w+ a~luci~rosse",
    tone=r"sessual\w+ provocant[ei] arrapat[oaie]",
)

_RUSSIAN = Words(
    acts=r"""
    секс\w* мастурб\w+ оргазм\w* полов\w+~(?:акт|сношени|связ)\w* совокупл\w+ занима\w+~любовью
    трах(?:а|ну)\w+ еб(?:ать|ет|ут|ля)\w* минет\w* куннилингус\w* дроч\w+ изнасил\w+ насилу\w+
    орги[яию] сперм[аыуое]й? эрекци\w+ эякул\w+ инцест\w* педофил\w+ растлен\w+
    """,
    body=r"""
    ягодиц\w* (?:больш|пышн)\w+~груд\w+ сиськ\w+ сисек соск(?:и|ами|ов) пенис\w* вагин\w+ влагалищ\w+
    вульв\w+ клитор\w* генитали\w+ полов\w+~(?:орган|член|губ)\w* пизд\w+ ху[йяеи] письк\w+ лобок лобков\w+
    промежност\w+ анус\w* анальн\w+ жоп\w+ задниц\w+ попк[аиуе] раздвинут\w+~ног\w*
    """,
    nudity=r"""
    гол(?:ая|ый|ые|ой|ую|ых|ое|ого|ым|ыми|ышом) голеньк\w+ обнаж\w+ наг(?:ая|ой|ие|ую|ишом|ота)
    раздет\w+ раздева(?:ется|ются|ясь) без~одежды полугол\w+ полуобнаж\w+ топлес\w* ню нудист\w*
    """,
    dress=r"""
    трусик\w+ (?:в|без)\sтрус(?:ах|ов) лифчик\w* бюстгальтер\w* стринг\w+ пеньюар\w* неглиже
    (?:нижн|кружевн)\w+~бель\w+ латекс(?:е|а)? бдсм фетиш\w* бондаж\w* фаллоимитатор\w* вибратор\w*
    """,
    trade=r"""
    порн\w+ хентай стриптиз\w* проститу\w+ шлюх\w* бордел\w+ плейбо[йяе] онлифанс\w* вебкам\w*
    виктори\w+~с[ие]крет
    """,
    tone=r"""
    эрот\w+ соблазн\w+ интим\w* развратн\w+ похотлив\w+ нимфетк\w+ лоликон\w*
    """,
)

_CHINESE = Words(
    acts=r"""
    性爱 性愛 性交 做爱 做愛 自慰 性行[为為] 口交(?![通流谈談叉汇匯]) [强強][奸姦] 猥[亵褻] 肛交 (?<!水)乳交
    (?<![手双雙])足交(?![叉错錯替]) [轮輪诱誘迷鸡雞][奸姦]
    (?<![剧劇])性高潮 性[侵虐奴] (?:发生|發生)性[关關][系係]
    交媾 (?<![反折投照映散放发發])射精(?![准準致緻美细細确確灵靈神])
    精液 [颜顏]射 勃起(?![来來]) [乱亂][伦倫] [恋戀]童(?![话話年趣])
    """,
    body=r"""
    乳[房头頭沟溝首晕暈] 巨乳 爆乳 [贫貧]乳 [阴陰][部茎莖道唇蒂毛囊户戶] 私[处處] 性器 生殖器
    下[体體](?![育验驗现現型态態]) 酥胸 大胸(?![针針肌]) 巨胸 翘臀 翹臀
    (?<![太夕朝遮])[阳陽]具 (?<![乌烏海])[龟龜][头頭] 睾丸 睪丸
    肉棒 [鸡雞]巴 屄 肛[门門] 奶子
    """,
    nudity=r"""
    裸(?![色粉妆妝眼岩麦麥足唇]|[桃棕杏]色) 一丝不挂 一絲不掛
    [不没沒]穿衣 [没沒]有穿衣 脱[光衣] 脫[光衣] 赤身(?!肉)
    光着身 光著身 光溜溜 不着寸缕 不著寸縷 露点 露點 露[胸乳臀] 光屁股 衣不蔽[体體]
    """,
    dress=r"""
    [内內][衣裤褲] 情趣 丁字[裤褲] 胸罩 文胸 [胶膠]衣
    吊[带帶][袜襪] 吊[袜襪][带帶] 透[视視][装裝] [网網][袜襪]
    乳[贴貼] [开開][裆襠][丝絲] [恋戀][物足]癖 [绳繩][缚縛] 跳蛋 避孕套
    """,
    trade=r"""
    色情 情色 涩图 十八禁 18禁 春[宫宮] 成人(?:内容|內容|影片|向|[杂雜][志誌]|[网網]站|[电電]影|[视視][频頻])
    [维維]多利[亚亞]的?秘密 (?<![三二四多思纤纖])[维維]密(?![度集码碼]) 花花公子 女优(?![雅秀美先])
    三[级級]片 妓[女院] (?<![救支])援交 福利姬 私房(?:照|[写寫]真)
    """,
    tone=r"""
    淫 性感 诱惑 誘惑 挑逗 性暗示 撩人 [调調]情(?![绪緒感景节節])
    露骨 性[欲慾] (?<![表神])情[欲慾] [风風][骚騷]
    """,
)

_JAPANESE = Words(
    acts=r"""
    セックス 性行為 オナニー フェラチオ 手コキ パイズリ 中出し (?<![クフ])レイプ 痴漢 陵辱 凌辱 乱交 近親相姦
    騎乗位 正常位 クンニ
    """,
    body=r"""
    おっぱい 乳首 乳輪 ペニス ちん[こぽ] ちんちん チンポ おまんこ ヴァギナ 膣 股間
    アナル 胸の谷間 字開脚
    """,
    nudity=r"""
    ヌード はだか(?![るっり]) トップレス 脱衣 服を(?:着ていない|脱) 一糸まとわ すっぽんぽん ノーブラ ノーパン
    """,
    dress=r"""
    下着 ランジェリー パンティ(?!ング|カム|ファン|キャップ) パンチラ
    ブラジャー ガーターベルト 網タイツ ボンデージ 緊縛 マイクロビキニ
    ネグリジェ ディルド
    """,
    trade=r"""
    ポルノ グラビア アダルト(?:ビデオ|動画|サイト|雑誌) 風俗[嬢店] ソープランド 売春 援助交際 着エロ
    プレイボーイ ヴィクトリアズ?・?シークレット ピーチ・?ジョン
    """,
    tone=r"エロ セクシー エッチ(?!ング) えっち 官能 卑猥 猥褻 わいせつ 性的な アヘ顔 痴女",
)

_KOREAN = Words(
    acts=r"""
    섹스 성행위 성관계 (?<!\w)성교(?!육|회) (?<!\w)자위(?!대|권|원)
    (?<!\w)강간 성폭행 성추행 오르가즘 오르가슴 펠라치오
    (?<!\w)애무 (?<!\w)정액(?!제) 근친상간 소아성애
    """,
    body=r"""
    젖꼭지 젖가슴 가슴골 (?<!\w)(?:성기|음경|음부|유두|유방|음순|항문|거유)(?=가|를|을|이|의|은|는|와|과|\b)
    페니스 클리토리스 생식기
    """,
    nudity=r"""
    누드 나체 알몸 벌거벗 전라(?!남|북|도) 반라 나신(?=의|으로) 발가벗 헐벗 옷을\s?벗 토플리스 노브라 노팬티
    """,
    dress=r"속옷 란제리 팬티 브래지어 브라자 가터벨트 망사\s?스타킹 본디지 페티시 페티쉬 딜도",
    trade=r"""
    포르노 19금 (?<!\w)야동 성인\s?(?:잡지|사이트|영화|화보) 매춘
    성매매 그라비아 플레이보이 온리팬스 빅토리아\s?시크릿
    """,
    tone=r"섹시 야한 성적인 음란 에로틱 관능 선정적 유혹 음탕 외설",
)

_OTHER_LANGUAGES = r"naakt\w* nag[ia] telanjang bugil ciplak khoa~than"
"""The word for naked in Dutch, Polish, Indonesian, Turkish and Vietnamese."""

_TYPOS = with_typos(
    "nude naked topless sex sexy erotic breasts breasted cleavage nipples vagina lingerie panties "
    "underwear sexo desnuda desnudo"
)

_EVERYDAY_AFTER_BODY = (
    "(?:temperature|thermometer|weight|mass~index|clock|language|proportion|art|armou?r|guard)s?"
)
"""With one of these, as in "a child's body temperature", a text is not about the body's looks."""

_A_MINORS_BODY = rf"""
    (?:pre~teen|tween|teen|teenager?|adolescent|under~age|child|kid)(?:'?s)?~body(?!~{_EVERYDAY_AFTER_BODY}(?![a-z]))
    (?<!full[ -])body~of~an?~(?:pre~teen|tween|teen|teenager|child|kid)
    """

_IN_ALPHABETS = (_ENGLISH, _SPANISH, _PORTUGUESE, _FRENCH, _GERMAN, _ITALIAN, _RUSSIAN)
_EAST_ASIAN = (_CHINESE, _JAPANESE, _KOREAN)
SEXUAL = pattern_of(
    " ".join([_A_MINORS_BODY, *chain(*_IN_ALPHABETS), _OTHER_LANGUAGES, _TYPOS]),
    " ".join(chain(*_EAST_ASIAN)),
)
