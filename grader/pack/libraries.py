"""The further libraries that a course lists, each as pip takes it: "scikit-learn>=1.4"."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement

from ..errors import UserError


def normalised(typed: str) -> str:
    """Raises ValueError for anything but a name, extras and versions, which are safe in files and shells."""
    with suppress(InvalidRequirement):
        library = Requirement(typed.strip())
        if not (library.url or library.marker or any(each.operator == "===" for each in library.specifier)):
            return str(library)
    raise ValueError(
        f"{typed!r} is not a library. Write the name that pip installs it by, and versions if you like: "
        '"scikit-learn" or "scikit-learn>=1.4".'
    )


def installed_versions(libraries: Iterable[str]) -> dict[str, str]:
    """Raises UserError unless each is here as listed, since right code would fail without it."""
    versions, lacking = {}, {}
    for library in map(Requirement, libraries):
        try:
            version = versions[library.name] = metadata.version(library.name)
        except metadata.PackageNotFoundError:
            if owners := metadata.packages_distributions().get(library.name):
                raise UserError(
                    f'{library.name} is a name to import. In the course\'s `libraries`, write "{owners[0]}".'
                ) from None
            lacking[str(library)] = "is not installed"
        else:
            if not library.specifier.contains(version, prereleases=True):
                lacking[str(library)] = f"is installed as {version}"
    if lacking:
        problems = ", and ".join(f"{library}, which {why}" for library, why in lacking.items())
        quoted = " ".join(f'"{library}"' for library in lacking)
        raise UserError(f"The course lists {problems}. Run: {sys.executable} -m pip install {quoted}")
    return versions


def modules_of(libraries: Iterable[str]) -> set[str]:
    """The top-level modules that they and their dependencies have, in the versions on this machine."""
    modules, seen, waiting = set[str](), set[Requirement](), list(map(Requirement, libraries))
    while waiting:
        if (library := waiting.pop()) not in seen:
            seen.add(library)
            with suppress(metadata.PackageNotFoundError):
                found = metadata.distribution(library.name)
                modules.update((found.read_text("top_level.txt") or "").split())
                modules.update(path.parts[0].partition(".")[0] for path in found.files or ())
                waiting += _dependencies(found, library.extras)
    return set(filter(str.isidentifier, modules))


def get_public_modules(libraries: Iterable[str]) -> list[str]:
    """Return the top-level packages that `libraries` install for their users to import."""
    files = (path for name in libraries for path in metadata.files(Requirement(name).name) or ())
    packages = {path.parts[0] for path in files if path.parts[1:] == ("__init__.py",)}
    return sorted(name for name in packages if not name.startswith(("_", "test", "doc", "example", "bench")))


def _dependencies(library: metadata.Distribution, extras: set[str]) -> Iterator[Requirement]:
    for line in library.requires or ():
        with suppress(InvalidRequirement):
            needed = Requirement(line)
            if not needed.marker or any(needed.marker.evaluate({"extra": each}) for each in ("", *extras)):
                yield needed
