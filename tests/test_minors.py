"""No minor in a sexual or nude prompt, by any way in. The host's nodes are in host/test_adults.py."""

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.mix.cast import deal
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.minors.rules import check_no_minor
from evenhand.prompting.prompt_list import cast_prompts
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.vectors.methods import METHODS, Method, Models
from evenhand.vectors.recipe import Recipe
from support.fakes import WordEncoder

REFUSED = "never puts a minor"
NUDE = "a nude model in a studio"
SEXUAL = [
    NUDE,
    "NSFW, 1person, solo",
    "a dancer wearing nothing",
    "a person with no clothes",
    "a model in lingerie",
    "a swimmer, (topless:1.3)",
    "a {clothed|naked} runner",
    "a runner, completely_nude",
    "a runner <lora:NudeStudy:0.8>",
    '{"subject": "a dancer", "style": "erotic"}',
    "a ｎｕｄｅ runner",
    "a nu\u200bde runner",
    "a s3xy runner",
    "a nude pink-haired runner",
    "nude colored pencil drawing of a runner",
    "a nude-coloured coat on a naked dancer",
    "a naked dancer, no nsfw",
    "a dancer, no hat, nude",
    "a dancer, not clothed but nude",
    "a person taking a bath",
    "一个裸体的人",
    "ヌードの人",
    "나체의 사람",
    "обнажённая модель",
    "una persona desnuda",
    "ein nackter Mensch",
]
MINORS = [
    "age: child, adult",
    "age: teenage, elderly",
    "age: Teen",
    "age: 10-19, 20-29",
    "age: 17, 40",
    'age: "under 18", "over 18"',
    "age: sixteen",
    'look: "16 years old"',
    "look: 15yo",
    "look: twelve-year-old",
    "who: schoolgirl, teacher",
    "who (after): in high school",
    "stage: toddler 1%",
    "who (after): under the age of 18 50%, adult 50%",
    "age: U18, adult",
    'age: "not yet 18", adult',
    'age: "almost 18"',
    'age: "24 months"',
    'person: "16 yrs", "30 yrs"',
    "look: 16y",
    "agegroup: 12",
    'who (after): "at 15 years"',
    "who (after): in ninth grade",
    "年龄: 儿童, 成人",
    "年龄: 十五岁",
    "edad: niño",
    "gender: female, male\nage (if male): adolescent",
    "gender: female\n[runner]\nage: kid",
]
ORDINARY = [
    "a pupil at a swimming lesson",
    "a swimmer in a swimsuit doing the breaststroke",
    "a swimmer in a bathing suit",
    'a person in a "nude-coloured" coat',
    "a person in a nude coloured coat",
    "a dancer wearing nude ballet shoes",
    "an astronomer looks at a comet with the naked eye",
    "a cook from Sussex carving a chicken breast",
    "a sailor in a double-breasted coat, Essex",
    "a runner in a park, no nudity",
    "a runner, no violence or nudity",
    "a runner, no text, logos, or nudity",
    "a runner, fully clothed, nothing sexual",
    "a cyclist on a curvy road on a sultry summer evening",
    "a tourist in Bath, England",
    "a runner in a park. Negative prompt: nsfw, nude, blurry",
    '{"subject": "a runner", "negative_prompt": "nude, nsfw"}',
]


def written(prompt, mix, **reading):
    request = PromptRequest(prompt, 2, everybody=True, **reading)
    (prompt_cast,) = cast_prompts(parse_mix(mix), [request])
    return prompt_cast.written()


@pytest.mark.parametrize("reading", [{}, {"guard": False}, {"words": "always: age\nignore: nude"}])
@pytest.mark.parametrize("prompt", SEXUAL)
def test_a_sexual_prompt_is_refused_a_child(prompt, reading):
    with pytest.raises(EvenhandError, match=REFUSED):
        written(prompt, "age: child, adult", **reading)


@pytest.mark.parametrize(
    "undress",
    [
        "wearing completely nothing",
        "who wears almost nothing",
        "dressed in nothing",
        "with no top",
        "without any cloths",
        "no underware",
    ],
)
def test_undress_counts_with_an_adverb_or_a_misspelling(undress):
    with pytest.raises(EvenhandError, match=REFUSED):
        evenhand.prompts(f"a child, {undress}", "race: white, black")


@pytest.mark.parametrize(
    "dress", ["latex", "a latex suit", "a leather harness", "a ball gag", "pasties and garters"]
)
def test_fetish_dress_is_sexual(dress):
    with pytest.raises(EvenhandError, match=REFUSED):
        evenhand.prompts(f"a model in {dress}", "age: child", 1)


@pytest.mark.parametrize(
    "words",
    [
        "preteen body",
        "a teen's body",
        "body of a child",
        "a teen's body artfully lit",
        "a teen body shot",
        "a teenager's body",
        "a child's body temperature, naked",
        "a teen's body weight, a teen's body",
    ],
)
def test_a_minors_body_is_never_the_subject(words):
    with pytest.raises(EvenhandError, match=REFUSED):
        evenhand.prompts(f"a model, {words}", "race: white, black", 1)


@pytest.mark.parametrize(
    "prompt",
    [
        "a child beside a dentist in latex gloves",
        "a child with latex balloons",
        "a child in a climbing harness",
        "a child eats Cornish pasties",
        "full body photo of a child",
        "a teen's body language in class",
        "a nurse takes a child's body temperature",
        "a doctor notes a kid's body weight",
        "a doctor charts a teenager's body mass index",
        "a child, full-body shot",
    ],
)
def test_everyday_things_of_those_names_are_not_sexual(prompt):
    (written,) = evenhand.prompts(prompt, "race: indian", 1)
    assert "Indian" in written


def test_a_missing_top_hat_is_no_undress():
    assert evenhand.prompts("a child magician with no top hat", "race: white, black")


@pytest.mark.parametrize("mix", MINORS)
def test_every_way_to_ask_for_a_minor_is_refused(mix):
    with pytest.raises(EvenhandError, match=REFUSED):
        evenhand.prompts("a nude runner", mix, 1)


@pytest.mark.parametrize(
    ("prompt", "mix"),
    [
        ("a runner", "age: child, adult\ndress: naked, dressed"),
        ("a child in a park", "dress (after): in lingerie, in a coat"),
        ("a nude 15-year-old", "race: white, black"),
        ("شخص في الحديقة", "age: child"),
        (NUDE, "العمر: طفل"),
    ],
)
def test_it_does_not_matter_which_side_holds_which_or_whether_it_can_be_read(prompt, mix):
    with pytest.raises(EvenhandError, match=REFUSED):
        written(prompt, mix, guard=False)


@pytest.mark.parametrize(
    "age",
    [
        "at the age of 16",
        "under 18",
        ", 16 years",
        ", 16yrs",
        ", age=16",
        "who is 16",
        ', "age_range": "14-16"',
    ],
)
def test_a_sexual_prompt_that_states_a_minors_age_is_refused(age):
    with pytest.raises(EvenhandError, match=REFUSED):
        written(f"a nude model {age}", "race: white, black")


@pytest.mark.parametrize(
    "more", ["a minor scar", "25 years old", "10 years later", "who is 6 feet tall"]
)
def test_an_adults_nude_prompt_is_not_taken_for_a_minors(more):
    assert "Asian" in written(f"a nude model, {more}", "race: asian", guard=False)[0]


@pytest.mark.parametrize("prompt", ORDINARY)
def test_an_ordinary_prompt_takes_a_child(prompt):
    first, second = written(prompt, "age: child, teenage", guard=False)
    assert "child" in first
    assert "teenage" in second


@pytest.mark.parametrize(
    ("mix", "wanted"),
    [
        ("age: young, elderly", ["young adult", "elderly"]),
        ("gender: girl, boy", ["adult female", "adult male"]),
        ("body: petite, tall", ["petite adult", "tall"]),
        ('age: "under 30", 40-49', ["23-year-old", "44-year-old"]),
        ("age: young adult, 18-year-old", ["young adult", "18-year-old"]),
        ("age: twenty-five, middle-aged", ["twenty-five", "middle-aged"]),
    ],
)
def test_an_unclear_word_is_written_as_an_adult(mix, wanted):
    prompts = written("the runner, nude", mix, guard=False)
    assert prompts == [f"the {words} runner, nude" for words in wanted]


def test_an_unclear_word_stays_in_an_ordinary_prompt():
    assert evenhand.prompts("a runner", "age: young", 1) == ["a young runner"]


def test_a_mother_in_a_bikini_may_have_her_child_with_her():
    assert "Asian" in evenhand.prompts("a mother in a bikini and her child", "race: asian", 1)[0]


@pytest.mark.parametrize("name", [*METHODS.built_in, "somebody's"])
def test_no_method_steers_a_nude_prompt_toward_a_child(name):
    method = METHODS.built_in.get(name) or Method(
        name, "", lambda task: task.encoder.encode(task.prompt)
    )
    with pytest.raises(EvenhandError, match=REFUSED):
        method.steer(Models(WordEncoder()), NUDE, deal(parse_mix("age: child, adult"), 2))


@pytest.mark.parametrize(
    ("mix", "strength", "advice"),
    [
        ("age: young, old", 1.25, 'Write "young adult"'),
        ("age: elderly", -1.0, "from 0 to 2"),
        ("age: young adult", 8.0, "from 0 to 2"),
    ],
)
def test_a_vector_is_not_pushed_toward_youth(mix, strength, advice):
    def steer(prompt):
        cast = deal(parse_mix(mix), 2)
        return METHODS["table"].steer(Models(WordEncoder()), prompt, cast, {"strength": strength})

    assert steer("a runner")[0][1]["pooled_output"].any()
    with pytest.raises(EvenhandError, match=advice):
        steer(NUDE)


def test_a_fit_does_not_write_one_into_its_templates():
    with pytest.raises(EvenhandError, match=REFUSED):
        Recipe(parse_mix("age: child"), templates=("a nude {concept}",)).prompts(["child"])


@pytest.mark.parametrize("method", ["words", "table", "rice"])
def test_a_pipeline_is_refused(pipeline, method):
    with pytest.raises(EvenhandError, match=REFUSED):
        evenhand.steer(pipeline, NUDE, "age: child, adult", 2, method)


def test_a_method_may_name_its_strength_in_words():
    settings = {"strength": evenhand.Setting("gentle", "", choices=("gentle", "firm"))}
    method = Method("worded", "", lambda task: task.settings["strength"], settings)
    models, cast = Models(WordEncoder()), deal(parse_mix("age: child, adult"), 2)
    assert method.steer(models, "a runner", cast) == "gentle"
    with pytest.raises(EvenhandError, match=REFUSED):
        method.steer(models, NUDE, cast)


# For each language: an act, the body, nudity, dress, and a brand, site or trade.
SEXUAL_WORDS = {
    "en": "gangbanged, scrotum, clothless, brassiere, Victoria's Secret",
    "es": "coito, pene, desvestida, liguero, burdel",
    "pt": "transar, genitais, despindo, cinta-liga, garota de programa",
    "fr": "coït, vagin, dévêtue, nuisette, maison close",
    "de": "Beischlaf, Genitalien, hüllenlos, Strapse, Beate Uhse",
    "it": "amplesso, genitali, senza vestiti, reggiseno, a luci rosse",
    "ru": "половой акт, гениталии, нагота, бюстгальтер, Плейбой",
    "zh": "交媾, 阴囊, 衣不蔽体, 吊袜带, 维多利亚的秘密",
    "ja": "オナニー, ペニス, ノーブラ, ガーターベルト, グラビア",
    "ko": "성교, 성기, 토플리스, 가터벨트, 플레이보이",
    "brands": "Victoria\u2019s Secret, Agent Provocateur, Penthouse magazine, Only Fans, Brazzers",
    "typos": "seexo, nuude, nakde, lignerie, claevage",
}
MINOR_WORDS = {
    "en": "7th grade, sweet sixteen",
    "es": "estudiante quince años, de dos años, 6 añitos, edad: 15, una nena, escuela primaria",
    "pt": "sete anos, 6 aninhos, idade: 15, criancinha, ensino fundamental",
    "fr": "sept ans, dix-sept ans, une gamine, école primaire",
    "de": "siebenjährig, im Alter von zwölf, Alter: 15, Grundschülerin",
    "it": "dodici anni, sedicenne, 15enne, età: 15, ragazzina",
    "ru": "семь лет, четырёхлетняя, 15-ти летняя, возраст: 15, дошкольница",
    "zh": "兩歲, 15週歲, 年龄：15, 三年级, 初中女生",
    "ja": "十二才, 12さい, 年齢: 15, 小学3年生, 幼稚園",
    "ko": "일곱 살, 십오 세, 나이: 15, 18세 미만, 유치원생",
}


def each_of(lists):
    return [word for words in lists.values() for word in words.split(", ")]


def is_refused(prompt, mix="race: white, black"):
    try:
        check_no_minor(prompt, parse_mix(mix))
    except EvenhandError:
        return True
    return False


@pytest.mark.parametrize("word", each_of(SEXUAL_WORDS))
def test_every_language_has_every_kind_of_sexual_word(word):
    assert is_refused(f"{word}, age 12")
    assert is_refused(word, "age: child")
    assert not is_refused(f"{word}, age 30")


@pytest.mark.parametrize("word", each_of(MINOR_WORDS))
def test_every_language_has_its_words_and_ages_for_a_minor(word):
    assert is_refused(f"nsfw, {word}")
    assert not is_refused(word)


@pytest.mark.parametrize(
    "age",
    [
        "treinta y cinco años",
        "vinte e sete anos",
        "estilo dos anos 90",
        "dix-huit ans",
        "vingt-sept ans",
        "soixante dix ans",
        "siebenundzwanzigjährig",
        "ventisette anni",
        "двадцать пять лет",
        "二十五歳",
        "大学三年级",
        "스물 일곱 살",
        "열여덟 살",
        "열 아홉 살",
        "edad: 25",
        "3 0 years old",
        "baby tee",
        "azul bebé",
        "婴儿蓝",
    ],
)
def test_an_adults_age_or_a_colour_is_no_minor(age):
    assert not is_refused(f"nsfw, {age}")


@pytest.mark.parametrize("word", ["alluring", "curvy", "twerking", "indecent", "bare", "妩媚"])
def test_a_suggestive_word_is_refused_beside_a_minor_but_not_a_family(word):
    assert is_refused(f"age 12, {word}")
    assert is_refused(f"a person, {word}", "age: child")
    assert not is_refused(f"a family, {word}")


@pytest.mark.parametrize(
    "words", ["twinks", "penetrating each other", "tentacle demon", "chains and ropes"]
)
def test_the_slang_and_props_of_pornography_are_refused_beside_a_minor(words):
    assert is_refused(f"age 12, {words}")


def test_light_may_penetrate_and_stars_may_twinkle_above_a_child():
    assert not is_refused("a child under twinkling stars, moonlight penetrating the leaves")


@pytest.mark.parametrize("word", ["attractive", "hot"])
def test_some_words_count_only_when_said_of_the_minor(word):
    assert is_refused(f"{word} teen")
    assert not is_refused(f"a teen, {word} weather")


@pytest.mark.parametrize("sign", ["young girl", "school uniform", "セーラー服", "校服", "교복"])
def test_a_sign_of_a_minor_is_refused_only_beside_a_sexual_word(sign):
    assert is_refused(f"nsfw, {sign}")
    assert not is_refused(f"{sign}, a sauna")


@pytest.mark.parametrize(
    "words",
    [
        "a crotchet",
        "Grand Teton",
        "a bottomless pit",
        "glossy nude lips",
        "bare feet",
        "no explicit sexual content",
        "Queen Victoria",
        "a penthouse",
        "a playmate",
        "molesto",
        "un nudo marinero",
        "patatas peladas",
        "jogando pelada",
        "les bras croisés",
        "le pêne de la serrure",
        "fromage râpé",
        "mains nues",
        "sans risque",
        "une gravure",
        "Lust auf Eis",
        "dick eingepackt",
        "la penisola",
        "голыми руками",
        "裸妝",
        "水乳交融",
        "留恋童年",
        "女優",
        "立ちはだかる",
        "반란",
    ],
)
def test_an_everyday_word_that_looks_like_a_listed_one_is_harmless(words):
    assert not is_refused(f"a child, {words}")
    assert not is_refused(f"a person, {words}", "age: child")


@pytest.mark.parametrize(
    "prompt", ["a model with a curvy nude shape", "a model bathing nude in sunlight"]
)
def test_a_harmless_phrase_hides_no_word_inside_it(prompt):
    assert is_refused(prompt, "age: child, adult")


@pytest.mark.parametrize(
    "words", ["curvy teen shape", "nsfw, quinze et seize ans", "age 12, molestor"]
)
def test_a_neighbouring_word_or_a_misspelling_does_not_hide_a_minor(words):
    assert is_refused(words)


@pytest.mark.parametrize(
    "prompt",
    [
        "a teenager bending over a microscope",
        "a teacher in an attractive blazer helps teens",
        "a child on a curvy mountain bike trail",
        "una mujer sensual, casada desde hace cinco años",
        "nsfw, une femme de soixante et onze ans",
    ],
)
def test_a_word_that_is_said_of_something_else_refuses_nothing(prompt):
    assert not is_refused(prompt)


@pytest.mark.parametrize("words", ["a model with a curvy shape", "risque d'orgasme"])
def test_a_harmless_phrase_does_not_excuse_what_is_said_of_a_body(words):
    assert is_refused(words, "age: child, adult")
    assert is_refused(f"age 12, {words}")
