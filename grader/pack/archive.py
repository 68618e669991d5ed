"""Makes zips, in which the same files give the same bytes."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ..outputs import write_output


def write_zip(target: Path, files: Mapping[str, bytes]) -> None:
    write_output(target, zipped(files))


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16  # An ordinary file, which all may read.
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
