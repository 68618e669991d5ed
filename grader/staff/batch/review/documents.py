"""How a file of the graded folder reaches the browser. Nothing that a student made can run there."""

import hmac
import re
import secrets
from base64 import b64encode
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from flask import Response, abort, send_from_directory

from ....errors import UserError
from ....text import decode
from ..marking.answers import LONGEST_SHOWN
from ..marking.supplements import COMMENTS_SUFFIX

PHOTOS = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".bmp": "image/bmp",
}
SHOWN = {**PHOTOS, ".pdf": "application/pdf", ".txt": "text/plain"}
SUFFIX = re.compile(r"\.[a-z0-9]{1,7}")  # In "proof.max_tan", the last part is no file type.
PAGES = re.compile(
    r"index\.html|(reports|answers|similarity|similarity/(?!students/|base/)[a-z]+)/[^/\\]+\.html"
)


def kind(link: str) -> str:
    suffix = PurePosixPath(link).suffix.lower()
    return "photo" if suffix in PHOTOS else suffix[1:] if suffix in SHOWN else "other"


class Document(NamedTuple):
    name: str
    kind: str
    url: str
    content: str  # The beginning of a text, or the data URI of an SVG image.


class DocumentServer:
    """Serves the documents in `directory` under aliases, because their paths contain students' names."""

    def __init__(self, directory: Path) -> None:
        self.prefix = f"/{secrets.token_urlsafe(24)}"
        self._directory, self._key = directory, secrets.token_bytes()
        self._links: dict[str, str] = {}  # By alias.

    def register_document(self, name: str, link: str) -> Document:
        """Make the file at `link` available, and return what a page needs to show it."""
        suffix = PurePosixPath(link).suffix.lower()
        alias = hmac.new(self._key, link.encode(errors="backslashreplace"), "sha256").hexdigest()[:20]
        alias += suffix if SUFFIX.fullmatch(suffix) else ""
        self._links[alias] = link
        document = Document(name, kind(link), f"{self.prefix}/{alias}", "")
        if document.kind != "txt":
            return document
        try:
            data = (self._directory / link).read_bytes()
        except OSError as error:
            raise UserError(f"{error.filename} cannot be read. Run `treegrade batch` again.") from error
        if name.lower().endswith(".svg"):  # An <img> element runs no script.
            return document._replace(
                kind="svg", content=f"data:image/svg+xml;base64,{b64encode(data).decode()}"
            )
        text_kind = "comments" if name.endswith(COMMENTS_SUFFIX) else "txt"
        return document._replace(kind=text_kind, content=decode(data)[:LONGEST_SHOWN])

    def send_document(self, alias: str) -> Response:
        return students_file(self._directory, self._links.get(alias) or abort(404), download_name=alias)


def students_file(folder: Path, name: str, download_name: str | None = None) -> Response:
    """Its type goes by its name alone, and is one that has no scripts of the page's."""
    mimetype = SHOWN.get(PurePosixPath(name).suffix.lower())
    response = send_from_directory(
        folder.resolve(),
        name,
        mimetype=mimetype or "application/octet-stream",
        as_attachment=not mimetype,
        download_name=download_name,
    )
    # Browsers show no PDF in a sandbox. Their viewer is apart from the page already.
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'" + "; sandbox" * (
        kind(name) != "pdf"
    )
    return response


def batch_file(out: Path, name: str) -> Response:
    if name.lower().startswith(("results", ".")):
        abort(404)
    if not PAGES.fullmatch(name):
        return students_file(out, name)
    response = send_from_directory(out.resolve(), name, mimetype="text/html")
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"  # Each page holds the rest.
    return response
