"""Korean."""

from ....mix.meanings import Topic
from .. import language as kinds
from ..grammar import AsianGrammar, Phrases
from ..language import FEMALE, MALE, Cues, any_of, kinds_by_noun

_NUMBER = r"(?P<number>한|두|세|네|다섯|여섯|\d+)"
GRAMMAR = AsianGrammar(
    code="ko",
    nouns=kinds_by_noun(
        {
            kinds.PERSON: "사람",
            kinds.FIGURE: "인물 피사체 캐릭터 주인공",
            kinds.ANYBODY: "학생 친구 환자 관광객 여행자 승객 손님 선수 운동선수 가수 댄서 무용수 "
            "마법사 모험가 한국인 아이돌",
            kinds.WORKER: """
                의사 외과의사 치과의사 수의사 간호사 약사 교사 선생님 교수 엔지니어 기술자 과학자
                연구원 변호사 판사
                경찰관 소방관 군인 병사 조종사 우주비행사 비행사 요리사 셰프 제빵사 점원 바리스타
                노동자 근로자 농부
                어부 예술가 화가 음악가 기자 회사원 직장인 직원 사업가 기업가 프로그래머 개발자
                건축가 작가 사진작가
                정비사 목수 운전사 전사 탐정 해적 배우 모델 디자이너 미용사 대학생 어른
                """,
            kinds.WOMAN: "여성 여자 여인 미녀 숙녀 여왕 공주 마녀 신부 아내 여배우 주부 여신 여학생 여의사",
            kinds.MAN: "남성 남자 신사 왕자 스님 신랑 남편 남학생 미남",
            kinds.WOMAN_OF_AN_AGE: "아가씨 아주머니 아줌마",
            kinds.MAN_OF_AN_AGE: "청년 아저씨",
            kinds.PERSON_OF_AN_AGE: "노인 어르신 젊은이",
            kinds.GIRL: "소녀 여자아이 여고생",
            kinds.BOY: "소년 남자아이",
            kinds.CHILD: "아이 어린이 청소년 초등학생 중학생 고등학생",
            kinds.BABY: "아기",
            kinds.DAUGHTER: "딸 언니 누나 여동생",
            kinds.SON: "아들 오빠 남동생",
            kinds.MOTHER: "어머니 엄마",
            kinds.FATHER: "아버지 아빠",
            kinds.GRANDMOTHER: "할머니",
            kinds.GRANDFATHER: "할아버지",
            kinds.COUPLE: "커플 연인",
            kinds.SPOUSES: "부부 남녀",
            kinds.FAMILY: "가족",
            kinds.CROWD: "군중 관중 인파",
        }
    ),
    before_a_noun="(?<![가-힣])",
    after_a_noun="(?=들?(?:[이가은는을를의과와도만로]|으로|에게|입니다|이다|이며|이고|이랑"
    "|랑)?(?![가-힣]))(?! (?:복장|의상|스타일|유니폼|옷|모자|인장|디자인|중심|가운))",
    compound="(?:\\S*아시아 |한국 |일본 |성인 )?(?:[여남][성자] )?"
    "(?:(?:패션|축구|야구|농구|우주|치과|외과|애니메이션|만화|게임) )?$",
    count_before=rf"(?<![가-힣]){_NUMBER}\s?(?:명의 (?:\S+ ){{0,2}}|(?<=\s))$",
    count_after=rf"[이가]? {_NUMBER}\s?명",
    numbers=dict(zip("한 두 세 네 다섯 여섯".split(), range(1, 7), strict=True)),
    many_before=r"(?:많은|여러|무리의) (?:\S+ )?$",
    many_after="들",
    not_people=r"(?:3D|AI|축소|미니어처|콘셉트|컨셉) 모델|\[모델|의인화된? \S+ 캐릭터"
    r"|(?:사람|인물)[이은]? 없|아이 ?(?:레벨|라인|섀도|메이크업)|인물 "
    r"사진(?=[^.]*(?:여성|남성|여자|남자))",
    space=" ",
    comma=", ",
    full_stop=".",
    link="",
    cues=Cues(
        female="그녀|여성|여자|임신",
        male=r"\b그[는의가를]\b|남성|남자|수염",
        topics={
            Topic.AGE: r"젊은|어린|중년|노년|나이 ?(?:든|많은|지긋)|늙은|고령|\d+\s?(?:세(?!기)|살)|\d0\s?대",
            Topic.RACE: "[흑백]인|동양인|서양인|혼혈|(?:한국|일본|중국|아시아|아프리카|인도|유럽|라틴"
            "|중동|미국|러시아)(?:[인계]| (?:젊은 )?@)",
            Topic.SKIN: r"(?:하얀|흰|밝은|창백한|어두운|검은|갈색|구릿빛|그을린|도자기 같은|빛) 피부",
            Topic.HAIR: "머리카락|헤어|[금흑은백단장]발|(?:긴|짧은|색|은|곱슬|생) ?머리|포니테일",
            Topic.FACIAL_HAIR: "수염",
            Topic.EYES: "(?:파란|푸른|초록|색) 눈",
            Topic.BUILD: "날씬|마른|근육질|통통|체형|체격|몸매",
        },
        reference=any_of(
            r"""
            참[조고]~?(?:이미지|사진) 업로드 첨부 원본 레퍼런스 입력~이미지
            \b이~(?:이미지|사진)[을를의] 이미지~?[12]\b
            (?:사진|이미지)~속 \b(?:내|제)~(?:얼굴|사진) 제공된~(?:이미지|사진) 참조로
            참고용 \b이~(?=(?:두~)?(?:사람|남자|여자|남성|여성|인물))
            """
        ),
        same_face="얼굴[^.,]{0,16}(?:유지|바꾸지|변경하지|그대로)|(?:같은|동일한) 얼굴",
        companion="[와과] |옆|함께",
        another="옆|다른|뒤|배경|맞은편|왼쪽|오른쪽",
        of_a_human="머리|헤어|피부|표정|미소|입[은고]|의상",
        not_male="드레스|치마|스커트|원피스|하이힐|비키니",
        east_asian_past="(?:조선|고려|에도|삼국) ?시대",
        named=any_of("유명인 아인슈타인 나폴레옹 세종대왕 이순신 손흥민 아이유 트럼프 일론~머스크"),
        not_old="임신|학생|미녀|미남|아이돌|공주",
        not_elderly="흑발|(?:검은|갈색) (?:긴 )?머리|포니테일",
        not_young="주름진 얼굴|백발|흰머리",
    ),
    phrases=Phrases(
        person={FEMALE: "여성", MALE: "남성", "": "사람"},
        child={FEMALE: "여자아이", MALE: "남자아이", "": "아이"},
        one_is="",
        each_is="",
        group_is="이들은 각각 {role}입니다",
        crowd_has="이들 중에는 {role} 등 다양한 사람이 있습니다",
        last_in_a_list="과 ",
    ),
)
