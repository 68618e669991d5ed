"""The state of one mark, override or rubric item, as a page shows it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ..marking.marks import Ruling
from ..marking.revisions import Origin, Revision
from ..marking.rubric import ItemRow
from ..marking.sheets import SheetRow

Status = Literal["open", "settled", "conflict", "changed"]


@dataclass(frozen=True)
class Choice:
    """The content of one or more rows. `place` is the location of the first, and `ids` names them all."""

    value: float | None = None
    comment: str = ""
    items: tuple[str, ...] = ()
    start: float | None = None
    scoring: str = ""
    place: str = field(default="", compare=False)
    ids: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Standing:
    """`offers` lists the alternatives, unless exactly one `choice` counts."""

    status: Status
    choice: Choice = Choice()
    offers: Sequence[Choice] = ()
    problem: str = ""
    seen: Sequence[str] = ()  # The revision: the ids of all rows behind this state. A save names it.
    origins: Mapping[str, Origin] = field(default_factory=dict)  # By id.
    note: str = ""

    @property
    def is_disputed(self) -> bool:
        return self.status == "conflict" and len(self.offers) > 1


def build_standing(
    rulings: Sequence[Ruling], rows: Sequence[SheetRow], digest: str, limit: float
) -> Standing:
    """Combine the `rulings` on identical works. `digest` and `limit` identify the present work and points."""
    return _with_revision(_evaluate_rulings(rulings, rows, digest, limit), rows)


def build_item_standing(rows: Sequence[ItemRow]) -> Standing:
    choices = _merge_choices((Choice(row.item.points, row.item.comment), row) for row in rows)
    if len(choices) == 1:
        return _with_revision(Standing("settled", choices[0]), rows)
    problem = "This item was changed in two ways. Answers that have it wait until you choose."
    return _with_revision(Standing("conflict", choices[0], choices, problem), rows)


def _evaluate_rulings(
    rulings: Sequence[Ruling], rows: Sequence[SheetRow], digest: str, limit: float
) -> Standing:
    typed = [row for row in rows if row.is_typed]
    if not typed:
        return Standing("open")
    if all(ruling.value is not None for ruling in rulings):
        counted_ids = {row.id for ruling in rulings for row in ruling.rows}
        first, *others = _list_choices(row for row in rows if row.id in counted_ids)
        if not others:
            return Standing("settled", first)
        problem = "Several rows count here, and they differ. Leave them, or choose one for all."
        return Standing("settled", Choice(), [first, *others], problem)

    def is_outdated(row: SheetRow) -> bool:
        return row.digest not in (digest, "") or (row.has_value and row.is_rescaled(limit))

    present = _list_choices(row for row in typed if not is_outdated(row))
    if problems := [each for ruling in rulings if not ruling.is_outdated for each in ruling.problems]:
        conflicting_ids = {each for ruling in rulings for each in ruling.conflicting_ids}
        offers = _list_choices(
            row for row in rows if row.id in conflicting_ids or (row.is_typed and not is_outdated(row))
        )
        if len(offers) != 1:
            problem = "These disagree, so none counts yet. Choose one, or type a number and press Enter."
            return Standing("conflict", Choice(), offers, problem)
        earlier = _list_choices(row for row in typed if row.has_value and is_outdated(row))
        return Standing("changed" if earlier else "conflict", offers[0], earlier, problems[0])
    if any(ruling.value is not None for ruling in rulings):
        status: Status = "changed" if len(present) == 1 else "conflict"
        problem = "An identical answer has a mark already. Choose it for all."
        return Standing(status, present[0] if len(present) == 1 else Choice(), present, problem)
    if any(ruling.is_outdated for ruling in rulings):
        problem = "The work, or its points, changed after this was given. Confirm it, or give another."
        draft = next((choice for choice in present if choice.value is None), Choice())
        return Standing("changed", draft, _list_choices(row for row in rows if row.has_value), problem)
    if len(present) > 1:
        return Standing("open", Choice(), present, "There are comments, but no mark yet.")
    return Standing("open", next(iter(present), Choice()))


def _with_revision(standing: Standing, rows: Sequence[Revision]) -> Standing:
    origins = {row.id: replace(row.origin, author=row.origin.author or row.place) for row in rows}
    return replace(standing, seen=list(origins), origins=origins)


def _list_choices(rows: Iterable[SheetRow]) -> list[Choice]:
    return _merge_choices(
        (Choice(row.value, row.remark, row.items, row.start, row.scoring), row) for row in rows
    )


def _merge_choices(pairs: Iterable[tuple[Choice, Revision]]) -> list[Choice]:
    groups: dict[Choice, list[Revision]] = {}
    for choice, row in pairs:
        groups.setdefault(choice, []).append(row)
    return [
        replace(choice, place=rows[0].place, ids=tuple(row.id for row in rows))
        for choice, rows in groups.items()
    ]
