"""Reads the files worth keeping, within the limits."""

import io
import json
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from posixpath import basename, commonpath, dirname

from ..engine.results import Note
from ..engine.submission import PYTHON, is_source
from ..text import decode
from ..worker import notebook
from ..worker.choice import RECOVERED
from . import limits, selection
from .entries import Entry, check_count, plain_name, zip_entries
from .formats import infer_source_name
from .images import Image, extract_data_uris, extract_notebook_images
from .limits import MB, PastLimit, Unreadable
from .pack_edits import find_pack_edits

OUR_PAGE = b'<meta name="generator" content="treegrade'  # A report that the pack wrote is nobody's answer.


class Gathering:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.files: dict[str, bytes] = {}
        self.data: dict[str, bytes] = {}
        self.notes: list[Note] = []
        self.unread: list[str] = []
        self.unread_code: dict[str, str] = {}
        self.misnamed: dict[str, bytes] = {}  # By the name that each file should have.
        self.images: dict[str, bytes] = {}
        self.plots: dict[str, bytes] = {}
        self.pack_edits: dict[str, bytes] = {}
        self._embedded: list[Image] = []
        self._document_bytes_left, self._document_count = limits.MAX_ALL_DOCUMENTS, 0
        self._listings: list[list[Entry]] = []  # Of each directory or zip, with the pack's own files.
        self.listed = self.unpacked = self.code = self.sources = 0

        # Of two members with one name, the later was added to replace the earlier.
        found = self._list(entries, "", 0)[::-1]
        found.sort(key=lambda entry: (entry.name.count("/"), entry.name))
        current = [entry for entry in found if not selection.original_of(entry.name)]
        for entry in current:
            if is_source(entry.name):
                self._keep_source(entry, entry.name)
            elif selection.is_other_language(entry.name):
                self.unread_code[entry.name] = "files of this type are not graded"
        source_names = self._keep_misnamed(current)
        self._keep_documents([entry for entry in current if entry.name not in source_names])
        if any(name.lower().endswith(PYTHON) for name in (*self.misnamed, *(entry.name for entry in found))):
            self._keep_data([entry for entry in current if selection.is_data(entry.name)])
        self._keep_pack_edits()
        wrapper = self._unwrap()
        self._recover(found)
        self._keep_images(wrapper)

    def _list(self, entries: Iterable[Entry], prefix: str, nesting: int) -> list[Entry]:
        """The student's own files, with each zip opened as a folder of its name."""
        listed, found = [], []
        for name, opener in entries:
            self.listed += 1
            check_count(self.listed)
            if not name.endswith(("/", "\\")):
                listed.append(Entry(prefix + plain_name(name), opener))
        self._listings.append(listed)
        is_own = selection.own_work(entry.name for entry in listed)
        for entry in listed:
            if not is_own(entry.name):
                continue
            if entry.name.lower().endswith(".zip"):
                if nesting == limits.MAX_NESTING:
                    raise PastLimit(f"its zips are nested more than {nesting} deep")
                with self._noting(entry):
                    members = zip_entries(self._read_whole(entry, limits.MAX_ARCHIVE))
                    found += self._list(members, f"{entry.name}/", nesting + 1)
            elif other := selection.OTHER_ARCHIVE.search(entry.name):
                self._note_lost(entry.name, f"it is a {other[0]} archive, and only .zip is opened")
            else:
                found.append(entry)
        return found

    def _keep_source(self, entry: Entry, name: str) -> bool:
        self.sources += 1
        if self.sources > limits.MAX_SOURCES:
            raise PastLimit(f"it holds more than {limits.MAX_SOURCES:,} Python files and notebooks")
        with self._noting(entry):
            data = self._read_source(entry, name)
            self.code += len(data)
            if self.code > limits.MAX_CODE:
                raise PastLimit(f"it holds more than {limits.MAX_CODE // MB} MB of code")
            self._add_source(self.files, name, data)
            return True
        return False

    def _read_source(self, entry: Entry, name: str) -> bytes:
        if not name.lower().endswith(".ipynb"):
            return self._read_whole(entry, limits.MAX_CODE)
        source = decode(self._read_whole(entry, limits.MAX_NOTEBOOK))
        try:
            bare = notebook.without_outputs(source)
        except ValueError as error:
            raise Unreadable(str(error)) from error
        images = extract_notebook_images(source)
        self._embedded += (image._replace(name=f"{entry.name}/{image.name}") for image in images)
        # Overrides are tied to a digest of these bytes, so data URIs stay unless they would cause a refusal.
        return (bare if self.code + len(bare) <= limits.MAX_CODE else _remove_data_uris(bare)).encode()

    def _add_source(self, files: dict[str, bytes], name: str, data: bytes) -> None:
        if files.setdefault(name, data) != data:
            directory, slash, file = name.rpartition("/")
            files[f"{directory}{slash}(duplicate {self.sources})/{file}"] = data

    def _keep_misnamed(self, entries: list[Entry]) -> set[str]:
        """Keep the source files among `entries` that have another extension. None can cause a refusal.

        Return the names of those that are not also documents: a marker may need the prose in `notes.txt`.
        """
        candidates = [
            entry
            for entry in entries
            if not (is_source(entry.name) or entry.name in self.unread_code)
            and not selection.DATA_FOLDER.search(entry.name)
        ]
        known, source_names, unpacked = set(self.files.values()), set[str](), self.unpacked
        for entry in candidates[: limits.MAX_SOURCES]:
            if not (name := _infer_source_name(entry)):
                continue
            if basename(name) in entry.name or not selection.is_plain_text(entry.name):
                source_names.add(entry.name)
            try:
                if (data := self._read_source(entry, name)) in known:
                    continue
                if self.code + len(data) > limits.MAX_CODE or self.sources >= limits.MAX_SOURCES:
                    raise Unreadable("it exceeds the limits on code")
            except (Unreadable, PastLimit) as error:
                self.unread_code[entry.name] = str(error)
                continue
            self.code, self.sources = self.code + len(data), self.sources + 1
            known.add(data)
            self._add_source(self.misnamed, name, data)
            message = "{path} contains code, so it was read as {file}."
            params = {"path": entry.name, "file": basename(name)}
            self.notes.append(Note(message, True, code="misnamed-read", params=params))
        self.unpacked = unpacked
        return source_names

    def _keep_documents(self, entries: list[Entry]) -> None:
        """Those past a limit are named and left out, since no pile of data or photos should cost the code."""
        settings = [entry for entry in entries if selection.is_setting(entry.name)]
        documents = [entry for entry in entries if selection.is_document(entry.name)]
        documents.sort(key=lambda entry: "written" not in basename(entry.name).lower())
        room, unpacked = limits.MAX_ALL_DOCUMENTS, self.unpacked
        for entry in (*settings[: limits.MAX_DOCUMENTS], *documents[: limits.MAX_DOCUMENTS]):
            with self._noting(entry):
                self.unpacked, limit = 0, min(room, limits.MAX_DOCUMENT)
                data = self._read(entry, limit)
                room = max(room - len(data), 0)
                if len(data) > limit:
                    raise Unreadable(
                        f"a document may have {limits.MAX_DOCUMENT // MB} MB, "
                        f"and all together {limits.MAX_ALL_DOCUMENTS // MB} MB"
                    )
                if OUR_PAGE not in data[:1000]:
                    self.files.setdefault(entry.name, data)
        for entry in documents[limits.MAX_DOCUMENTS :][:1]:
            self._note_lost(
                entry.name, f"only {limits.MAX_DOCUMENTS} of the {len(documents):,} documents are"
            )
        self.unpacked = unpacked
        self._document_bytes_left, self._document_count = room, len(documents)

    def _keep_pack_edits(self) -> None:
        def read_entry(entry: Entry) -> bytes:
            self.unpacked = 0
            try:
                return self._reserve_document(
                    self._read(entry, min(self._document_bytes_left, limits.MAX_DOCUMENT)), count=0
                )
            except Unreadable as error:
                if selection.is_document(entry.name):
                    self._note_lost(entry.name, str(error))
                raise

        unpacked = self.unpacked
        for listing in self._listings:
            self.pack_edits.update(find_pack_edits(listing, read_entry))
        self.unpacked = unpacked

    def _keep_images(self, wrapper: str) -> None:
        """Keep embedded images within the limits on documents. Plots come last, and cause no flag."""
        is_reported = False
        for name, data, is_plot in sorted(self._embedded, key=lambda image: image.is_plot):
            name, kept = name.removeprefix(f"{wrapper}/"), self.plots if is_plot else self.images
            try:
                if data is None:
                    raise Unreadable("it is damaged")
                if kept.get(name, data) != data:
                    name = f"{dirname(name)}/{len(kept)}-{basename(name)}"
                kept[name] = self._reserve_document(data, count=1)
            except Unreadable as error:
                if not (is_plot or is_reported):
                    self._note_lost(name, str(error))
                    is_reported = True

    def _reserve_document(self, data: bytes, count: int) -> bytes:
        """Charge `data` as `count` documents and return it. Raise Unreadable if it exceeds a limit."""
        is_too_many = count and self._document_count + count > limits.MAX_DOCUMENTS
        if is_too_many or len(data) > min(self._document_bytes_left, limits.MAX_DOCUMENT):
            raise Unreadable("it exceeds the limits on documents")
        self._document_bytes_left -= len(data)
        self._document_count += count
        return data

    def _keep_data(self, entries: list[Entry]) -> None:
        """Most data serves only demos, so what is past a limit is named without a flag."""
        room, unpacked, self.unpacked = limits.MAX_ALL_DATA, self.unpacked, 0
        for entry in entries[: limits.MAX_DATA_FILES]:
            if self.unpacked > 4 * limits.MAX_ALL_DATA:
                break
            with suppress(Unreadable):
                limit = min(room, limits.MAX_DATA_FILE)
                if len(data := self.files.get(entry.name) or self._read(entry, limit)) <= limit:
                    room -= len(self.data.setdefault(entry.name, data))
        self.unpacked = unpacked
        if left := [entry.name for entry in entries if entry.name not in self.data]:
            message = "Code cannot read {file} here: it is damaged, a link, or past the limits on data."
            self.notes.append(
                Note(message, code="data-not-read", params={"file": left[0], "count": len(left)})
            )

    def _unwrap(self) -> str:
        """Remove the directory that contains all files from their paths, and return it."""
        wrapper = commonpath([dirname(name) for name in (*self.files, *self.misnamed)] or [""])
        self.files = {name.removeprefix(f"{wrapper}/"): data for name, data in self.files.items()}
        self.files |= {
            RECOVERED + name.removeprefix(f"{wrapper}/"): data for name, data in self.misnamed.items()
        }
        # Data beside the wrapper, as in `../data`, comes in with it.
        above = [f"{folder}/" for folder in (wrapper, dirname(wrapper)) if folder]
        self.data = {
            name.removeprefix(next(filter(name.startswith, above), "")): data
            for name, data in self.data.items()
        }
        self.unread = [name.removeprefix(f"{wrapper}/") for name in self.unread]
        self.unread_code = {name.removeprefix(f"{wrapper}/"): why for name, why in self.unread_code.items()}
        self.pack_edits = {name.removeprefix(f"{wrapper}/"): data for name, data in self.pack_edits.items()}
        return wrapper

    def _recover(self, entries: list[Entry]) -> None:
        """Keeps each backup that is the only copy of its file."""
        present = {basename(name).lower() for name, data in self.files.items() if data}
        for entry in entries:
            original = selection.original_of(entry.name)
            if not original or not is_source(original) or original.lower() in present:
                continue
            if self._keep_source(entry, RECOVERED + original):
                present.add(original.lower())
                message, params = (
                    "{backup} is the only copy of {file}, so it was read.",
                    {"backup": entry.name, "file": original},
                )
                self.notes.append(Note(message, True, code="backup-read", params=params))

    def _read_whole(self, entry: Entry, limit: int) -> bytes:
        if len(data := self._read(entry, limit)) > limit:
            raise PastLimit(f"{entry.name} is larger than {limit // MB} MB")
        return data

    def _read(self, entry: Entry, limit: int) -> bytes:
        """Stops soon after the limit."""
        data = io.BytesIO()
        for chunk in entry.chunks():
            self.unpacked += data.write(chunk)
            if self.unpacked > limits.MAX_UNPACKED:
                raise PastLimit(f"it unpacks to more than {limits.MAX_UNPACKED // MB} MB")
            if data.tell() > limit:
                break
        return data.getvalue()

    @contextmanager
    def _noting(self, entry: Entry) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            self._note_lost(entry.name, str(error))

    def _note_lost(self, name: str, reason: str) -> None:
        self.unread.append(name)
        if not selection.is_document(name):
            self.unread_code[name] = reason
        params = {"file": name, "reason": reason}
        self.notes.append(Note("{file} was not read: {reason}.", True, code="file-not-read", params=params))


def _infer_source_name(entry: Entry) -> str | None:
    """Only the first chunk of `entry` is read."""
    with suppress(Unreadable):
        head = next(entry.chunks(), b"")
        if b"\0" not in head or head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            return infer_source_name(entry.name, decode(head))
    return None


def _remove_data_uris(source: str) -> str:
    """Return the notebook `source` with a file name for each data URI in its text cells."""
    document = json.loads(source)
    for cell in document["cells"]:
        if cell["cell_type"] != "code":
            cell["source"] = extract_data_uris(cell["source"])[0]
    return json.dumps(document)
