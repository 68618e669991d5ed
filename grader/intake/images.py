"""Extracts the images that are embedded in a notebook or in Markdown. None is decoded as an image."""

import hashlib
import json
import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

from .limits import MAX_DOCUMENTS

DATA_URI = re.compile(
    r"data:(?P<type>[a-z]+/[\w.+-]+)(?:;[\w-]+=[\w-]+|;utf-?8)*"
    r"(?:;base64,(?P<base64>[\w+/=%\r\n-]++(?=[)\"'>])|[\w+/=%-]++)"  # Between delimiters, it may be wrapped.
    r"|,(?P<text>(?:%3C|<)(?:(?!data:)[^\n\"])*?svg(?:%3E|>)))",
    re.IGNORECASE | re.ASCII,
)
SUFFIXES = {
    **{
        f"image/{name}": name for name in ("png", "jpeg", "jpg", "gif", "webp", "avif", "bmp", "heic", "tiff")
    },
    "image/svg+xml": "svg",
    "application/pdf": "pdf",
}
DISPLAYS_FILE = re.compile(r"\b(?:Image|SVG)\(|\bImage\.open\(|\bimread\(")


class Image(NamedTuple):
    name: str
    data: bytes | None  # None if its encoding is damaged.
    is_plot: bool = False  # Code drew it.


def extract_data_uris(text: str) -> tuple[str, list[Image]]:
    """Return `text` with each data URI replaced by a file name, and the images of those names.

    A damaged URI, and any after the first MAX_DOCUMENTS, stay in the text.
    """
    images = []

    def replace_uri(uri: re.Match[str]) -> str:
        content = unquote_to_bytes(uri["base64"] or uri["text"].encode(errors="replace"))
        data = _decode_base64(content.decode(errors="replace")) if uri["base64"] else content
        if data is None:
            return uri[0]
        name = f"image-{hashlib.sha256(data).hexdigest()[:8]}.{_get_suffix(uri['type'])}"
        images.append(Image(name, data))
        return name

    return DATA_URI.sub(replace_uri, text, count=MAX_DOCUMENTS), images


def extract_notebook_images(source: str) -> Iterator[Image]:
    """Yield the attachments, data URIs and output images of `source`, which must be a valid notebook."""
    for number, cell in enumerate(json.loads(source)["cells"], 1):
        text = "".join(cell["source"])
        if cell["cell_type"] != "code":
            yield from extract_data_uris(text)[1]
        for name, bundle in _as_dict(cell.get("attachments")).items():
            stem = re.sub(r"\W", "_", name.rpartition(".")[0] or name)[:40]
            types = sorted(_as_dict(bundle), key=lambda media_type: media_type not in SUFFIXES)
            yield from (_read_bundle(f"cell-{number}-{stem}", bundle, media_type) for media_type in types[:1])
        outputs = cell.get("outputs")
        for index, output in enumerate(outputs if isinstance(outputs, list) else (), 1):
            bundle = _as_dict(_as_dict(output).get("data"))
            if media_type := next(filter(bundle.__contains__, SUFFIXES), None):
                image = _read_bundle(f"cell-{number}-output-{index}", bundle, media_type)
                yield image._replace(is_plot=not DISPLAYS_FILE.search(text))


def _read_bundle(stem: str, bundle: dict[str, Any], media_type: str) -> Image:
    """The notebook format stores text as it is, and other data in Base64. JupyterLab encodes SVG too."""
    value, suffix = bundle[media_type], _get_suffix(media_type)
    text = "".join(map(str, value)) if isinstance(value, list) else str(value)
    is_text = suffix == "txt" or (suffix == "svg" and "<" in text)
    return Image(f"{stem}.{suffix}", text.encode(errors="replace") if is_text else _decode_base64(text))


def _decode_base64(text: str) -> bytes | None:
    try:
        digits = "".join(text.split()).rstrip("=").translate(str.maketrans("-_", "+/"))
        return b64decode(digits + "=" * (-len(digits) % 4)) or None
    except ValueError:
        return None


def _get_suffix(media_type: str) -> str:
    return SUFFIXES.get(media_type.lower(), "txt" if media_type.startswith("text/") else "bin")


def _as_dict(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
