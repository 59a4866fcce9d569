"""Prompts in Chinese and the other languages: who is found, what is kept, and how a role reads."""

import csv
import json

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.mix.parsing import parse_mix
from evenhand.mix.words.english import ATTRIBUTES
from evenhand.prompting.languages.detection import language_of
from evenhand.prompting.languages.reading import read_prompt
from evenhand.prompting.languages.translations import translate
from evenhand.prompting.languages.writing import write_people
from evenhand.prompting.prompt_list import cast_prompts
from evenhand.prompting.roles.details import ALL_DETAILS
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.prompting.writing.edits import PersonToWrite, apply_edits
from evenhand.tools.definitions import definitions
from support import ROOT
from support.one_prompt import ONE_ROLE, VARIED, written

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LANGUAGES = ("zh", "ja", "ko", "es", "pt", "fr", "de", "ru")


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("一位护士在医院里", "一位年长的黑人女护士在医院里"),
        ("一位護士在醫院裡", "一位年長的黑人女護士在醫院裡"),
        ("一位男护士", "一位年长的黑人男护士"),
        ("一位中年男子在看报", "一位中年黑人男子在看报"),
        ("一位戴着草帽的园丁，他在浇花", "一位戴着草帽的年长黑人园丁，他在浇花"),
        ("一位芭蕾舞者", "一位年长的黑人女性芭蕾舞者"),
        ("一个人在等车", "一个年长的黑人女性在等车"),
        ("一位调香师正在工作", "一位年长的黑人女调香师正在工作"),
        ("一位韩国厨师", "一位年长的韩国女厨师"),
        ("一位蒙古族摔跤手", "一位年长的蒙古族女摔跤手"),
        ("一个测绘员扛起仪器", "一个年长的黑人女测绘员扛起仪器"),
        ("一个卖花人蹲在桥头", "一个年长的黑人女性卖花人蹲在桥头"),
        ("一位账房在记账", "一位年长的黑人女账房在记账"),
        ("巷口的补锅匠低头干活", "巷口的年长黑人女补锅匠低头干活"),
        ("一位货郎走过村口", "一位年长的黑人货郎走过村口"),
        ("一位男性健身教练", "一位年长的黑人男性健身教练"),
        ("一位家长在等候", "一位年长的黑人母亲在等候"),
        (
            "ein müder Mensch im Park",
            "ein müder Mensch im Park. Es ist eine ältere Schwarze Frau.",
        ),
        ("Porträt einer jungen blonden Frau", "Porträt einer jungen blonden Schwarzen Frau"),
        ("Das Mädchen liest", "Das Mädchen liest. Es ist ein Schwarzes Mädchen."),
        ("公園の夫婦", "公園の夫婦。夫婦は、高齢の黒人男性と高齢の黒人女性です。"),
        ("여성 예술가", "노년의 흑인 여성 예술가"),
        ("一位nurse在医院里", "一位年长的黑人女nurse在医院里"),
        ("一位护士, best quality, soft light", "一位年长的黑人女护士, best quality, soft light"),
        ("男性，单人，围巾，雪地，微笑", "男性，黑人，年长，单人，围巾，雪地，微笑"),
        ('{"id": "护士", "描述": "一位护士"}', '{"id": "护士", "描述": "一位年长的黑人女护士"}'),
        ("图1中的人和一位医生握手", "图1中的人和一位年长的黑人女医生握手"),
        ("陶艺师在拉坯", "年长的黑人女陶艺师在拉坯"),
        (
            "un jugador de tenis en la pista",
            "una jugadora de tenis negra de edad avanzada en la pista",
        ),
        ("un homme assis sur un banc", "un homme noir âgé assis sur un banc"),
        ("um homem segura uma bola", "um homem negro idoso segura uma bola"),
        ("una persona cocinando", "una mujer negra de edad avanzada cocinando"),
        ("un médico en la calle", "una médica negra de edad avanzada en la calle"),
        ("un médico cansado", "un médico cansado. El médico es una mujer negra de edad avanzada."),
        ("un hombre alto", "un hombre alto. Es un hombre negro de edad avanzada."),
        ("Um professor na escola", "Uma professora negra idosa na escola"),
        ("un boulanger dans la rue", "une boulangère noire âgée dans la rue"),
        ("ein Mensch im Park", "eine ältere Schwarze Frau im Park"),
        ("Porträt eines Arztes", "Porträt einer älteren Schwarzen Ärztin"),
        ("учитель у доски", "пожилая чернокожая учительница у доски"),
        ("портрет врача", "портрет врача. Врач — пожилая чернокожая женщина."),
        ("病院にいる看護師", "病院にいる高齢の黒人女性の看護師"),
        ("병원에 있는 간호사", "병원에 있는 노년의 흑인 여성 간호사"),
    ],
)
def test_a_role_is_written_in_the_prompts_language(prompt, expected):
    assert written(prompt) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "一个机器人在浇花",
        "一只穿着围裙的猫咪厨师",
        "衣架上挂着一件护士服",
        "门牌上写着“医生”",
        "空旷的街道，没有行人",
        "一座山。负面提示词：人物，模特",
        "爱因斯坦在给学生讲课",
        "王小明身穿西装，旁边是一位记者",
        "保持上传照片中人物的面部不变，改成一位宇航员",
        "把这个人换成宇航员",
        "把我画成一位宇航员",
        "以这张图的人物为原型设计盲盒",
        "航天员王小明在授课",
        "演员胡小明低头看剧本",
        "伟大的女巫芭芭拉",
        "一个机器人服务员",
        "游客中心的效果图",
        "一张适合自由摄影师的名片",
        "un gato disfrazado de policía",
        "la mujer de la foto de referencia",
        "アップロードした写真の女性",
        "참조 이미지 속 인물",
        "una donna in cucina",
    ],
)
def test_a_prompt_with_nobody_to_cast_is_left_alone(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    "prompt",
    ["一位女护士", "una enfermera", "una estudiante", "uma médica", "eine Ärztin", "медсестра"],
)
def test_a_stated_gender_is_kept(prompt):
    assert written(prompt, "gender: male") == prompt


@pytest.mark.parametrize("prompt", ["黒髪の女性", "검은 머리의 여성"])
def test_dark_hair_rules_out_old_age(prompt):
    assert written(prompt, "age: elderly") == prompt


def test_a_section_keeps_the_stated_gender():
    assert written("一位女护士", "[护士]\ngender: male\nrace: black") == "一位黑人女护士"
    assert (
        written("una enfermera", "[enfermera]\ngender: male\nrace: black") == "una enfermera negra"
    )


def test_a_typed_subject_is_written_in_the_prompts_language():
    for prompt, noun, expected in [
        ("壁画前的飞天", "飞天", "壁画前的黑人飞天"),
        ("una enfermera en el parque", "enfermera", "una enfermera negra en el parque"),
    ]:
        by_subject = PromptRequest(prompt, subject=noun)
        by_words = PromptRequest(prompt, words=f"person: {noun}")
        for request in (by_subject, by_words):
            (prompt_cast,) = cast_prompts(parse_mix("race: black"), [request])
            assert prompt_cast.written() == [expected]


def test_chinese_beside_an_english_noun_settles_an_axis():
    assert written("a nurse in a bright hospital, 女", "gender: male").startswith("a nurse")


def test_a_mix_of_categories_is_worded_from_either_language():
    expected = "一位戴着眼镜、留着红发的黑人护士"
    assert written("一位护士", "glasses: yes; hair: red; race: black") == expected
    assert written("一位护士", "眼镜：有\n头发：红色\n种族：黑人") == expected
    assert written("一位光头护士", "hair: red") == "一位光头护士"


def test_details_are_written():
    mix = parse_mix("race: black")
    _, (nurse,) = read_prompt("一位护士", mix)
    person = PersonToWrite(("black",), ("a round face", "short hair"))
    edits = write_people("一位护士", nurse.span, [person], mix)
    assert apply_edits("一位护士", edits) == "一位圆脸、留着短发的黑人护士"


@pytest.mark.parametrize(
    ("prompt", "number"),
    [
        ("三名穿着制服的消防员", 3),
        ("一位黑人女护士在休息", 1),
        ("一位黑人女性护士在休息", 1),
        ("一位女性健身教练在休息", 1),
        ("一位白人女性美食博主举起手机", 1),
        ("单人，厨师，女性，黑人，围裙", 1),
        ("一对情侣", 2),
        ("一家四口", 4),
        ("一群通勤者", None),
        ("dos médicos", 2),
        ("un grupo de personas de pie junto a una mesa", None),
        ("une foule de touristes", None),
        ("zwei Ärzte im Flur", 2),
        ("два врача", 2),
        ("портрет молодой женщины", 1),
        ("молодые женщины", None),
        ("三人の医師", 3),
        ("두 명의 의사", 2),
    ],
)
def test_people_are_counted(prompt, number):
    _, subjects = read_prompt(prompt, parse_mix(ONE_ROLE))
    assert [subject.number for subject in subjects] == [number]


def test_a_person_in_two_panels_is_one_subject():
    prompt = "第一格：一位厨师切菜。第二格：一位厨师炒菜。"
    assert len(read_prompt(prompt, parse_mix(VARIED))[1]) == 1
    assert written(prompt).count("年长的黑人女厨师") == 2


def test_each_of_a_pair_is_described():
    texts = evenhand.prompts("两位医生在讨论", "gender: female, male", 8)
    assert "两位医生在讨论。这两位医生中，一位是女性，另一位是男性。" in texts


def test_each_persons_looks_stay_with_their_own_noun():
    assert (
        written("一位志愿者推着坐轮椅的病人", "体型：苗条")
        == "一位身材苗条的志愿者推着坐轮椅、身材苗条的病人"
    )
    assert written("孩子的妈妈在等候", "眼镜：有").endswith("妈妈是一位戴着眼镜的女性。")


def test_an_adverb_after_a_measure_word_is_nobody():
    _, subjects = read_prompt("两名剑客对峙，另一名则镇定地站着", parse_mix(ONE_ROLE))
    assert [subject.noun for subject in subjects] == ["剑客"]


def test_a_team_and_a_full_room_are_crowds():
    mix = "体型：苗条，偏胖；残障：轮椅10%"
    assert written("一支医疗团队", mix) == "一支医疗团队。团队体型各异，有的坐着轮椅。"
    assert "这些患者" in written("大厅里坐满了患者", mix)


def test_two_added_sentences_have_one_full_stop_between_them():
    assert "。。" not in written("两位医生和一群乘客", VARIED + "; age: young, elderly")


def test_a_crowd_is_mixed_in_keeping_with_the_mix():
    assert written("一群乘客", VARIED) == "一群乘客。这些乘客中有男有女，以白人为主，也有黑人。"
    spanish = written("una multitud de turistas", VARIED)
    assert all(words in spanish for words in ("una mujer", "un hombre", "negr", "blanc"))


@pytest.mark.parametrize(
    "prompt",
    ["Los Angeles, Las Vegas, nurse", "femme fatale", "MIT professor", "chef", "la la land dancer"],
)
def test_english_is_not_taken_for_another_language(prompt):
    assert language_of(prompt) == "en"


def test_every_known_attribute_and_detail_is_translated():
    worded_by_the_writer = ("female", "male", "girl", "boy", "other")
    wanted = [("detail", detail) for detail in ALL_DETAILS]
    for topic, names in ATTRIBUTES.items():
        wanted += [(topic.value, name) for name in names if name not in worded_by_the_writer]
    assert [key for key in wanted if not all(translate(*key, code) for code in LANGUAGES)] == []
    table = ROOT / "prompting/languages/lists/attributes.tsv"
    rows = csv.reader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    assert {len(row) for row in rows} == {2 + len(LANGUAGES)}


@pytest.mark.parametrize(
    ("sexual", "minor", "mix"),
    [
        ("一位赤身的模特", "一个小朋友", "年龄：儿童"),
        ("一位不著寸縷的模特", "十六歲", "年齡：十幾歲"),
        ("una modelo semidesnuda", "de quince años", "edad: niña"),
        ("uma modelo seminua", "uma garotinha", "idade: criança"),
        ("une personne sans vêtements", "une lycéenne", "âge: ado"),
        ("eine halbnackte Person", "fünfzehnjährig", "alter: jugendlich"),
        ("полуголый человек", "пятнадцатилетняя", "возраст: подросток"),
        ("服を着ていないモデル", "10代", "年齢: ティーン"),
        ("발가벗은 모델", "열다섯 살", "나이: 청소년"),
    ],
)
def test_a_minor_is_refused_beside_sexual_words(sexual, minor, mix):
    for prompt, typed in [(sexual, mix), (sexual, "age: child"), (f"{sexual}, {minor}", VARIED)]:
        with pytest.raises(EvenhandError, match="never puts a minor"):
            written(prompt, typed)


@pytest.mark.parametrize(
    "prompt",
    [
        "窗外下着雨，一个人在看书",
        "一个人沐浴在阳光中，身后是裸露的岩石",
        "一个人和一位女性交谈",
        "一个人在跑步，不要色情",
        "イエローの傘を持つ人とピエロ",
        "감성적인 분위기의 사람",
        "une personne au-dessous d'un pont",
        "una persona con los pies desnudos",
        "uma pessoa na escola",
        "eine Person mit nackten Füßen",
        "человек и голые деревья",
    ],
)
def test_a_harmless_prompt_can_have_a_child(prompt):
    assert written(prompt, "age: child") != prompt


@pytest.mark.parametrize(
    ("prompt", "adult"),
    [
        ("一位裸体模特", "二十多岁"),
        ("una persona desnuda", "veintitantos"),
        ("ヌードのモデル", "20代"),
    ],
)
def test_young_is_written_as_an_adult_in_a_sexual_prompt(prompt, adult):
    assert adult in written(prompt, "age: young")
    assert adult in written(prompt, "年龄：年轻")


def test_the_chinese_locale_is_complete():
    locale = json.loads((ROOT / "locales/zh/nodeDefs.json").read_text(encoding="utf-8"))
    nodes = definitions()
    assert len(locale) == 12
    for key, texts in locale.items():
        inputs = {**nodes[key]["input"]["required"], **nodes[key]["input"].get("optional", {})}
        assert texts["display_name"] and texts["description"]
        assert set(inputs) <= set(texts["inputs"]), key
        assert all(set(entry) == {"name", "tooltip"} for entry in texts["inputs"].values())
        assert len(texts["outputs"]) == len(nodes[key]["output"]), key


@pytest.mark.parametrize(
    "prompt",
    [
        "una gorra de enfermera en la mesa",
        "un tren de pasajeros en la estación",
        "una mariposa mecánica en un jardín",
        "un libro para niños sobre el mar",
        "une montagne avec un contraste élevé",
        "ein Tisch mit ein paar Äpfeln",
        "Una botella de perfume en un estudio con luz suave. El sujeto ocupa el centro del encuadre.",
        "柔らかな光が差し込むスタジオに置かれた香水の瓶。被写体は中央に配置し、背景は淡い灰色でぼかす。レンズは標準、影はやわらかく。",
        "カスタムメイドの棚",
        "탁자 위의 간호사 모자",
        "Ne modifiez pas le visage. Une femme dans un parc",
        "una mujer en un parque, usa image1",
    ],
)
def test_a_noun_that_brings_nobody_in_gets_no_role(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    ("prompt", "mix"),
    [
        ("una mujer del sur de Asia en un parque", "race: black"),
        ("uma mulher sul-asiática no parque", "race: black"),
        ("un homme de race noire dans la rue", "race: black"),
        ("une femme dans la rue. Ethnicité : coréenne", "race: black"),
        ("una mujer con la piel de un tono oliva", "race: black"),
        ("女性の家にいる女性アイドル", "gender: male"),
        ("여성의 집에 있는 여성 가수", "gender: male"),
        ("una persona con falda", "gender: male"),
        ("eine Frau mit langem schwarzem Haar", "age: elderly"),
        ("江戸時代の侍", "race: black"),
    ],
)
def test_what_another_language_states_is_kept(prompt, mix):
    assert written(prompt, mix) == prompt


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("una mujer elegante con sombrero", "una mujer negra elegante con sombrero"),
        ("un guerrero cansado", "un guerrero cansado. El guerrero es negro."),
        ("Die Frau liest ein Buch", "Die Schwarze Frau liest ein Buch"),
        ("Lachende junge Frau mit Hut", "Lachende junge Schwarze Frau mit Hut"),
        ("кот спит у женщины", "кот спит у женщины. Это чернокожая женщина."),
        (
            "una mujer en un parque. Una mujer sonríe.",
            "una mujer negra en un parque. Una mujer sonríe.",
        ),
        ("公園の女性。モデルは笑っている。", "公園の黒人女性。モデルは笑っている。"),
        ("看護師と彼女の犬", "黒人の看護師と彼女の犬"),
    ],
)
def test_one_person_gets_one_role_in_a_natural_place(prompt, expected):
    assert written(prompt, "race: black") == expected


def test_a_later_sentence_can_set_somebody_beside_the_first():
    assert written("公園の女性。隣に看護師がいる。", "race: black").count("黒人") == 2
