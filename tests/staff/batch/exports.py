"""Each system's export of a fictional class, as text. Write one with `save`."""

import csv
import io
from datetime import datetime
from typing import NamedTuple


class Student(NamedTuple):
    first: str
    last: str
    login: str
    sis: str
    canvas: str
    moodle: str
    time: str = ""  # As 2025-03-04 21:15:00.

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def email(self):
        return f"{self.login}@example.edu"


CLASS = (
    Student("Ada", "Okafor", "aokafor", "00417", "4021", "71", "2025-03-04 21:15:00"),
    Student("José", "Núñez Vega", "jnunez", "00418", "4022", "72", "2025-03-06 09:05:00"),
    Student("Mei", "O'Neil", "moneil", "00419", "4023", "73"),
)


def save(path, text):
    path.write_bytes(text.encode())
    return path


def _text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def canvas(students=CLASS, title="Trees", points=50, grades=None):
    """`grades` are the cells that the column already holds, by login."""
    grades = grades or {}
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [
        [*header, "Quiz (5511)", f"{title} (5512)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", f"{points:.2f}", "(read only)"],
        *(
            [f"{s.last}, {s.first}", s.canvas, s.sis, s.login, "A", "8.50", grades.get(s.login, ""), "85.00"]
            for s in students
        ),
        ["Student, Test", "9999", "", "3f" * 20, "A", "", "", ""],
    ]
    return _text(rows)


def moodle_worksheet(students=CLASS, points=50):
    def when(student):
        time = student.time and datetime.fromisoformat(student.time)
        return f"{time:%A}, {time.day} {time:%B %Y, %I:%M %p}" if time else "-"

    header = (
        "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments"
    )
    rows = [
        [f"Participant {s.moodle}", s.name, s.email, status, "", f"{points:.2f}", "Yes", when(s), "-", ""]
        for s in students
        for status in ["Submitted for grading" if s.time else "No submission"]
    ]
    return "\ufeff" + _text([header.split(","), *rows])


def moodle_gradebook(students=CLASS, title="Trees"):
    header = ["First name", "Last name", "ID number", "Email address", f"Assignment: {title} (Real)"]
    header += ["Course total (Real)", "Last downloaded from this course"]
    return _text([header, *([s.first, s.last, s.sis, s.email, "-", "-", "1741150000"] for s in students)])


def blackboard(students=CLASS, title="Trees", points=50, delimiter=","):
    header = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
    header += ["Total [Total Pts: up to 60 Score] |409570", f"{title} [Total Pts: {points:g} Score] |409578"]
    rows = [[s.last, s.first, s.login, s.sis, "2025-03-01 10:00:00", "Yes", "8.50", ""] for s in students]
    return "\ufeff" + _text([header, *rows], quoting=csv.QUOTE_ALL, delimiter=delimiter)


def brightspace(students=CLASS, title="Trees", points=50):
    header = ["OrgDefinedId", "Username", "Last Name", "First Name"]
    header += [f"{title} Points Grade <Numeric MaxPoints:{points:g} Weight:10>", "End-of-Line Indicator"]
    return _text([header, *([f"#{s.sis}", f"#{s.login}", s.last, s.first, "", "#"] for s in students)])


def gradescope_roster(students=CLASS):
    rows = [[s.first, s.last, s.sis, s.email, "Student", "A"] for s in students]
    staff = [["Ida", "Marsh", "", "imarsh@example.edu", "Instructor", ""], ["Tom", "Ash", "", "", "TA", ""]]
    return _text([["First Name", "Last Name", "SID", "Email", "Role", "Section"], *rows, *staff])


def gradescope_grades(students=CLASS):
    header = ["Name", "SID", "Email", "Total Score", "Max Points", "Status", "Submission Time"]
    rows = [
        [s.name, s.sis, s.email, "", "50.0", "Graded" if s.time else "Missing", s.time and f"{s.time} -0500"]
        for s in students
    ]
    return _text([header, *rows])


def github_classroom(students=CLASS):
    rows = [[s.email, s.login, f"8{s.canvas}", s.name] for s in students]
    return _text([["identifier", "github_username", "github_id", "name"], *rows])


def plain(students=CLASS):
    return _text([["Name", "Login"], *([s.name, s.login] for s in students)])


def _worksheet(header, participant, statuses, yes, no, dates):
    """Ada has a due date of her own, and a grade. Bo has a draft, an extension and a locked grade."""
    due, sent, graded, bo_sent, extension = dates
    ada = ["Ada Okafor", "a@example.edu", statuses[0], "A", due, "1,00", "10,00", yes, sent, graded]
    bo = [
        "Bo Lind",
        "b@example.edu",
        f"{statuses[1]} {extension}",
        "B",
        sent,
        "2,50",
        "10,00",
        no,
        bo_sent,
        "-",
    ]
    return _text([header.split(","), [f"{participant}71", *ada], [f"{participant}72", *bo]])


WORKSHEETS = {
    "German": _worksheet(
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Fälligkeitsdatum,Bewertung,Bestwertung,"
        "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
        "Teilnehmer/in",
        (
            "Zur Bewertung abgegeben - 2 Tage zu spät",
            "Entwurf (nicht abgegeben) - Verlängertes Abgabeende bis:",
        ),
        *("Ja", "Nein"),
        (
            *("Montag, 10. März 2025, 23:59", "Dienstag, 4. März 2025, 21:15", "6. März 2025, 08:00"),
            *("Samstag, 1. Februar 2025, 09:05", "Dienstag, 5. August 2025, 12:00"),
        ),
    ),
    "French": _worksheet(
        "Identifiant,Nom complet,Adresse de courriel,Statut,Groupe,Date limite,Note,Note maximale,"
        "La note peut être modifiée,Dernière modification (travail remis),Dernière modification (note)",
        "Participant",
        ("Remis pour évaluation", "Brouillon (non remis) - Prolongation accordée jusqu'au\xa0:"),
        *("Oui", "Non"),
        (
            *("lundi 10 mars 2025, 23:59", "mardi 4 mars 2025, 21:15", "jeudi 6 mars 2025, 08:00"),
            *("samedi 1 février 2025, 09:05", "mardi 5 août 2025, 12:00"),
        ),
    ),
    "Spanish": _worksheet(
        "Identificador,Nombre completo,Dirección de correo,Estado,Grupo,Fecha de entrega,Calificación,"
        "Calificación máxima,La calificación puede ser cambiada,Última modificación (entrega),"
        "Última modificación (calificación)",
        "Participante",
        ("Enviado para calificar", "Borrador (no enviado) - Prórroga hasta:"),
        *("Sí", "No"),
        (
            *("lunes, 10 de marzo de 2025, 23:59", "martes, 4 de marzo de 2025, 21:15"),
            *("jueves, 6 de marzo de 2025, 08:00", "sábado, 1 de febrero de 2025, 09:05"),
            "martes, 5 de agosto de 2025, 12:00",
        ),
    ),
}
GRADEBOOKS = (canvas, moodle_worksheet, moodle_gradebook, blackboard, brightspace)
ROSTERS = (gradescope_roster, gradescope_grades, github_classroom, plain)
