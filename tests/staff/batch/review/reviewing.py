"""A fictional class with a proof to mark, and its markers."""

import subprocess
import sys
from contextlib import ExitStack

from staff.batch.term import RIGHT, Term
from werkzeug.test import Client

from treegrade.staff.batch.review.app import site
from treegrade.staff.batch.review.marker import Marker, Share
from treegrade.staff.batch.run import publish_again

TERMS = """
model_answers = { proof = "Apply **Jensen** to $\\\\log x$." }
[assignments.ensembles.essays.proof]
points = 4
prompt = "Prove that $H \\\\le \\\\log_2 K$."
[assignments.ensembles.rubric.proof]
gap = { points = -1, comment = "A step is missing" }
sign = { points = -0.5, comment = "Wrong sign" }
"""
# Two of them are identical.
ANSWERS = {"ada": "By concavity. Signed, Ada", "bob": "Obvious.", "cyd": "Obvious.", "dee": "By induction."}


class Course(Term, ExitStack):
    def __init__(self, folder):
        ExitStack.__init__(self)
        Term.__init__(self, folder, TERMS)

    def answer(self, student, text, code=RIGHT, **files):
        self.hand_in(student, {**code, "written.md": f"## proof\n{text}\n", **files})

    def grade(self, *options):
        return self.run(
            "--gradebook", self.folder / "export.csv", "--column", "ensembles (7) out of 9", *options
        )

    def export(self, *logins):
        path = super().export(*logins)
        path.write_text(path.read_text().replace(",,,,5", ",,,,9"))

    def gradebook(self):
        """Canvas's leaves out those who have no grade."""
        return dict.fromkeys(ANSWERS, "") | super().gradebook()

    def totals(self):
        publish_again(self.out)
        return self.gradebook()

    def marker(self, name, out=None, share=(1, 1)):
        return Calls(Marker(out or self.out, name, Share(*share)))

    def serve(self, name, options=("--port", "0")):
        """The process of `treegrade review`, and its address."""
        command = [sys.executable, "-m", "treegrade", "review", self.out, "--marker", name, "--no-browser"]
        server = subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True)
        self.enter_context(server)
        self.callback(server.kill)
        return server, server.stdout.readline().split()[1]


class Calls:
    """Does what a marker's browser does."""

    def __init__(self, marker):
        self.marker, self.client = marker, Client(site(marker, "token", str))

    def get(self, path):
        return self.client.get(f"/token/{path}", buffered=True)

    def put(self, path, status=204, **edit):
        response = self.client.put(f"/token/api/{path}", json=edit)
        assert response.status_code == status, response.text

    def digest(self, student):
        graded = self.marker.room().graded
        [digest] = (
            each for each in graded.worklist.answers["proof"] if student in graded.authors("proof", each)
        )
        return digest

    def standing(self, student):
        return self.get("api/mark/proof").json["standings"][self.digest(student)]

    def mark(self, student, seen=None, **edit):
        revision = choose_revision(self.standing(student), seen)
        self.put(f"mark/proof/{self.digest(student)}", out_of=4, **revision, **edit)

    def item(self, key, value, comment):
        seen = self.get("api/mark/proof").json["rubric"].get(key, {"seen": []})["seen"]
        self.put(f"item/proof/{key}", value=value, comment=comment, seen=seen)

    def override_standing(self, student, exercise):
        return self.get(f"api/override/{student}").json["standings"][exercise]

    def override(self, student, exercise, value, comment, seen=None):
        room = self.marker.room()
        facts = {"out_of": room.limits[exercise], "work": room.graded.overridden(student, exercise).digest}
        facts |= choose_revision(self.override_standing(student, exercise), seen)
        self.put(f"override/{student}/{exercise}", value=value, comment=comment, **facts)


def choose_revision(standing, seen):
    """Return the revision to save against, by default the current one, and the expected HTTP status."""
    if seen is None:
        return {"seen": standing["seen"], "status": 204}
    return {"seen": seen, "status": 204 if set(standing["seen"]) <= set(seen) else 202}
