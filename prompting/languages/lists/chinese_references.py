"""How a Chinese prompt points to a picture that the user supplies."""

from ..language import any_of

_PICTURE = "(?:图片|图像|影像|照片|相片|肖像|人像|自拍|图)"
_FACE = "(?:面[部容孔貌]|五官|长相|[相容样]貌|脸)"
_IDENTITY = "身[份分]"
_SOMEBODY = "(?:[男女]|人(?!群)|主体|角色|模特)"
_IN_THE_CLAUSE = "[^，。,]"

_CALLED_A_REFERENCE = rf"""
    参[考照]{_IN_THE_CLAUSE}{{0,2}}{_PICTURE} {_PICTURE}参考 （参考） [与配]参考(?!风格)
    参考{_IN_THE_CLAUSE}{{0,4}}{_FACE} (?:{_FACE}|{_IDENTITY}){_IN_THE_CLAUSE}{{0,8}}参考
    参考(?:人物|角色|对象|中) 角色(?:设计)?参考
    """
_SUPPLIED = rf"""
    上传(?!进度|按钮) 所附 附[图件上] 随附 附[带加]的?{_PICTURE} (?:输入|提供|给定|所给)的?{_PICTURE}
    提供的人物 我[发给传]你?的{_PICTURE} user~portrait input~image use_reference ^主体图像
    (?<![光水能资电])源{_PICTURE} 原(?:图|照片) 原始(?:人物|输入|主体|{_FACE})
    (?<=[与据于照循持留的用])原始{_PICTURE} 原始{_PICTURE}(?=[中里的])
    """
_NUMBERED = rf"""
    \b(?:image|img)~?[1-9]\b {_PICTURE}\s?(?-i:[A-C])(?![a-z])
    (?<![构视插地绘])(?:图[片像]?|影像)\s?[1-9一二三](?![\d个位名张幅:：xX×.]|\s?提示)
    第[一二三]张{_PICTURE}(?![片像]|中?\s?[，：:（）—])
    """
_POINTED_AT = rf"""
    (?:[将把以用照]|根据|基于|编辑|修[复改]|更改|保[留持])(?:此|这[张幅个]?|该[张幅个]?){_PICTURE}
    [将把让给为]{_PICTURE}[中里上] [将把]{_PICTURE}(?=[变改转做]) ^{_PICTURE}[中里]的
    (?<![张幅这该此插构])(?:照片|图片|图)中的(?={_SOMEBODY})
    (?:[将把让给]|生成一张)(?:此人|该[男女人]) ^[^。角主]{{0,30}}(?:该|此|同一)(?:角色|主体)
    (?:[将把让给]|根据\s?)这[个位名两](?=[个位]?(?:年轻)?{_SOMEBODY}) 包含这[两三]个人 以这些人
    将(?:主体|人物|角色)(?=转[化换变]) 只改(?=[左右中]|{_SOMEBODY}) 对{_PICTURE}进行 ^一张人物照片
    """
_THE_USER = rf"""
    [将把让给]我(?=[画变做放换打P]) 我的(?:形象|{_FACE}|{_PICTURE}) [你您]的(?:{_FACE}|照片|自拍)
    (?<![一-鿿])我(?=身?穿着|身穿|正?[站坐躺走靠]在|侧身|以.{{2,8}}姿[势态])
    [（(]我[）)] 的我(?=[，。,]) 我真实的 我的?[左右]?半?边?脸 [和与]我(?:一模一样|完全)
    """
REFERENCE = any_of(_CALLED_A_REFERENCE + _SUPPLIED + _NUMBERED + _POINTED_AT + _THE_USER)
BORROWED_THING = (
    r"[^，。,转变改做人脸]{0,9}?(?:夹克|服装|衣服|鞋|产品|商品|标志|包包?|logo)"
    r"|[中里上]?(?:的|仅?作为|仅?用于)?(?:风格|色调|背景|场景|姿势完全)"
)

# Light can 'keep' a face too, and so can a style that keeps it natural or sharp.
_UP_TO_THE_FACE = f"(?:(?!自然|写实|细致|有机|高光){_IN_THE_CLAUSE}){{0,12}}"
_OF_ITS_RENDERING = "表情|光|颊|细节|边缘|对焦|焦点|无畸|.{0,2}清晰"
SAME_FACE = any_of(
    rf"""
    (?:保[持留](?!了(?!原|精确))|不[要得]?[改更][变改]|勿[改更][变改]|使用(?:精确|未)|继承){_UP_TO_THE_FACE}(?:{_FACE}|{_IDENTITY})(?!部?(?:{_OF_ITS_RENDERING}))
    {_FACE}{_IN_THE_CLAUSE}{{0,10}}(?:不变|一致|一如既往|%\s?相[同似]) 同一张脸 换脸 %\s?相同的{_FACE}
    {_IDENTITY}(?:锁定|一致|保留|得以保) 锁定{_IDENTITY}
    无需修[饰改]{_IN_THE_CLAUSE}{{0,4}}{_FACE} 保持原样 其[余它□]+(?:部分)?(?:保持)?不变
    """
)
