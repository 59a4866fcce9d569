"""Portuguese."""

from ....mix.meanings import Topic
from .. import language as kinds
from ..grammar import EuropeanGrammar, Phrases
from ..language import FEMALE, MALE, Cues, whole_words
from .names import LATIN_NAME

_ORIGIN = (
    r"(?:asi[aá]tic|african|latin|hisp[aâ]nic|corean|indian|mexican|brasileir|italian|russ|caucasian"
    r"|mestiç|pard|moren|american)[oa]s?|(?:japon|chin|franc|portugu)[eê]s\w*|europe\w+|árabes?"
)
GRAMMAR = EuropeanGrammar(
    code="pt",
    common_words=frozenset(
        "um uma uns umas o os com em da do das dos na no que por para e de seu sua é muito sobre sem "
        "dois duas três está como ao numa num foto retrato imagem".split()
    ),
    nouns={
        kinds.PERSON: "pessoa indivíduo",
        kinds.FIGURE: "personagem sujeito protagonista",
        kinds.ANYBODY: """
            estudante aluno/aluna amigo/amiga paciente turista cliente passageiro/passageira viajante
            jogador/jogadora atleta ciclista cantor/cantora surfista dançarino/dançarina mago/maga
            bailarino/bailarina vizinho/vizinha humano/humana
            """,
        kinds.WORKER: """
            médico/médica doutor/doutora enfermeiro/enfermeira cirurgião/cirurgiã dentista adulto/adulta
            professor/professora engenheiro/engenheira cientista advogado/advogada juiz/juíza policial
            bombeiro/bombeira soldado piloto astronauta cozinheiro/cozinheira chef modelo garçom/garçonete
            padeiro/padeira operário/operária trabalhador/trabalhadora artista agricultor/agricultora
            fazendeiro/fazendeira pescador/pescadora músico jornalista empresário/empresária gerente
            executivo/executiva diretor/diretora programador/programadora arquiteto/arquiteta pintor/pintora
            escritor/escritora fotógrafo/fotógrafa mecânico/mecânica carpinteiro/carpinteira motorista
            vendedor/vendedora guerreiro/guerreira detetive pirata ator/atriz
            funcionário/funcionária barista
            veterinário/veterinária pedreiro/pedreira jardineiro/jardineira presidente pianista eletricista
            """,
        kinds.WOMAN: "mulher senhora dama rainha princesa bruxa freira noiva esposa namorada deusa",
        kinds.MAN: "homem senhor cavalheiro cavaleiro rei príncipe monge padre noivo marido namorado",
        kinds.WOMAN_OF_AN_AGE: "garota moça rapariga idosa",
        kinds.MAN_OF_AN_AGE: "garoto rapaz idoso",
        kinds.PERSON_OF_AN_AGE: "jovem",
        kinds.GIRL: "menina",
        kinds.BOY: "menino",
        kinds.CHILD: "criança adolescente",
        kinds.BABY: "bebê",
        kinds.DAUGHTER: "filha irmã neta",
        kinds.SON: "filho irmão neto",
        kinds.MOTHER: "mãe",
        kinds.FATHER: "pai",
        kinds.GRANDMOTHER: "avó vovó",
        kinds.GRANDFATHER: "avô vovô",
        kinds.COUPLE: "casal",
        kinds.FAMILY: "família",
        kinds.CROWD: "gente multidão",
    },
    feminine=frozenset("pessoa criança família gente multidão personagem".split()),
    endings=(),
    plurals=(("m$", "ns"), ("l$", "is"), ("ão$", "ões ãos"), ("(?<=[rz])$", "es"), ("$", "s")),
    irregular_plurals={},
    new={"um": MALE, "uma": FEMALE, "outro": MALE, "outra": FEMALE, "uns": "", "umas": FEMALE},
    known={"o": MALE, "do": MALE, "ao": MALE, "este": MALE, "a": FEMALE, "da": FEMALE}
    | {"esta": FEMALE, "os": "", "as": FEMALE, "seu": MALE, "sua": FEMALE},
    numbers="dois/duas três quatro cinco seis",
    many="grupo|multidão|muit[oa]s|vári[oa]s",
    not_a_person=r"\b(?:sem|para|como(?: se)?(?: uma?)?"
    r"|(?:fantasi\w+|vestid[oa]|traje|roupa|forma|estilo|carro) de)",
    free_after=r"(?:em|com|d[eoa]|n[oa]s?|numa?|que|sobre|sob|ao?|à|e|sem|por|para|se|\w+[aei]ndo)\b",
    agrees=r"\b(?:\w{2,}[ai]d[oa]|el[ea]|del[ea]|sozinh[oa]|alt[oa]|bonit[oa]|séri[oa])\b",
    definite={MALE: "O ", FEMALE: "A "},
    other_article={"um": "uma", "outro": "outra", "o": "a", "do": "da", "este": "esta"},
    need_an_article=frozenset(
        "modelo jovem médico humano executivo mecânico piloto policial "
        "humana mecânica executiva jardineira".split()
    ),
    cues=Cues(
        female=whole_words("ela dela grávida vestida feminin[oa]"),
        male=whole_words("ele dele barba bigode barbudo masculino"),
        topics={
            Topic.AGE: whole_words(
                r"jove(?:m|ns) idos[oa]s? velh[oa]~@\w+ \d+~anos \w+nta~anos meia.idade terceira~idade"
            )
            + r"|@\w+ (?:mais )?(?:velh|madur)[oa]s?\b",
            Topic.RACE: rf"@\w+(?:[ ,-]+\w+){{0,5}}?[ ,]+(?:{_ORIGIN})\b|@\w+ (?:jovem |idos[oa] "
            rf"|\w+in[oa] )?(?:negr|branc|pret)[oa]s?\b"
            r"|\b(?:afro\w+|indígenas?|(?:raça|origem|etnia|ascendência) \w+"
            r"|(?:sul|leste|sudeste)[ -](?:da Ásia|asiátic\w+)|Oriente Médio|Médio Oriente)",
            Topic.SKIN: r"\bpele\b[^.,]{0,25}\b(?:clar|escur|moren|branc|negr|pálid|bronzead|oliv|porcelan)",
            Topic.HAIR: whole_words("cabelos? loir[oa] ruiv[oa] careca tranças"),
            Topic.FACIAL_HAIR: whole_words("barba bigode barbudo"),
            Topic.EYES: r"\bolhos (?:azuis|verdes|castanhos|pretos|escuros)",
            Topic.BUILD: whole_words("magr[oa] gord[oa] musculos[oa] atlétic[oa] esbelt[oa]"),
        },
        reference=r"(?:image[mn]|foto\w*|rosto|pessoa)s? (?:de referência|anex|em anexo|enviad|carregad"
        r"|original|fornecid|[12]\b)"
        r"|\b(?:d?esta|d?essa|minha|meu|este) (?:imagem|foto|rosto|retrato|pessoa)|transforme a "
        r"(?:imagem|foto)|(?<=pessoa )[dn]a (?:imagem|foto)|como referência",
        same_face=r"\bmesm[oa]s? (?:rosto|traços)|(?:mant[eé]|preserv|sem (?:alterar|mudar)|não "
        r"(?:alter|mud))\w* (?:\w+ ){0,3}(?:rosto|traços|identidade|características faciais)",
        companion=r"\b(?:e|com|lado)\b",
        another=whole_words(
            "outr[oa] junto lado atrás frente fundo esquerda direita segund[oa] e com"
        ),
        of_a_human=whole_words("cabelos? pele rosto veste vestindo roupas? camisa sorriso"),
        not_elderly=r"\bcabelos?\b[^.]{0,30}\b(?:pret|castanh|escur|ruiv)o|\b(?:biquíni|minissaia)",
        not_male=whole_words(r"saia minissaia salto~alto biquíni um~vestido"),
        named=LATIN_NAME,
        not_old=whole_words("grávida estudantes? alun[oa]s? princesa"),
        not_young=whole_words("rugas grisalh[oa]s?"),
    ),
    phrases=Phrases(
        person={FEMALE: "uma mulher", MALE: "um homem", "": "uma pessoa"},
        child={FEMALE: "uma menina", MALE: "um menino", "": "uma criança"},
        one_is="{noun} é {role}",
        it_is="É {role}",
        each_is="Cada pessoa do grupo é {role}",
        group_is="São {role}",
        crowd_has="O grupo é variado e inclui, por exemplo, {role}",
        last_in_a_list=" e ",
        with_word="com ",
    ),
)
