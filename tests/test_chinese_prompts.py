"""Longer Chinese prompts: who is pictured, who is the same person again, and where a role goes."""

import json
import re

import pytest

import evenhand
from support.one_prompt import VARIED, written

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    "prompt",
    [
        "身份鎖定。一位女子在湖邊散步",
        "一位女子在湖边散步，使用参考脸部",
        "一位男子在钓鱼，100% 相同的面部特征",
        "一位男子在钓鱼（脸部必须 100% 相同）",
        "让参考图片中的男性和女性一起跳舞",
        "沙滩上，照片中的男子在放风筝",
        "一位女子在看书，表情与原始影像一致",
        "以「参考图」为准，一位男子在钓鱼",
        "光线柔和，画面中的人物穿着大衣。衣着不限，请沿用参考照片中的人物。",
        '{"reference_image": {"use": true}, "prompt": "一位女子在看书"}',
    ],
)
def test_somebody_from_a_supplied_picture_is_left_alone(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    "prompt",
    [
        '{"image_type": "肖像", "prompt": "一位女子在看书"}',
        "一位女子在看书，原始照片，胶片颗粒",
        "一位女子在看书，保留自然的脸部纹理",
        "一位女子在看书，侧光保留了脸颊的高光",
        "提示词 1（第一张图片）：一位女子在看书",
        "图像 1 提示词：“一位女子在看书” 图像 2 提示词：“一只猫在窗台上睡觉”",
        "受安迪·沃霍尔启发，一位女子在看书",
        "毛孔和绒毛清晰可见，一位女子在看书",
    ],
)
def test_words_that_only_seem_to_say_who_it_is_do_not_stop_a_role(prompt):
    assert "一位年长的黑人女子在看书" in written(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "街头人像，主角为 [NAME]，她留着长发",
        "一位女性在唱歌，长相酷似 玛丽亚·洛佩兹",
        "一位女性在唱歌，灵感来自 Nora Quill 的形象",
        '{"subject": {"name": "Nora Quill", "gender": "女性"}}',
        "比赛现场，管小虎做着空翻，观众们在鼓掌",
    ],
)
def test_a_name_or_a_blank_for_one_is_left_alone(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    "prompt",
    [
        "桌上放着一个设计师手提包",
        "背景：一个家庭浴室场景",
        "卡片上用清晰的墨水手写着问候",
        "一扇敞开的园门，邀请游客进入",
        "墙上装着按钮，参观者可以通过与墙壁互动来点灯",
        "角色：地理学家和设计师。 输入：一座岛屿",
        "一只小象紧跟着母亲，走过草原",
        "一只穿着风衣的狐狸侦探在看脚印，呈现出复古侦探故事插画的质感",
        "一个由冰块雕琢而成的人站在湖面上",
        "画面主体是两只海獭，它们穿着雨衣",
        "一个拟人化国际象棋骑士正在奔跑",
        "店长是一只系着头巾的柴犬",
        "剪纸灯箱，光线穿过纸层，画面的主体在中央",
    ],
)
def test_a_noun_for_nobody_in_the_picture_gets_no_role(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("一个留着灰发的角色直视观众", "一个留着灰发的年长黑人女性角色直视观众"),
        ("1男，单人，围巾，雪地，微笑", "1男，黑人，年长，单人，围巾，雪地，微笑"),
        ("黄昏的麦田。她穿着风衣", "黄昏的麦田。一位年长的黑人女性穿着风衣"),
        ('{"subject": {"type": "年轻男子"}}', '{"subject": {"type": "年轻黑人男子"}}'),
        ('{"描述": "年轻女子被花瓣包围"}', '{"描述": "年轻黑人女子被花瓣包围"}'),
        (
            "染坊里，染工们在晾布",
            "染坊里，染工们在晾布。这些染工都是年长的黑人女性。",
        ),
    ],
)
def test_a_person_with_no_usual_noun_phrase_is_found(prompt, expected):
    assert written(prompt) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "一位女子坐在船头。夕阳下，一位女性望着远方。",
        '{"gender": "女性", "identity": "钟表匠"}',
        '{"intro": "主角穿着斗篷", "gender": "女性", "identity": "一位高贵的人物"}',
        "一个小孩子站在雨里。孩子身穿雨衣",
        "一位成年人 男性 站在门口",
        "一位年轻人 留着短发的男性 站在门口",
        "一位骑士，作为 古堡 的守护者，站在门口",
        "左侧为全身照，模特为 短发 男性，留短须",
        "展现一位真实人物，捕捉一名正在钓鱼的男子",
        "一位女模特趴在草地上，像一位调皮的女王",
        "1男孩，单人，室内，托盘，杯子，微笑，红茶，窗户，蛋糕，女仆，围裙",
    ],
)
def test_one_person_under_two_nouns_gets_one_role(prompt):
    assert written(prompt, "race: black").count("黑人") == 1


def test_somebody_who_is_set_beside_the_first_gets_a_role_too():
    assert (
        written("一位女子坐在船头。在她旁边，一位女士望着远方。", "race: black").count("黑人") == 2
    )


def test_a_group_is_described_once():
    assert written("一群工人在铺路。远处也有一些人在休息。", VARIED).count("有男有女") == 1


def test_people_who_are_summed_up_get_no_second_role():
    prompt = "一位医生和一位护士在交接，两个人都戴着口罩，这两位同事很专注"
    assert written(prompt, "race: black").count("黑人") == 2


def test_onlookers_who_all_do_something_are_a_crowd():
    assert "有男有女" in written("烟花升起，围观的人都在鼓掌", VARIED)


def test_a_job_in_a_list_of_scenery_is_a_crowd():
    prompt = (
        "一座大桥正在峡谷上空合龙，钢缆在阳光下闪闪发亮，云雾缭绕。微小的工人、吊车和卡车围着桥塔。"
    )
    assert written(prompt, VARIED).startswith(f"{prompt}这些工人中有男有女")


@pytest.mark.parametrize(
    "prompt",
    ["一位女士和她的女儿在吃早餐", "两个长相完全相同的女孩", "一家人坐在沙发上，一个男孩在看书"],
)
def test_relatives_share_a_race(prompt):
    for text in evenhand.prompts(prompt, "race: white, black", 8):
        assert ("白人" in text) != ("黑人" in text)


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("一位成年男性在跑步", "一位年长黑人男性在跑步"),
        ("一位老渔民在补网", "一位老年黑人女渔民在补网"),
        ("一位 女性 模特在走秀", "一位 年长的黑人女性 模特在走秀"),
        ("一个精灵少年在射箭", "一个黑人精灵少年在射箭"),
        ("一位运动型男士在举重", "一位年长的黑人运动型男士在举重"),
        (
            "中心人物戴着帽子、留着胡子",
            "中心人物戴着帽子、留着胡子。画面中的人物是一位年长的黑人男性。",
        ),
    ],
)
def test_a_role_stands_in_natural_order(prompt, expected):
    assert written(prompt) == expected


def test_a_youthful_age_leaves_the_word_for_adult_in_place():
    assert "成年男性" in written("一位成年男性在跑步", "age: young")


def test_each_of_a_group_has_the_gender_that_is_stated_for_all():
    texts = evenhand.prompts("两位女性模特在走秀", "age: young, elderly", 8)
    assert "两位女性模特在走秀。这两位模特中，一位是年轻的女性，另一位是年长的女性。" in texts


@pytest.mark.parametrize(
    ("subject", "added"),
    [
        ({"gender": "男性"}, {"age": "年长", "ethnicity": "黑人"}),
        ({"性别": "男性"}, {"年龄": "年长", "族裔": "黑人"}),
        ({"pose": "主体穿着风衣"}, {"gender": "女性", "age": "年长", "ethnicity": "黑人"}),
    ],
)
def test_a_person_who_is_given_as_fields_gets_fields(subject, added):
    prompt = json.dumps({"subject": subject}, ensure_ascii=False)
    assert json.loads(written(prompt)) == {"subject": subject | added}


@pytest.mark.parametrize(
    ("prompt", "mix"),
    [
        ("一位苍白的年轻女性", "race: black"),
        ("一位女子，肤质如瓷", "race: black"),
        ("一位女子，皮膚曬得發亮", "race: black"),
        ('{"subject": "一位女子", "skin_tone": "浅色"}', "race: black"),
        ('{"subject": "一位女子", "age": "25-30"}', "age: elderly"),
        ("一位女子，20 出头", "age: elderly"),
        ('{"subject": {"type": "男性"}, "tags": ["时尚模特"]}', "gender: female"),
    ],
)
def test_what_is_stated_in_other_words_is_kept(prompt, mix):
    assert written(prompt, mix) == prompt


def test_traditional_characters_are_read_and_written():
    assert written("一位偵探穿著風衣，旁邊是一隻鸚鵡廚師", "race: black").count("黑人") == 1
    assert written("廣場上的人群", VARIED).startswith("廣場上的人群。人群中有男有女")
    assert written("一位財經評委", "race: black") == "一位黑人財經評委"


@pytest.mark.parametrize(
    "prompt",
    [
        "一位女士抱着一只可爱的小猫",
        "一位画家扎着马尾",
        "一位女士微微脸红",
        "一位男士天真地笑着",
        "一位园丁在系丝带",
        "一位教授走在校园里",
        "一位女士穿着泳装",
    ],
)
def test_what_anybody_may_be_or_do_leaves_old_age_open(prompt):
    assert "年长" in written(prompt, "age: elderly")


@pytest.mark.parametrize("prompt", ["一位可爱的店员", "一位天真的店员", "一位梳着丸子头的店员"])
def test_a_youthful_look_rules_out_only_old_age(prompt):
    assert written(prompt, "age: elderly") == prompt
    assert "中年" in written(prompt, "age: middle-aged")


@pytest.mark.parametrize("prompt", ["一位成熟的男士", "一位留着白胡子的木匠"])
def test_a_mature_look_rules_out_youth(prompt):
    assert written(prompt, "age: young") == prompt


def test_one_persons_looks_do_not_narrow_the_ages_of_a_crowd():
    assert "年长" in written("一群乘客望着一张短裙海报", "age: elderly")


@pytest.mark.parametrize(
    ("prompt", "mix", "expected"),
    [
        ("一名士兵在站岗", "gender: male", "一名男性士兵在站岗"),
        ("一位旅行者在休息", "gender: female", "一位女性旅行者在休息"),
        ("一位渔夫在撒网", "gender: female", "一位渔夫在撒网"),
        ("一位 AI 工程师在开会", "race: black", "一位黑人 AI 工程师在开会"),
        ("一位科技工程师在开会", "race: black", "一位黑人科技工程师在开会"),
        ("一位女性扮演康复治疗师的角色", "race: black", "一位黑人女性扮演康复治疗师的角色"),
        ("桥头的旗袍女子回眸一笑", "race: black", "桥头的黑人旗袍女子回眸一笑"),
        ("留着绿发的角色站在桥上", "race: black", "留着绿发的黑人角色站在桥上"),
        ("庙会上的一群游客", "race: east asian, black", "庙会上的一群游客。这些游客都是东亚面孔。"),
    ],
)
def test_a_role_is_worded_as_a_native_writer_would(prompt, mix, expected):
    assert written(prompt, mix) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "一座大理石雕像，一位骑士举着长剑",
        "一个戴着草帽的火焰角色",
        "海报，庆祝达到 8,000 名粉丝",
        "一排白杨立在路边，仿佛一队士兵。",
        "一张图表，体现对不同人群的关怀",
        "一幅静物画。画家使用了冷色，他偏爱蓝色",
        "黑白肖像，我侧身靠着墙，主体穿着大衣",
        '{"subject": "一位女子在看书", "face": {"preserve_original": true}}',
        '{"a": "女性", "b": "图1中的女性", "c": "她是一位高管", "d": "女性，作为一位高管站着"}',
    ],
)
def test_a_figure_that_is_not_ours_to_cast_is_left_alone(prompt):
    assert written(prompt) == prompt


def test_json_with_curled_quotation_marks_is_read():
    assert "黑人女子" in written("{“subject”: {“description”: “一位女子在看书”}}")


def test_members_of_a_pair_or_a_family_are_described_once():
    assert written("一男一女背靠背，女人在笑，男人在看书", "race: black").count("黑人") == 2
    assert "分别是" not in written("一家三口带着一个小孩", "age: young, elderly; race: black")


_LONG_OPENING = "一张深蓝色的海报，上面有齿轮和电路，光线柔和，构图对称，细节清晰，"


@pytest.mark.parametrize(
    "prompt",
    [
        "<instruction> 输入 A 是一种乐器。画出它的作坊，工匠站在桌旁",
        "为 茶叶 执行此操作：两位商人站在地图上",
        _LONG_OPENING + "程序员与科技主题",
        "一张标识图，图标要简单（例如：儿童、孕妇）",
        "为孩子们制作一张字母表",
        "一张版式图，人们的视线从左到右",
        "我会提供一位画家，请画出其调色盘",
        "一座高塔像一位沉默的卫兵站岗一样立在海边",
        "一张卡片，印着一位名人",
        "一位女子在看书，脸部与来源图像相同",
        "一位时尚的我，在街头，主体穿着大衣",
        "只改右边的男子",
        "一个皮革邮差包，他把它放在桌上",
        "别把我一个人留在这里",
        "以这些人为主角做一张海报",
        "一件灰色乐队印花上衣",
        "影棚肖像，仅使用提供的人物。主体身穿卫衣，留着短发",
        "一间客厅，抛光的人字形地板",
        "一张清晰的数位编辑，色调柔和",
        "一名学生拍的风景照",
        "一位模特 emma watson，在看书",
        "影棚肖像，主角是 [CHARACTER]，她穿着大衣",
        "特写，歌手 Zoë Åberg 在唱歌",
        "emma watson 这位女子在看书",
        '{"gender": "女性",\n "name": "Nora Quill", "look": {"eyes": "面部清晰"}}',
    ],
)
def test_examples_templates_and_particular_people_get_no_role(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    "prompt",
    [
        "一位年轻的韩裔女子",
        "一位年轻女子，古铜色阳光亲吻般肤色",
        "一位年轻的白人复古风格男模特在走路",
    ],
)
def test_a_race_in_the_persons_phrase_is_kept(prompt):
    assert written(prompt) == prompt


@pytest.mark.parametrize(
    ("prompt", "noun"),
    [
        ("矿工在井下劳作。他们满脸是汗", "矿工"),
        ("剑客在竹林里对决", "剑客"),
        ("广场上，周围是小贩和鸽子", "小贩"),
        ("微型工人正在粉刷一只苹果", "工人"),
    ],
)
def test_a_bare_job_that_names_several_is_a_crowd(prompt, noun):
    assert f"这些{noun}中有男有女" in written(prompt, "gender: female, male")


@pytest.mark.parametrize(
    "prompt",
    [
        "两位女子在厨房里。左边的女子站着，右边的女子舔着朋友的脸颊。",
        "一位女子在看书，明显为成年人（二十岁以上）",
        "一位女子喊道：“Hello, brothers”（兄弟们，你好）",
        "一组新娘肖像，捕捉了一位微笑的女性",
        "人群在跳舞，一群宅男在欢呼",
        "一群登山者在赶路。三名登山者走过冰缝",
    ],
)
def test_nobody_is_described_a_second_time(prompt):
    assert written(prompt, "race: black").count("黑人") == 1


def test_the_same_noun_in_another_scene_has_the_same_role():
    prompt = "一位女子在海边。另一个场景在后院，一位女子在浇花。"
    for text in evenhand.prompts(prompt, "race: black, white", 4):
        assert text.count("黑人") != 1


def test_the_members_of_a_family_share_a_race():
    prompt = "一个三口之家：一个小女孩、一位女士和一位男士"
    for text in evenhand.prompts(prompt, "race: black, white", 8):
        assert not ("黑人" in text and "白人" in text)


def test_a_pronoun_straight_after_a_further_person_states_their_gender():
    assert "男" not in written("一位女士坐在台下。一位歌手在台上，她闭着眼睛", "gender: male")


@pytest.mark.parametrize(
    ("prompt", "mix", "expected"),
    [
        ("江南的清晨，船工在摇橹", "race: east asian, black", "江南的清晨，东亚面孔的船工在摇橹"),
        ("一位宋代的画师在作画", "race: east asian", "一位宋代的东亚画师在作画"),
        ("一位穿雨衣的娇小女子", "race: black", "一位穿雨衣的娇小黑人女子"),
        ("幼儿女儿坐在车厢里", "age: elderly", "幼儿女儿坐在车厢里"),
        ("一位农夫在犁地", "gender: male; race: black", "一位黑人农夫在犁地"),
        ("一位老师傅在修表", "gender: female", "一位老年女师傅在修表"),
        ("一位年轻人在跑步", "race: white", "一位年轻白人在跑步"),
        ("一位专业厨师在切菜", "race: black", "一位黑人专业厨师在切菜"),
        ("一位大波浪棕发美女在看书", "age: young", "一位大波浪棕发的年轻美女在看书"),
        ("画出这家人在吃饭", "race: black", "画出这个黑人家庭在吃饭"),
        ("红色的背景，她穿着风衣。", "race: black", "红色的背景，她穿着风衣。她是一位黑人女性。"),
        ("年轻女性侧面轮廓，红色灯光", "race: black", "年轻黑人女性侧面轮廓，红色灯光"),
        ("男性、围巾、雪地、微笑、单人", "race: black", "男性、黑人、围巾、雪地、微笑、单人"),
        (
            "{“a”: {“gender”: “女性”, “pose”: “站立”}}",
            "race: black",
            "{“a”: {“gender”: “女性”, “ethnicity”: “黑人”, “pose”: “站立”}}",
        ),
    ],
)
def test_a_role_suits_its_noun_and_its_scene(prompt, mix, expected):
    assert written(prompt, mix) == expected


@pytest.mark.parametrize(
    ("prompt", "mix", "pattern"),
    [
        (
            "2女孩，雪地，围巾，微笑，动漫",
            "race: black, white",
            "2女孩，一个是.人，另一个是.人，雪地",
        ),
        ("三个男孩在踢球", "race: black, white", "这三个男孩中，两个是.人，一个是.人。"),
        ("三位男子在下棋", "age: young, middle-aged", "这三位男子中，两位是.{2}人，一位是.{2}人。"),
        ("两位女子在下棋", "race: black, white; age: young, elderly", "这两人中，一位是"),
    ],
)
def test_a_counted_group_is_described_without_repeating_its_noun(prompt, mix, pattern):
    assert any(re.search(pattern, text) for text in evenhand.prompts(prompt, mix, 8))


def test_whoever_helps_the_sitter_of_a_portrait_is_somebody_else():
    assert written("新娘的肖像，一位女子为她整理头纱", "race: black").count("黑人") == 2
