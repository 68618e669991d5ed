"""The class page: the figures behind templates/class.html, which lays out its panels and columns."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, FileSystemLoader

from ....views import html
from ..model import GradeRow, Status
from ..roster.directory import words

TEMPLATES = Path(__file__).with_name("templates")
# How a student can stand in an exercise, by its class in the style sheet.
STANDINGS = {"full": "full marks", "part": "partial", "zero": "zero", "wait": "awaits a mark"}
BAND_WIDTH = 5
BANDS = [*(f"{low} to under {low + BAND_WIDTH}%" for low in range(0, 100, BAND_WIDTH)), "100% or more"]


@dataclass(frozen=True)
class ExerciseSummary:
    name: str
    points: float
    mean: float | None
    standings: Counter[str]


@dataclass(frozen=True)
class Finding:
    """What there is to say of one student's exercise."""

    exercise: str
    score: float | None
    points: float
    labels: list[str]


@cache
def environment() -> Environment:
    """The environment of the views, which also finds the templates of a batch."""
    views = html.environment()
    assert views.loader
    return views.overlay(loader=ChoiceLoader([FileSystemLoader(TEMPLATES), views.loader]))


def class_page(
    title: str,
    rows: Sequence[GradeRow],
    points: Mapping[str, float],
    hints: Mapping[tuple[str, str], str],
    attention: Sequence[str],
    links: Mapping[str, str],
    handing_back: str = "",
) -> str:
    """`hints` is by exercise and diagnosis. `attention` concerns the class, and `links` are by caption."""
    rows = sorted(rows, key=lambda row: (words(row.person.name or row.student), row.student))
    percents = list(map(_percent, rows))
    bands = Counter(map(_band, rows))
    script = (TEMPLATES / "class.js").read_text(encoding="utf-8")
    page = environment().get_template("class.html")
    return page.render(
        title=title,
        rows=rows,
        graded=[row for row in rows if row.is_final],
        unmarked=[row for row in rows if row.awaiting],
        median=_of_known(median, percents),
        mean=_of_known(fmean, percents),
        bands={band: bands[band] for band in BANDS},
        exercises=[_summary(name, maximum, rows) for name, maximum in points.items()],
        diagnoses=_grouped(rows, lambda row: row.diagnoses),
        hints=hints,
        attention=attention,
        handing_back=handing_back,
        ungraded=_ungraded(rows),
        standings=Counter(row.standing for row in rows),
        flags=_grouped(rows, lambda row: row.other_flags),
        awaited=_grouped(rows, lambda row: row.awaiting),
        troubled=sum(map(_is_troubled, rows)),
        links={caption: quote(path) for caption, path in links.items()},
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        BAND_WIDTH=BAND_WIDTH,
        STANDINGS=STANDINGS,
        band=_band,
        standing=_standing,
        is_troubled=_is_troubled,
        findings=lambda row: _findings(row, points),
        report=lambda row: f"reports/{quote(row.student, safe='')}.html",
        number=lambda value, digits=2: "\N{EN DASH}" if value is None else f"{round(value, digits):g}",
    )


def _percent(row: GradeRow) -> float | None:
    """Return None unless the score is final, since a partial score would lower the statistics."""
    if not row.is_final or row.score is None or not row.max_score:
        return None
    return round(100 * row.score / row.max_score, 6)


def _band(row: GradeRow) -> str | None:
    percent = _percent(row)
    return None if percent is None else BANDS[int(min(max(percent, 0), 100) // BAND_WIDTH)]


def _standing(row: GradeRow, exercise: str, points: float) -> str | None:
    score = row.exercises.get(exercise)
    if exercise in row.awaiting:
        return "wait"
    if score is None:
        return None
    return "full" if score >= round(points, 2) else "part" if score > 0 else "zero"


def _is_troubled(row: GradeRow) -> bool:
    return row.status is not Status.GRADED or bool(row.flags)


def _of_known(statistic: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistic(known) if known else None


def _summary(name: str, points: float, rows: Sequence[GradeRow]) -> ExerciseSummary:
    rows = [row for row in rows if row.status is Status.GRADED and not row.holds]
    standings = Counter(filter(None, (_standing(row, name, points) for row in rows)))
    scores = [row.exercises.get(name) for row in rows if name not in row.awaiting]
    return ExerciseSummary(name, points, _of_known(fmean, scores), standings)


def _findings(row: GradeRow, points: Mapping[str, float]) -> Iterator[Finding]:
    """Each exercise that lost points has one."""
    for name, maximum in points.items():
        labels = [label for exercise, label in row.diagnoses if exercise == name]
        labels += filter(None, [row.findings.get(name)])
        if labels or _standing(row, name, maximum) in ("part", "zero"):
            yield Finding(name, row.exercises.get(name), maximum, labels)


def _ungraded(rows: Sequence[GradeRow]) -> dict[str, dict[str, list[GradeRow]]]:
    """By standing and then by cause, which may be empty. Those who handed in nothing come last."""
    stuck = _grouped(rows, lambda row: [row.standing] * (row.score is None))
    order = sorted(stuck, key=lambda standing: standing == Status.MISSING.value)
    return {standing: _grouped(stuck[standing], lambda row: row.causes or [""]) for standing in order}


def _grouped[Label](
    rows: Sequence[GradeRow], labels: Callable[[GradeRow], Iterable[Label]]
) -> dict[Label, list[GradeRow]]:
    """Who has each label, the most common label first."""
    groups = defaultdict(list)
    for row in rows:
        for label in dict.fromkeys(labels(row)):
            groups[label].append(row)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))
