"""Japanese."""

from ....mix.meanings import Topic
from .. import language as kinds
from ..grammar import AsianGrammar, Phrases
from ..language import FEMALE, MALE, Cues, any_of, kinds_by_noun

GRAMMAR = AsianGrammar(
    code="ja",
    nouns=kinds_by_noun(
        {
            kinds.PERSON: "人",
            kinds.FIGURE: "人物 被写体 キャラクター 主人公",
            kinds.ANYBODY: """
                学生 生徒 友人 友達 患者 観光客 旅行者 旅人 乗客 選手 アスリート 歌手 ダンサー
                魔法使い 冒険者 忍者
                日本人 外国人 アイドル ランナー サーファー
                """,
            kinds.WORKER: """
                医者 医師 外科医 歯科医 獣医 看護師 薬剤師 教師 先生 教授 エンジニア 技術者 科学者
                研究者 弁護士 裁判官
                警察官 警官 消防士 兵士 パイロット 宇宙飛行士 料理人 シェフ パン職人 職人 店員
                バリスタ 作業員 労働者
                農家 農夫 漁師 芸術家 アーティスト 画家 音楽家 ミュージシャン 記者 会社員 社長
                経営者 起業家 プログラマー
                建築家 作家 写真家 カメラマン 整備士 大工 運転手 戦士 騎士 剣士 侍 探偵 海賊 俳優
                モデル デザイナー
                美容師 大学生 大人 ビジネスパーソン
                """,
            kinds.WOMAN: "女性 女 女の人 美女 婦人 女王 王女 姫 魔女 花嫁 妻 女優 主婦 メイド 巫女 女神 女子",
            kinds.MAN: "男性 男 男の人 紳士 王子 僧侶 花婿 夫 サラリーマン ビジネスマン 男子 イケメン",
            kinds.WOMAN_OF_AN_AGE: "女の子 老婆 おばあさん おばあちゃん おばさん お姉さん ギャル",
            kinds.MAN_OF_AN_AGE: "青年 おじいさん おじいちゃん おじさん お兄さん",
            kinds.PERSON_OF_AN_AGE: "老人 高齢者 お年寄り 若者",
            kinds.GIRL: "少女 美少女 女子高生 女子高校生",
            kinds.BOY: "少年 男の子",
            kinds.CHILD: "子供 子ども こども 小学生 中学生 高校生",
            kinds.BABY: "赤ちゃん 赤ん坊",
            kinds.DAUGHTER: "娘",
            kinds.SON: "息子",
            kinds.MOTHER: "母親 母 お母さん",
            kinds.FATHER: "父親 父 お父さん",
            kinds.GRANDMOTHER: "祖母",
            kinds.GRANDFATHER: "祖父",
            kinds.COUPLE: "カップル 恋人",
            kinds.SPOUSES: "夫婦 男女",
            kinds.FAMILY: "家族 親子",
            kinds.CROWD: "人々 群衆 人混み 観客",
        }
    ),
    before_a_noun=r"(?:(?<![一-鿿\dァ-ヶ])|(?=[^人女男夫母父姫娘侍妻メモ]|[女男][性子の]|人[物々])"
    r"|(?<=[性ンツ])(?=モデル))(?!(?<=彼)女|(?<=\d )人)",
    after_a_noun=r"(?![一-鿿ァ-ヶー])(?!の(?:よう|服|制服|衣装|帽子|親?指|手|腰)|向け|らし|が[^、。]{0,8}かのよう)|(?=[\d一二三四五六]+[人名]|達)",
    compound="[一-鿿ァ-ヶー]{0,8}$",
    count_before=r"(?P<number>[一二三四五六\d]+)\s?[人名]の[^、。をがはに]{0,12}$",
    count_after=r"[がは]?\s?(?P<number>[一二三四五六\d]+)\s?[人名]",
    numbers=dict(zip("一二三四五六", range(1, 7), strict=True)),
    many_before="(?:大勢|多く|たくさん|数人|複数)の[^、。をがはに]{0,8}$",
    many_after="たち|達|の(?:群れ|集団|グループ)",
    not_people=r"(?:3D|AI|CG|プラ|スケール|コンセプト)\s?モデル|人物(?:なし|は?不要)|人[のが]いない|彼ら|日本人(?=に見え|風)",
    space="",
    comma="、",
    full_stop="。",
    link="の",
    cues=Cues(
        female="彼女|女性|妊娠|妊婦",
        male="彼(?![女ら方])|男性|[髭鬚]|[ひヒ][げゲ]",
        topics={
            Topic.AGE: r"若[いき々]|年配|高齢|中年|初老|老[いけ]|年老|幼い|\d+\s?[歳才代]"
            r"|[二三四五六七八]十[歳代]",
            Topic.RACE: "[黒白]人|日本人|[日韓米英中][本国]人|(?:アジア|アフリカ|ラテン|ヨーロッパ"
            "|中東|インド|アラブ|アメリカ|フランス|ロシア|欧米|北欧)[系人]|(?:日本|韓国|中国"
            "|アジア|インド|中東)の?\\s?(?:若い)?@|日系|ハーフの",
            Topic.SKIN: "色白|色黒|(?:褐色|小麦色|白い|黒い|浅黒い|日焼けした"
            "|[磁陶]器のような|オリーブ色)の?肌",
            Topic.HAIR: "髪|ヘア|ブロンド|ポニーテール|ツインテール|ボブ|三つ編み",
            Topic.FACIAL_HAIR: "[髭鬚]|[ひヒ][げゲ]",
            Topic.EYES: "(?:青い|緑の|茶色の|色の)[目瞳]",
            Topic.BUILD: "細身|スリム|筋肉質|ぽっちゃり|体型|体格|長身|小柄",
        },
        reference=any_of(
            r"""
            参[照考](?:画像|写真) アップロード 添付 元の?(?:画像|写真) 入力画像 この(?:画像|写真)
            画像\s?[12１２] リファレンス
            この(?=人|女性|男性)
            (?:画像|写真)の(?=人物) 私の(?:顔|画像|写真) 提供された(?:画像|写真)
            """
        ),
        same_face="顔[^、。]{0,12}(?:変えず|変えない|変更しない|そのまま|維持|保持)|同じ顔",
        companion="と|隣|一緒",
        another="隣|横|別の|もう|背後|後ろ|背景|奥|向かい|[左右]",
        of_a_human="髪|ヘア|肌|表情|笑顔|着[たて用]|服装|衣装",
        not_male="ドレス|スカート|ワンピース|ハイヒール|ビキニ",
        east_asian_past="(?:江戸|平安|戦国|明治|鎌倉)時代",
        named=any_of(
            "アインシュタイン ナポレオン 織田信長 坂本龍馬 トランプ大統領 イーロン・マスク 大谷翔平 "
            "初音ミク 孫悟空"
        ),
        not_old="妊娠|妊婦|学生|生徒|美女|女子|男子|アイドル|姫",
        not_elderly="[黒茶赤]髪|黒い髪|ポニーテール|ツインテール",
        not_young="しわ|皺|白髪",
    ),
    phrases=Phrases(
        person={FEMALE: "女性", MALE: "男性", "": "人"},
        child={FEMALE: "女の子", MALE: "男の子", "": "子ども"},
        one_is="",
        each_is="",
        group_is="{noun}は、{role}です",
        crowd_has="{noun}の顔ぶれはさまざまで、{role}などがいます",
        last_in_a_list="と",
    ),
)
