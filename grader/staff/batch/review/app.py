"""The pages of a review, and the calls with which they save. Every address begins with a secret token."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Flask, Response, abort, jsonify, redirect, request, send_from_directory
from jinja2 import ChoiceLoader, FileSystemLoader
from pydantic import ValidationError
from werkzeug.exceptions import Forbidden
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from ....errors import UserError
from ....views import html
from ..collected import DOCUMENTS, read_work
from ..marking.sheets import TOTAL
from ..model import GradeRow
from . import documents, markup
from .classroom import Classroom
from .conflicts import list_conflicts
from .edits import ITEM_KEY, ItemEdit, MarkEdit, OverrideEdit
from .marker import Marker
from .standings import Standing
from .totals import TotalsStatus
from .veil import without_names

HERE = Path(__file__).parent
HOSTS = ["127.0.0.1", "localhost"]  # A site that points its own name at this machine is refused.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; connect-src 'self'; "
POLICY += (
    "img-src 'self' data:; frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
)
LARGEST_REQUEST = 1 << 20


def site(marker: Marker, token: str, totals: Callable[[], TotalsStatus]) -> DispatcherMiddleware:
    """A student's PDF can read its own address, so documents have a token that opens nothing else."""
    apart, document_server = _flask(), documents.DocumentServer(marker.out / DOCUMENTS)
    apart.get("/<alias>")(document_server.send_document)
    app = _flask()
    _add_pages(app, marker, document_server)
    _add_calls(app, marker, totals)
    refusal = Forbidden("Open the address that `treegrade review` printed. It is new at each start.")
    return DispatcherMiddleware(refusal, {f"/{token}": app, document_server.prefix: apart})


def _flask() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=HOSTS, MAX_CONTENT_LENGTH=LARGEST_REQUEST)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.update(
            {
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
                "Cache-Control": "no-store",
            }
        )
        return response

    def refusing(status: int, text: Callable[[Any], str]) -> Callable[[Any], Response]:
        return lambda error: Response(text(error).encode(errors="replace"), status, mimetype="text/plain")

    # The browser tries again after a 503, and gives up after a 400.
    app.register_error_handler(UserError, refusing(503, lambda error: error.message))
    app.register_error_handler(ValidationError, refusing(400, lambda error: error.errors()[0]["msg"]))
    return app


def _add_pages(app: Flask, marker: Marker, document_server: documents.DocumentServer) -> None:
    views = html.environment()
    assert views.loader
    templates = views.overlay(loader=ChoiceLoader([FileSystemLoader(HERE / "templates"), views.loader]))
    helpers = {
        "markup": markup,
        "code_styles": markup.code_styles(),
        "POLICY": POLICY.partition("; frame-anc")[0],
    }
    helpers |= {"segment": lambda name: quote(name, safe=""), "TOTAL": TOTAL}

    def render(name: str, **facts: Any) -> str:
        listed = marker.graded.worklist
        # Changes that wait in the browser must reach no other class or marker.
        outbox = hashlib.sha256(bytes(marker.sheet.path.resolve())).hexdigest()[:16]
        page = templates.get_template(name)
        return page.render(
            marker=marker, worklist=listed, root=request.script_root, outbox=outbox, **helpers, **facts
        )

    @app.get("/")
    def overview() -> str:
        room = marker.room()
        progress = {
            name: Counter(room.mark(name, digest).status for digest in marker.share.of(answers))
            for name, answers in room.graded.worklist.answers.items()
        }
        return render("overview.html", progress=progress, students=_students(marker, room))

    @app.get("/mark/<exercise>")
    def marking(exercise: str) -> str:
        return render("marking.html", question=marker.room().graded.questions.get(exercise) or abort(404))

    @app.get("/answer/<exercise>/<digest>")
    def answer(exercise: str, digest: str) -> str:
        graded = marker.graded
        _require(digest in graded.worklist.answers.get(exercise, ()))
        found, authors = (
            graded.answer(exercise, digest),
            [graded.rows[each] for each in graded.authors(exercise, digest)],
        )
        is_hidden = "hidden" in request.args
        names = [name for row in authors for name in (row.student, row.person.name, *row.person.ids.values())]
        return render(
            "answer.html",
            answer=found,
            authors=authors,
            is_hidden=is_hidden,
            veiled=lambda text: without_names(text, names * is_hidden),
            attached=[document_server.register_document(*item) for item in found.links.items()],
        )

    @app.get("/student/<student>")
    def student(student: str) -> str:
        room = marker.room()
        row = room.graded.rows.get(student) or abort(404)
        work = room.graded.overridden(student, next(iter(room.limits)))
        order = [each.student for each, _ in _students(marker, room)]
        place = order.index(student) if student in order else -1
        return render(
            "student.html",
            row=row,
            limits={name: limit for name, limit in room.limits.items() if name == TOTAL or row.exercises},
            works=room.work_digests(student),
            code=read_work(marker.out, work.key).code if work.key else {},
            previous=order[place - 1] if place > 0 else None,
            following=next(iter(order[place + 1 :]), None),
        )

    app.get("/files/<path:name>", endpoint="files")(lambda name: documents.batch_file(marker.out, name))
    app.get("/files/", endpoint="class")(lambda: redirect("index.html"))
    app.get("/static/<name>", endpoint="script")(
        lambda name: send_from_directory(HERE / "static", name, mimetype="text/javascript")
    )


def _students(marker: Marker, room: Classroom) -> list[tuple[GradeRow, list[str]]]:
    """Each with what staff must settle for them. Those who have something come first."""
    graded, found = room.graded, []
    for row in map(graded.rows.__getitem__, marker.share.of(graded.rows)):
        standings = {name: room.override(row.student, name).status for name in room.limits}
        needs = [
            f"the override of {name}"
            for name, status in standings.items()
            if status in ("conflict", "changed")
        ]
        if standings[TOTAL] != "settled":
            left = (
                name for name in row.awaiting if row.exercises.get(name) is None and standings[name] == "open"
            )
            needs += [f"{name}, left for staff" for name in left if name not in graded.worklist.essays]
            needs += ["the grade, which is held back"] * bool(row.holds and not needs)
        found.append((row, needs))
    return sorted(found, key=lambda each: not each[1])


def _add_calls(app: Flask, marker: Marker, totals: Callable[[], TotalsStatus]) -> None:
    def reply(standings: dict[str, Standing], **rest: Any) -> Response:
        conflicts = list_conflicts(marker.room(), marker.sheet.path.name)
        return jsonify({"standings": standings, "totals": totals(), "conflicts": conflicts, **rest})

    def acknowledge_save(is_stale: bool) -> Response:
        """A stale save is no error that the browser should retry or drop: it is stored as a conflict."""
        if is_stale:
            return Response("The revision is stale, so it was not replaced.", 202, mimetype="text/plain")
        return Response(status=204)

    @app.get("/api/")
    def status() -> Response:
        return reply({})

    @app.get("/api/mark/<exercise>")
    def marks(exercise: str) -> Response:
        room = marker.room()
        _require(exercise in room.graded.questions)
        digests = marker.share.of(room.graded.worklist.answers[exercise])
        out_of = room.graded.worklist.staff_points[exercise]
        return reply(
            {each: room.mark(exercise, each) for each in digests},
            rubric=room.rubric(exercise),
            outOf=out_of,
            scoring=room.sheets.scoring[exercise],
        )

    @app.put("/api/mark/<exercise>/<digest>")
    def mark(exercise: str, digest: str) -> Response:
        _require(digest in marker.room().graded.worklist.answers.get(exercise, ()))
        edit = MarkEdit.model_validate_json(request.get_data())
        return acknowledge_save(marker.save_mark(exercise, digest, edit))

    @app.put("/api/item/<exercise>/<key>")
    def item(exercise: str, key: str) -> Response:
        _require(exercise in marker.graded.questions and bool(re.fullmatch(ITEM_KEY, key)))
        edit = ItemEdit.model_validate_json(request.get_data())
        return acknowledge_save(marker.save_item(exercise, key, edit))

    @app.get("/api/override/<student>")
    def overrides(student: str) -> Response:
        room = marker.room()
        _require(student in room.graded.rows)
        row = room.graded.rows[student]
        scores = {**row.exercises, TOTAL: row.score}
        standings = {name: room.override(student, name) for name in room.limits}
        return reply(standings, scores=scores, works=room.work_digests(student), limits=room.limits)

    @app.put("/api/override/<student>/<exercise>")
    def override(student: str, exercise: str) -> Response:
        room = marker.room()
        _require(student in room.graded.rows and exercise in room.limits)
        edit = OverrideEdit.model_validate_json(request.get_data())
        return acknowledge_save(marker.save_override(student, exercise, edit))


def _require(is_there: bool) -> None:
    if not is_there:
        abort(Response("A later batch has replaced or removed this.", 404, mimetype="text/plain"))
