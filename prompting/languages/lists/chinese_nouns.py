"""The Chinese nouns for people, in simplified characters."""

from .. import language as kinds
from ..language import kinds_by_noun

NOUNS = kinds_by_noun(
    {
        kinds.PERSON: "人 人士",
        kinds.FIGURE: "人物 角色 主体 主角 主人公 身影 人影 对象",
        kinds.ANYBODY: """
            学生 同学 朋友 好友 伙伴 游客 旅客 乘客 顾客 客人 行人 路人 旅人 旅行者 背包客 病人 患者
            读者 玩家
            舞者 歌手 选手 球员 运动员 跑者 滑板手 冲浪者
            登山者 骑手 拳手 明星 骑行者 村民 居民 市民 邻居 志愿者 学徒
            英雄 超级英雄 冒险者 冒险家 探险者 魔法师 巫师 法师 小丑 忍者 幸存者 粉丝 球迷 观众 用户
            访客 食客 信徒
            黑人 白人 亚洲人 中国人 日本人 韩国人 美国人 欧洲人 非洲人 印度人 外国人 残疾人 盲人
            慢跑者 学子 露营者 丑角 陌生人 通勤者 参观者 旁观者 爱好者 流浪者 朝圣者 漫游者
            时尚爱好者 时尚达人 时尚博主 行者 客户 嘉宾 宾客 听众 住户 伤员 病患
            队员 学员 新手 守门员 车手 棋手 球手 歌者 武者 舞蹈演员 乞丐 难民 囚犯 小偷 盗贼 路人甲
            """,
        kinds.WORKER: """
            医生 医师 大夫 护士 护工 牙医 兽医 中医 药剂师 治疗师 教师 老师 教授 讲师 校长 教练 学者
            研究员 研究生
            大学生 博士 专家 科学家 化学家 物理学家 生物学家 数学家 天文学家 考古学家 历史学家
            植物学家 哲学家 发明家
            工程师 程序员 开发者 黑客 建筑师 设计师 摄影师 会计 会计师 分析师 律师 法官 检察官 警察
            警官 警卫 保安
            保镖 侦探 特工 间谍 士兵 军人 军官 将军 战士 勇士 武士 骑士 剑客 剑士 侠客 刺客 游侠
            弓箭手 猎人 海盗
            牛仔 消防员 救生员 宇航员 航天员 飞行员 机长 船长 水手 司机 驾驶员 乘务员 快递员 外卖员
            邮递员 服务员
            侍者 店员 店主 收银员 售货员 销售员 管理员 职员 员工 白领 上班族 同事 经理 老板 总裁
            高管 秘书 助理
            首席执行官 企业家 创业者 创始人 商人 商贩 小贩 摊主 银行家 政治家 总统 市长 官员 领导
            记者 主持人 主播
            博主 网红 演员 导演 模特 模特儿 超模 艺人 偶像 艺术家 画家 画师 书法家 雕塑家 作家 诗人
            音乐家 钢琴家
            小提琴家 指挥家 舞蹈家 乐手 乐师 鼓手 吉他手 魔术师 厨师 主厨 大厨 面包师 糕点师 咖啡师
            调酒师 理发师
            化妆师 裁缝 工人 工匠 匠人 木匠 铁匠 钟表匠 电工 焊工 矿工 技工 技师 技术员 机械师
            修理工 清洁工 环卫工
            水管工 园丁 花匠 农民 农夫 农场主 渔民 牧民 牧羊人 探险家 拳击手 赛车手 裁判
            牧师 祭司 师傅
            手艺人 吟游诗人 工作人员 医护人员 研究人员 科研人员 演讲者 表演者 炼金术士 贵族
            管家 保姆 成年人 成人 客服
            法医 军医 郎中 助产士 护士长 理疗师 营养师 咨询师 麻醉师 急救员 护理员 医务人员 院长 主任
            交警 民警 刑警 特警 武警 巡警 警长 探长 探员 卫兵 哨兵 骑兵 步兵 卫士 侍卫 守卫 守护者 统帅
            指挥官 队长 舰长 狙击手 枪手 杀手 佣兵 角斗士 斗士 术士 隐士 修士 修仙者 道人 萨满 德鲁伊
            先知 贤者 智者 占卜师 召唤师 驯兽师 镖师 捕快 锦衣卫 大侠 浪人 领主 酋长 首领 族长 君主 使者
            信使 大臣 掌柜 伙计 店长 店家 茶农 果农 菜农 花农 农人 牧人 猎手 猎户 渔人 养蜂人 守夜人
            传承人 经纪人 制作人 制片人 音乐人 发言人 代言人 说书人 主理人 合伙人 投资人 职场人 打工人
            船工 船员 木工 技术工 建筑工 搬运工 维修工 挑山工 纺织工 油漆工 农民工 义工 社工 劳工 屠夫
            总监 董事长 主管 顾问 律师助理 议员 外交官 公务员 编辑 编剧 解说员 导游 向导 评委 考官 导师
            助教 幼师 作曲家 演奏家 歌唱家 漫画家 陶艺家 美食家 收藏家 旅行家 航海家 插画家 插画师 DJ
            摊贩 警探 舵手 太空人 茶博士
            邮差 投手 射手 健将 名将 新兵 老兵 驿卒 掌门 摔跤手 水兵 伞兵 学究 商家 厨子 戏子 琴师
            前台 销售 翻译 指挥 门卫 保洁 文员 职工 工作者 从业者 大师 创作者 圣骑士 领导人 建筑工人
            """,
        kinds.WOMAN: """
            女性 女人 女子 女士 妇女 妇人 美女 淑女 小姐 夫人 太太 妻子 新娘 孕妇 主妇 女郎 女友
            女朋友 阿姨 女王
            皇后 王后 公主 贵妃 宫女 侍女 仕女 女仆 女巫 魔女 修女 尼姑 仙女 仙子 女神 神女 侠女
            女侠 舞女 绣娘
            空姐 农妇 贵妇 老板娘 女主角 女主 女生 艺伎 御姐 闺蜜 巫女 名媛 女方
            产妇 宝妈 辣妈 靓女 才女 歌姬 舞姬 妖姬 圣女 天女 妃子 太后 女皇 女帝 格格 丫鬟 村姑 厨娘
            女模 伴娘 婶婶 姑姑 月嫂 佳人 丽人 女侍 女工 女警 女兵 女将 女星 花旦 郡主 公爵夫人
            """,
        kinds.MAN: """
            男性 男人 男子 男士 先生 绅士 帅哥 型男 壮汉
            汉子 硬汉 丈夫 新郎 男友 男朋友 叔叔 国王 皇帝 王子
            和尚 僧人 僧侣 道士 神父 公子 男主角 男主 男生 小哥
            书生 秀才 猛男 暖男 宅男 美男 男神 大汉 糙汉 大哥 少爷 王爷 太子 帝王 伯爵 公爵 太监 方丈
            男模 喇嘛 伴郎 舅舅 伯伯 奶爸 流浪汉 店小二 樵夫 渔夫 船夫 武僧 高僧 空少 驸马 国舅 皇子 亲王
            """,
        kinds.WOMAN_OF_AN_AGE: "女孩 女孩子 姑娘 少妇 大妈 大婶 大娘 老妪 "
        "阿婆 老妇 老妇人 老太太 老婆婆 小姐姐 妹子 辣妹",
        kinds.MAN_OF_AN_AGE: "男孩 男孩子 小伙 小伙子 大叔 大爷 老头 老汉 老翁 老先生 老僧 老伯",
        kinds.PERSON_OF_AN_AGE: "老人 老年人 老者 长者 中年人 年轻人 青年 老农 老师傅",
        kinds.GIRL: "小女孩 少女 美少女 女童 小姑娘 小丫头 萝莉 小女儿",
        kinds.BOY: "小男孩 少年 男童 正太",
        kinds.CHILD: "孩子 小孩 小孩子 儿童 孩童 小朋友 幼儿 青少年 "
        "小学生 中学生 初中生 高中生 牧童 学童 书童 孩儿",
        kinds.BABY: "婴儿 宝宝 新生儿 女婴 男婴",
        kinds.DAUGHTER: "女儿 孙女 姐姐 妹妹",
        kinds.SON: "儿子 孙子 哥哥 弟弟",
        kinds.PARENT: "家长",
        kinds.MOTHER: "母亲 妈妈",
        kinds.FATHER: "父亲 爸爸",
        kinds.GRANDMOTHER: "奶奶 老奶奶 祖母 外婆 姥姥",
        kinds.GRANDFATHER: "爷爷 老爷爷 祖父 外公 姥爷",
        kinds.COUPLE: "情侣 恋人 伴侣",
        kinds.SPOUSES: "夫妻 夫妇 父母 男女 一男一女",
        kinds.RELATIVES: "母女 母子 父女 父子 祖孙 爷孙 兄妹 姐弟",
        kinds.SISTERS: "姐妹",
        kinds.BROTHERS: "兄弟",
        kinds.TWINS: "双胞胎",
        kinds.FAMILY: "一家人 家人 全家 家庭 一家三口 一家四口 一家五口 "
        "这家人 三口之家 四口之家 五口之家",
        kinds.CROWD: "人群 人们 群众 众人 民众 团队 乐队 球队 合唱团",
    }
)
NEED_A_MEASURE_WORD = frozenset(
    "人 家庭 团队 对象 用户 观众 牛仔 成人 会计 中医 小丑 英雄 偶像 "
    "乐队 贵族 前台 销售 翻译 指挥 编辑 保洁 大师 主任 新手 木工 客户 守卫".split()
)
"""With none before them, these mostly mean something else, or whoever looks at the picture."""
OFTEN_A_DESCRIPTION = frozenset("女性 男性 美女 黑人 白人 亚洲人 青年 少年 盲人".split())
"""Before a job, or as a tag of their own, these describe somebody and bring in nobody else."""
OFTEN_A_VERB = frozenset("销售 翻译 指挥 编辑 守卫".split())
"""Straight after another noun for people, these say what that person does."""
OFTEN_PLURAL = frozenset(
    "行人 路人 旅客 游客 乘客 观众 村民 居民 市民 粉丝 球迷 顾客 食客 参观者 骑行者 慢跑者 孩童 儿童".split()
)
OFTEN_ANYBODY = frozenset("人们 群众 众人 民众 家人 家庭 团队".split())
"""These often stand in a remark about people in general."""
GENERAL = frozenset("人 年轻人 青年 女性 女子 女人 女士 女孩 男性 男子 男人 男士 男孩".split())
"""A prompt often uses these again for somebody whom it has brought in."""
SITTERS = frozenset("模特 模特儿 美女 少女 网红 成年人".split())
"""A prompt for a portrait often calls its person one of these too."""
COMPANIONS = frozenset("朋友 好友 伙伴 同伴 闺蜜 同事 同学".split())
ALSO_OF_ANIMALS = frozenset("母亲 妈妈 父亲 爸爸 宝宝 伙伴 守护者".split())
TAKE_A_SHORT_SIGN = frozenset(
    """
    医生 医师 护士 教师 老师 教授 教练 学生 大学生 同学 模特 模特儿 演员 歌手 主播 主持人 主角 主人公
    记者 作家 律师 服务员 店员 售货员 运动员 球员 选手 舞者 秘书 助理 同事 员工 顾客 乘客 游客 患者
    警察 警官 厨师 艺人 明星 偶像 工人 商人 学者 宇航员 科学家 工程师 设计师 摄影师 咖啡师 艺术家
    师傅 侦探
    """.split()
)
"""男 and 女 are both usual before these. Before another noun 男 reads badly, as in 男士兵."""
PRONOUNS = {"她": kinds.NounKind(kinds.FEMALE), "他": kinds.NounKind(kinds.MALE)}
NOUN_ENDING = "[师员家者工匠手生客民人夫士长官兵徒农医警主侠将商探贩女娘妇婆姐嫂男汉郎哥爷叔翁]"
"""How a noun ends that is not listed, and that follows a measure word for people."""
KINDS_BY_ENDING = {
    **dict.fromkeys("女娘妇婆姐嫂", kinds.WOMAN),
    **dict.fromkeys("男汉郎哥爷叔翁", kinds.MAN),
}
SURE_ENDING = "(?:[师员匠]|[学艺术]家)"
"""How one ends that is for people after any measure word, or after none."""
