"""Spanish."""

from ....mix.meanings import Topic
from .. import language as kinds
from ..grammar import EuropeanGrammar, Phrases
from ..language import FEMALE, MALE, Cues, whole_words
from .names import LATIN_NAME

_ORIGIN = (
    r"(?:asi[aá]tic|african|latin|hispan|europe|chin|corean|indi|mexican|colombian|peruan|argentin"
    r"|cuban|brasileñ|italian|rus|cauc[aá]sic|mestiz|mulat|moren|american|venezolan|chilen)[oa]s?"
)
GRAMMAR = EuropeanGrammar(
    code="es",
    common_words=frozenset(
        "un una unos unas el la los las del al con que por para en y de su sus es muy sobre sin dos "
        "tres está como foto retrato imagen".split()
    ),
    nouns={
        kinds.PERSON: "persona individuo",
        kinds.FIGURE: "personaje sujeto protagonista",
        kinds.ANYBODY: """
            estudiante alumno/alumna amigo/amiga paciente turista cliente/clienta pasajero/pasajera
            viajero/viajera jugador/jugadora atleta deportista futbolista ciclista cantante surfista
            bailarín/bailarina vecino/vecina mago/maga corredor/corredora lector/lectora
            """,
        kinds.WORKER: """
            médico/médica doctor/doctora enfermero/enfermera cirujano/cirujana dentista adulto/adulta
            profesor/profesora maestro/maestra ingeniero/ingeniera científico/científica abogado/abogada
            juez/jueza policía bombero/bombera soldado piloto astronauta cocinero/cocinera chef modelo
            camarero/camarera mesero/mesera panadero/panadera obrero/obrera trabajador/trabajadora artista
            agricultor/agricultora granjero/granjera campesino/campesina pescador/pescadora músico
            periodista
            empresario/empresaria ejecutivo/ejecutiva director/directora gerente programador/programadora
            arquitecto/arquitecta pintor/pintora escritor/escritora fotógrafo/fotógrafa mecánico/mecánica
            carpintero/carpintera conductor/conductora vendedor/vendedora guerrero/guerrera detective pirata
            samurái comandante
            actor/actriz empleado/empleada diseñador/diseñadora veterinario/veterinaria albañil barista
            jardinero/jardinera secretario/secretaria presidente/presidenta guitarrista pianista
            electricista
            """,
        kinds.WOMAN: "mujer señora dama reina princesa bruja monja novia esposa diosa hada",
        kinds.MAN: "hombre señor caballero rey príncipe monje sacerdote novio esposo varón",
        kinds.WOMAN_OF_AN_AGE: "chica muchacha anciana señorita",
        kinds.MAN_OF_AN_AGE: "chico muchacho anciano",
        kinds.PERSON_OF_AN_AGE: "joven",
        kinds.GIRL: "niña",
        kinds.BOY: "niño",
        kinds.CHILD: "adolescente",
        kinds.BABY: "bebé",
        kinds.DAUGHTER: "hija hermana nieta",
        kinds.SON: "hijo hermano nieto",
        kinds.MOTHER: "madre mamá",
        kinds.FATHER: "padre papá",
        kinds.GRANDMOTHER: "abuela",
        kinds.GRANDFATHER: "abuelo",
        kinds.COUPLE: "pareja",
        kinds.FAMILY: "familia",
        kinds.CROWD: "gente multitud",
    },
    feminine=frozenset("persona pareja familia gente multitud".split()),
    endings=(),
    plurals=(("(?<=[aeiou])$", "s"), ("z$", "ces"), ("$", "es s")),
    irregular_plurals={},
    new={"un": MALE, "una": FEMALE, "otro": MALE, "otra": FEMALE, "unos": "", "unas": FEMALE},
    known={"el": MALE, "del": MALE, "al": MALE, "este": MALE, "la": FEMALE, "esta": FEMALE}
    | {"los": "", "las": FEMALE, "su": "", "sus": "", "mi": ""},
    numbers="dos tres cuatro cinco seis",
    many="grupo|multitud|much[oa]s|vari[oa]s",
    not_a_person=r"\b(?:sin|para|como(?: si)?(?: \w+ hubiera \w+)?(?: una?)?"
    r"|(?:disfra\w+|vestid[oa]|traje|ropa|forma|estilo|coche|cara) de)",
    free_after=r"(?:en|con|de|del|que|sobre|bajo|junto|frente|al?|y|sin|por|para|se|\w+[ae]ndo)\b",
    agrees=r"\b(?:\w{2,}[ai]d[oa]|él|ella|sol[oa]|alt[oa]|guap[oa]|seri[oa]|content[oa])\b",
    definite={MALE: "El ", FEMALE: "La "},
    other_article={"un": "una", "otro": "otra", "el": "la", "este": "esta"},
    need_an_article=frozenset(
        "modelo joven médico científico humano ejecutivo mecánico piloto "
        "mecánica científica ejecutiva jardinera".split()
    ),
    cues=Cues(
        female=whole_words("ella embarazada vestida femenin[oa]"),
        male=whole_words("él barba bigote barbudo masculino está~(?:sentad|vestid|posicionad)o"),
        topics={
            Topic.AGE: whole_words(
                r"j[oó]ven(?:es)? ancian[oa]s? mayor(?:es)? viej[oa]~@\w+ "
                r"\d+~años \w+nta~años mediana~edad tercera~edad edad~avanzada"
            )
            + r"|@\w+ (?:viej|madur)[oa]s?\b",
            Topic.RACE: rf"@\w+(?:[ ,-]+\w+){{0,5}}?[ ,]+(?:{_ORIGIN}|japon[eé]s\w*|español\w*"
            rf"|franc[eé]s\w*|árabes?)\b"
            r"|@\w+ (?:joven |mayor |\w+in[oa] )?(?:negr|blanc)[oa]s?\b|\b(?:afro\w+|indígenas?"
            r"|(?:raza|origen|rasgos|ascendencia) \w+|(?:sur|sud|este|sudeste)-? ?(?:de Asia|asiátic\w+)"
            r"|Asia (?:oriental|del)|Oriente Medio|Medio Oriente)",
            Topic.SKIN: r"\b(?:piel|tez)\b[^.,]{0,25}"
            r"\b(?:clar|oscur|moren|blanc|negr|pálid|broncead|oliv|porcelan|trigueñ)",
            Topic.HAIR: whole_words("pelo cabellos? melena rubi[oa] pelirroj[oa] calv[oa] trenzas"),
            Topic.FACIAL_HAIR: whole_words("barba bigote barbudo"),
            Topic.EYES: r"\bojos (?:azules|verdes|marrones|negros|grises)",
            Topic.BUILD: whole_words("delgad[oa] gord[oa] musculos[oa] atlétic[oa] esbelt[oa]"),
        },
        reference=r"(?:imagen|foto\w*|rostro|cara|persona)e?s? (?:de referencia|adjunt|subid|cargad"
        r"|que (?:se )?sub|original|proporcionad|[12]\b)|\bfigura [12]\b"
        r"|\b(?:esta|mi) (?:imagen|foto|cara|persona|mujer)|(?<=persona )de la (?:imagen|foto)|como "
        r"referencia",
        same_face=r"\bmism[oa]s? (?:rostro|cara|rasgos)|(?:mant[eé]n|conserv|sin cambiar"
        r"|no (?:cambi|modifi|alter))\w* (?:\w+ ){0,3}(?:rostro|cara|rasgos|identidad)",
        companion=r"\b(?:y|con|junto)\b",
        another=whole_words(
            "otr[oa] junto lado detrás frente fondo izquierda derecha segund[oa] y con"
        ),
        of_a_human=whole_words("pelo cabellos? piel rostro lleva viste ropa camisa sonrisa"),
        not_elderly=r"\b(?:pelo|cabello|melena)\b[^.]{0,30}\b(?:negr|castañ|oscur|roj)[oa]|\b(?:bikini|minifalda)",
        not_male=whole_words(r"falda minifalda tacones bikini un~vestido"),
        named=LATIN_NAME,
        not_old=whole_words("embarazada estudiantes? alumn[oa]s? princesa"),
        not_young=whole_words("arrugas canas canos[oa]"),
    ),
    phrases=Phrases(
        person={FEMALE: "una mujer", MALE: "un hombre", "": "una persona"},
        child={FEMALE: "una niña", MALE: "un niño", "": "una criatura"},
        one_is="{noun} es {role}",
        it_is="Es {role}",
        each_is="Cada persona del grupo es {role}",
        group_is="Son {role}",
        crowd_has="El grupo es variado e incluye, por ejemplo, a {role}",
        last_in_a_list=" y ",
        with_word="con ",
    ),
)
