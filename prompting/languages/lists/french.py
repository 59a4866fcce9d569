"""French."""

from ....mix.meanings import Topic
from .. import language as kinds
from ..grammar import EuropeanGrammar, Phrases
from ..language import FEMALE, MALE, Cues, whole_words
from .names import LATIN_NAME

_ORIGIN = (
    r"(?:asiatique|africain|européen|japonais|chinois|coréen|indien|arabe|maghrébin|français|italien"
    r"|russe|américain|brésilien|mexicain|caucasien|métis|latin[oa]|hispanique|scandinave)(?:[ns]?e)?s?"
)
GRAMMAR = EuropeanGrammar(
    code="fr",
    common_words=frozenset(
        "un une le la les des du de d l avec dans sur et en au aux à qui que son sa ses est pour par "
        "sans deux trois très ce cette".split()
    ),
    nouns={
        kinds.PERSON: "personne",
        kinds.FIGURE: "personnage sujet protagoniste",
        kinds.ANYBODY: """
            étudiant/étudiante élève ami/amie patient/patiente touriste client/cliente passager/passagère
            voyageur/voyageuse joueur/joueuse athlète cycliste chanteur/chanteuse danseur/danseuse
            passant/passante voisin/voisine magicien/magicienne coureur/coureuse humain/humaine
            """,
        kinds.WORKER: """
            médecin docteur/docteure infirmier/infirmière chirurgien/chirurgienne dentiste adulte
            professeur/professeure enseignant/enseignante ingénieur/ingénieure scientifique avocat/avocate
            juge policier/policière pompier/pompière soldat/soldate pilote astronaute cuisinier/cuisinière
            chef/cheffe mannequin serveur/serveuse boulanger/boulangère ouvrier/ouvrière artiste
            travailleur/travailleuse agriculteur/agricultrice fermier/fermière pêcheur/pêcheuse journaliste
            musicien/musicienne entrepreneur/entrepreneuse directeur/directrice développeur/développeuse
            architecte peintre écrivain/écrivaine photographe mécanicien/mécanicienne menuisier/menuisière
            conducteur/conductrice vendeur/vendeuse guerrier/guerrière détective pirate acteur/actrice
            employé/employée vétérinaire jardinier/jardinière chercheur/chercheuse président/présidente
            pianiste électricien/électricienne barista commandant/commandante chevalier/chevalière
            """,
        kinds.WOMAN: "femme dame reine princesse sorcière religieuse mariée épouse déesse",
        kinds.MAN: "homme monsieur roi prince moine prêtre marié mari sorcier",
        kinds.WOMAN_OF_AN_AGE: "fille demoiselle adolescente",
        kinds.MAN_OF_AN_AGE: "garçon vieillard",
        kinds.GIRL: "fillette",
        kinds.CHILD: "enfant adolescent ado",
        kinds.BABY: "bébé",
        kinds.DAUGHTER: "sœur",
        kinds.SON: "frère",
        kinds.MOTHER: "mère maman",
        kinds.FATHER: "père papa",
        kinds.GRANDMOTHER: "grand-mère mamie",
        kinds.GRANDFATHER: "grand-père papi",
        kinds.COUPLE: "couple",
        kinds.FAMILY: "famille",
        kinds.CROWD: "gens foule",
    },
    feminine=frozenset("personne famille foule".split()),
    endings=(),
    plurals=(("$", "s"),),
    irregular_plurals={},
    new={"un": MALE, "une": FEMALE, "des": ""},
    known={"le": MALE, "du": MALE, "au": MALE, "ce": MALE, "cet": MALE, "la": FEMALE}
    | {"cette": FEMALE, "sa": FEMALE, "l": "", "les": "", "son": "", "ses": ""},
    numbers="deux trois quatre cinq six",
    many="groupe|foule|beaucoup|plusieurs",
    not_a_person=r"\b(?:sans|pour|comme(?: si)?(?: une?)?|déguisée? en"
    r"|(?:costume|tenue|forme|style|pas) d[e'’])",
    free_after=r"(?:dans|avec|d[eu]|des|d['’]\w+|qui|sur|sous|devant|à|aux?|et|en|sans|par|pour|se|\w{3,}ant)\b",
    agrees=r"\b(?:\w{2,}ée?|il|elle|assise?|seule?|vêtue?|beau|belle|grande?)\b",
    definite={MALE: "Le ", FEMALE: "La "},
    other_article={"un": "une", "le": "la", "ce": "cette"},
    need_an_article=frozenset(
        "humaine scientifique humain adulte patient passant chef pilote marié".split()
    ),
    cues=Cues(
        female=whole_words("elle enceinte féminine?"),
        male=whole_words("il(?!~(?:y|faut|fait|s.agit)) barbe moustache barbu masculin"),
        topics={
            Topic.AGE: whole_words(
                r"jeunes? âgée?s? (?:vieux|vieil|vieilles?)~@\w+ \d+~ans \w+nte~ans âge~(?:mûr|moyen) "
                r"(?:vingt|trent|quarant|cinquant|soixant)aine petite?~@\w+"
            ),
            Topic.RACE: rf"@\w+(?:[ ,-]+\w+){{0,4}}?[ ,-]+{_ORIGIN}\b|@\w+ (?:âgée? )?(?:noire?"
            rf"|blanc(?:he)?)s?\b"
            r"|\b(?:afro-\w+|autochtones?|d.origine \w+|de (?:race|type) \w+|d.Asie"
            r"|(?:sud|est)-asiatiques?|Moyen-Orient)",
            Topic.SKIN: r"\b(?:peau|teint) (?:\w+ ){0,2}(?:clair|foncé|mat|blanc|noir|pâle|bronzé"
            r"|hâlé|de porcelaine)",
            Topic.HAIR: whole_words("cheveux chevelure blonde? rousse roux chauve tresses"),
            Topic.FACIAL_HAIR: whole_words("barbe moustache barbu"),
            Topic.EYES: r"\byeux (?:bleus|verts|marron|noirs|gris)",
            Topic.BUILD: whole_words("mince musclée? athlétique svelte corpulente?"),
        },
        reference=r"(?:image|photo\w*|visage|portrait|personne)s? (?:de référence|joint|ci-joint|télécharg"
        r"|télévers|import|origina|d.origine|fourni|[12]\b)"
        r"|\b(?:cette|ma|mon|ce) (?:image|photo|visage|portrait|personne)|(?<=personne )(?:de|sur) "
        r"l.{1,2}(?:image|photo)|comme référence|joignez",
        same_face=r"\bmêmes? (?:visage|traits)|(?:utilis|gard|conserv|préserv|sans (?:changer"
        r"|modifier)|ne (?:chang|modifi))\w* (?:\w+[ '’]){0,3}(?:visage|traits|identité)",
        companion=r"\b(?:et|avec|côté)\b",
        another=whole_words("autre côté derrière face fond arrière gauche droite deuxième et avec"),
        of_a_human=whole_words("cheveux peau visage porte vêtue? vêtements chemise sourire"),
        not_elderly=r"\bcheveux\b[^.]{0,30}\b(?:noirs|bruns|châtains?|foncés|roux)|\b(?:bikini|mini-?jupe)",
        not_male=whole_words(r"jupe talons~hauts bikini robe(?!~d)"),
        named=LATIN_NAME,
        not_old=whole_words("enceinte étudiante?s? élèves? princesse"),
        not_young=whole_words("rides ridée? grisonnante?s?"),
    ),
    phrases=Phrases(
        person={FEMALE: "une femme", MALE: "un homme", "": "une personne"},
        child={FEMALE: "une fille", MALE: "un garçon", "": "un enfant"},
        one_is="{noun} est {role}",
        it_is="C'est {role}",
        each_is="Chaque personne du groupe est {role}",
        group_is="Ce sont {role}",
        crowd_has="Le groupe est varié et compte, par exemple, {role}",
        last_in_a_list=" et ",
        with_word="avec ",
    ),
)
