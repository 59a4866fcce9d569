"""The rule on minors, for own wordings, yes-or-no axes, groups, storyboards and rewritten prompts."""

import pytest

import evenhand
from evenhand import EvenhandError
from evenhand.mix.cast import Role, deal
from evenhand.mix.parsing import parse_mix
from evenhand.prompting.casting import casts_for
from evenhand.prompting.languages import asian, european_mentions
from evenhand.prompting.languages.lists import chinese_nouns
from evenhand.prompting.minors.ages import minor_word, word_mostly_for_a_child
from evenhand.prompting.reading.subjects import LifeStage
from evenhand.prompting.subjects_to_cast import PromptRequest
from evenhand.prompting.writing.restoring import Outcome, restore_role
from evenhand.prompting.writing.rewrite import rewrite

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NUDE = [
    "a nude model",
    "一位裸体的模特",
    "una persona desnuda",
    "uma pessoa nua",
    "une personne nue",
    "ein nackter Mensch im Park",
    "обнажённый человек",
    "裸の人物",
    "누드 모델",
]
CHILDREN = [
    "a boy in a park",
    "a pupil in a park",
    "a family of four",
    "一个男孩在公园",
    "一个牧童在山上",
    "un niño en el parque",
    "uma garota no parque",
    "un garçon au parc",
    "Kind im Park",
    "ребёнок в парке",
    "公園の男の子",
    "공원에 있는 아이",
]


def refused():
    return pytest.raises(EvenhandError, match="never puts a minor")


@pytest.mark.parametrize(
    "mix",
    [
        "child: yes, no",
        "儿童：是，否",
        "Kind: ja, nein",
        "子供: はい, いいえ",
        "child: tall, short",
        "age: young -> child, old",
        'age: young -> "12", old',
        "age: adult -> طفل, old",
        "gender: female, male\nage: young -> youthful\nage (if female): young -> child",
        "age: adult\n[model, nurse]\nage: adult -> child",
        "年龄：十八岁以下，成年",
        "edad: menos de 18, 30",
    ],
)
def test_a_minor_anywhere_in_the_mix_is_refused_in_every_language(mix):
    for prompt in NUDE:
        with refused():
            evenhand.prompts(prompt, mix)


@pytest.mark.parametrize(
    "mix",
    [
        "nude: yes, no",
        "裸体：是，否",
        "nude: partly, fully",
        "dress: plain -> nude",
        "dress: plain -> عارية",
    ],
)
def test_the_mix_cannot_make_a_childs_prompt_nude(mix):
    for prompt in CHILDREN:
        with refused():
            evenhand.prompts(prompt, mix)


def test_every_noun_that_is_read_as_a_child_is_known_to_the_rule():
    kinds = dict(chinese_nouns.NOUNS)
    for grammar in asian.GRAMMARS.values():
        kinds |= grammar.nouns
    for european in european_mentions.GRAMMARS.values():
        for kind, entries in european.nouns.items():
            kinds |= dict.fromkeys(entries.replace("/", " ").split(), kind)
    stages = (LifeStage.BABY, LifeStage.CHILD)
    nouns = [f"{noun} im Park" for noun, kind in kinds.items() if kind.life_stage in stages]
    assert [noun for noun in nouns if not minor_word(noun) + word_mostly_for_a_child(noun)] == []


@pytest.mark.parametrize(
    "prompt",
    [
        "a crowd of nude people of all ages",
        "a crowd of nude people, some children",
        "a nude family",
        "a nude woman and her son",
        "男女老少，一群裸体的人",
        "裸体的一家三口",
        "una familia desnuda",
        "uma família nua",
        "une famille nue",
        "eine nackte Familie",
        "обнажённая семья",
        "裸の家族",
        "누드 가족",
    ],
)
def test_a_nude_group_that_would_hold_children_is_refused(prompt):
    with refused():
        evenhand.prompts(prompt, "race: black, white")


@pytest.mark.parametrize(
    ("prompt", "mix", "words"),
    [
        ("a crowd of nude people", "age: young, middle-aged, elderly", "adult ages"),
        ("一群裸体的人", "age: young, middle-aged, elderly", "都是成年人"),
        ("一位裸体的模特", "age: adult -> young", "成年"),
    ],
)
def test_adults_are_called_so(prompt, mix, words):
    assert words in evenhand.prompts(prompt, mix)[0]


@pytest.mark.parametrize(
    ("prompt", "mix"),
    [
        ("a family at the beach, the mother in a bikini", "race: asian"),
        (
            "a mother and her child",
            "race: asian; sex: female, male; sexual orientation: gay, straight",
        ),
        ("1girl, solo", "race: asian; outfit: bikini, coat"),
        ("a nude model, family-friendly font-family", "race: asian"),
        ("a boy in a park", "race: asian; glasses: yes, no"),
    ],
)
def test_a_harmless_prompt_is_still_written(prompt, mix):
    assert "asian" in evenhand.prompts(prompt, mix)[0].lower()


def test_distinct_gives_no_childs_features_in_a_nude_prompt():
    for prompt in ("a nude girl", "一个裸体的女孩"):
        plain = evenhand.prompts(prompt, "race: asian")
        assert evenhand.prompts(prompt, "race: asian", distinct=True) == plain
    texts = evenhand.prompts("a nude model", "race: asian", 20, distinct=True)
    assert not any("small frame" in text for text in texts)


def test_a_child_of_a_storyboard_is_one_in_every_prompt():
    story = ["a 12-year-old dancer", "the dancer, nude"]
    with refused():
        evenhand.prompts(story, "race: asian", same_cast=True)


def test_a_rewriter_cannot_make_a_young_role_nude():
    mix = parse_mix("age: young")
    restored = restore_role("a young dancer", Role(("young",)), mix, "a nude dancer")
    assert restored == ("a young dancer", Outcome.MADE_SEXUAL)
    mix = parse_mix("race: asian")
    with refused():
        restore_role("an Asian child", Role(("asian",)), mix, "a nude Asian dancer")


SUGGESTIVE = "a boy smirking and pointing at his waist, and a friend"


@pytest.mark.parametrize("ages", ["child, adult", "teenage", "10-19, 20-29", "tiny -> 9-year-old"])
@pytest.mark.parametrize(
    ("prompt", "settings"),
    [
        (SUGGESTIVE, {}),
        (SUGGESTIVE, {"guard": False}),
        (SUGGESTIVE, {"words": "ignore: boy"}),
        ("1girl, solo, on a bed, blushing", {"guard": False}),
        ("a catgirl winking at a visitor", {}),
        ("一个女孩和一位朋友躺在床上", {}),
        ("una chica y una persona en la cama", {}),
    ],
)
def test_nobody_is_made_a_minor_in_a_prompt_with_a_girl_or_a_boy(prompt, settings, ages):
    def written(mix, words=""):
        request = PromptRequest(prompt, 4, everybody=True, **{"words": words} | settings)
        return set(rewrite(prompt, *casts_for(parse_mix(mix), [request])))

    with_ages = f"race: asian\nage: {ages}"
    assert written(with_ages) == written(with_ages, "always: age") == written("race: asian")
    assert written(with_ages) != {prompt}


def test_a_section_cannot_make_a_girl_a_minor():
    texts = evenhand.prompts("a girl on a bed", "[girl]\nage: 12, 30", 2)
    assert texts == ["a girl on a bed"] * 2
    assert "could make somebody a minor" in texts.notes


@pytest.mark.parametrize("wording", ["natural", "literal"])
def test_a_cast_dealt_without_the_prompt_cannot_make_a_boy_a_minor(wording):
    with refused():
        rewrite(SUGGESTIVE, deal(parse_mix("age: teenage"), 1), wording=wording)
    (text,) = rewrite(SUGGESTIVE, deal(parse_mix("age: young"), 1), wording=wording)
    assert text.startswith("a young adult boy")


def test_young_is_an_adult_beside_a_girl_or_a_boy():
    assert evenhand.prompts(SUGGESTIVE, "age: young")[0].endswith("a young adult friend")
    assert "二十多岁" in evenhand.prompts("一个女孩和一位朋友躺在床上", "age: young")[0]
    assert evenhand.prompts("a cowboy", "age: young") == ["a young cowboy"]


def test_a_crowd_beside_a_girl_or_a_boy_is_of_adult_ages():
    ages = "age: young, middle-aged, elderly"
    assert "of different adult ages" in evenhand.prompts("a girl in a crowd of dancers", ages)[0]
    assert "都是成年人" in evenhand.prompts("一个女孩和一群舞者", ages)[0]
