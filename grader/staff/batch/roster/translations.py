"""The German, French and Spanish words of platforms' exports, by their English ones."""

from ....tables import Table, fold

# Moodle's wording differs between releases and regions, so a language may have several.
WORDS = {
    "full name": ("vollständiger name", "nom complet", "nombre completo"),
    "first name": ("vorname", "prénom", "nombre"),
    "last name": ("nachname", "nom de famille", "nom", "apellido(s)", "apellidos"),
    "username": ("anmeldename", "nom d'utilisateur", "nombre de usuario"),
    "email address": (
        *("e-mail-adresse", "adresse de courriel"),
        *("dirección de correo", "dirección email", "correo electrónico"),
    ),
    "id number": ("id-nummer", "matrikelnummer", "numéro d'identification", "número de id"),
    "identifier": ("identifiant", "identificador"),  # German has "ID", which elsewhere is another id.
    "participant": ("teilnehmer/in", "participante"),
    "group": ("gruppe", "groupe", "grupo"),
    "status": ("statut", "estado", "estatus"),
    "draft": ("entwurf", "brouillon", "borrador"),
    "due date": (
        *("fälligkeitsdatum", "abgabetermin", "fecha de entrega"),
        *("date de remise", "à remettre jusqu'au", "date d'échéance"),
        "date limite",  # Last, since releases with one of the above use it for the cut-off date.
    ),
    "grade": ("bewertung", "note", "calificación"),
    "maximum grade": ("bestwertung", "note maximale", "calificación máxima"),
    "scale": ("skala", "barème", "escala"),
    "grade can be changed": (
        *("bewertung kann geändert werden", "la note peut être modifiée"),
        *("la calificación puede ser cambiada", "la calificación puede cambiarse"),
    ),
    "no": ("nein", "non"),
    "last modified (submission)": (
        "zuletzt geändert (abgabe)",
        "dernière modification (travail remis)",
        "última modificación (entrega)",
    ),
    "last modified (grade)": (
        "zuletzt geändert (bewertung)",
        "dernière modification (note)",
        "última modificación (calificación)",
    ),
    "last downloaded from this course": (
        "zuletzt aus diesem kurs geladen",
        "dernier téléchargement depuis ce cours",
        "última descarga de este curso",
    ),
    "real": ("punkte", "brut"),
    "assignment": ("aufgabe", "devoir", "tarea"),
    "quiz": ("test", "cuestionario"),
}


def translated(*english: str) -> tuple[str, ...]:
    """These words, then their translations. All are folded, with each usual apostrophe and hyphen."""
    others = [other for word in english for other in WORDS.get(word, ())]
    forms = (form for each in others for form in (each, each.replace("'", "\u2019"), each.replace("-", " ")))
    return tuple(dict.fromkeys([*english, *forms]))


def find(table: Table, *english: str) -> int | None:
    return table.find(*translated(*english))


def is_word(cell: str, english: str) -> bool:
    return fold(cell) in translated(english)
