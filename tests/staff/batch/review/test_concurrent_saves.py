"""In any interleaving, a save is current, is shown as a conflict, or was replaced by someone who saw it."""

import random
import shutil
from dataclasses import dataclass, field
from itertools import count

import pytest
from staff.batch.term import rows_of, save_rows

pytestmark = pytest.mark.slow

MARKERS = "Ann", "Ben"
STEP_COUNT = 60


@dataclass
class Tab:
    """`known` holds the saves that the tab has displayed or made, as (value, comment) pairs."""

    marker: str
    editor: str = ""
    seen: list = field(default_factory=list)
    known: set = field(default_factory=set)
    pending: list = field(default_factory=list)


def describe_subject(client, kind):
    """Return the path to save to, the fixed fields of a save, and a function that fetches the standing."""
    if kind == "mark":  # Bob and Cyd gave the same answer, so each save writes two rows.
        return f"mark/proof/{client.digest('bob')}", {"out_of": 4}, lambda client: client.standing("bob")
    if kind == "item":
        return "item/proof/gap", {}, lambda client: client.get("api/mark/proof").json["rubric"]["gap"]
    fields = {"out_of": 9, "work": client.get("api/override/dee").json["works"]["total"]}
    return "override/dee/total", fields, lambda client: client.override_standing("dee", "total")


def get_displayed(standing):
    choices = standing["offers"] or [standing["choice"]]
    return {(choice["value"], choice["comment"]) for choice in choices if standing["seen"]}


def run_interleaving(course, kind, generator):
    servers = {name: course.marker(name) for name in MARKERS}
    path, fields, fetch_standing = describe_subject(servers["Ann"], kind)
    tabs, serial = [Tab(name) for name in MARKERS * 2], count()
    expected, conflict_count = get_displayed(fetch_standing(servers["Ann"])), 0

    def reload_tab(tab):
        standing = fetch_standing(servers[tab.marker])
        tab.editor, tab.seen, tab.known = f"e{next(serial)}", standing["seen"], get_displayed(standing)

    for tab in tabs:
        reload_tab(tab)
    for _ in range(STEP_COUNT):
        tab = generator.choice(tabs)
        [action] = generator.choices(["type", "send", "reload", "restart"], [4, 5, 3, 1])
        if action == "restart":
            servers[tab.marker] = course.marker(tab.marker)
        elif action == "reload":  # Unsent changes stay in the browser's storage.
            reload_tab(tab)
        elif action == "type":
            content = generator.choice([1, 2]), f"save {next(serial)}"
            edit = {"value": content[0], "comment": content[1], "seen": tab.seen, "editor": tab.editor}
            tab.pending.append((edit, content, set(tab.known)))
            tab.known.add(content)
        elif tab.pending:
            edit, content, known = tab.pending[0]
            if generator.random() < 0.8:  # Otherwise the response is lost, and the change is sent again.
                del tab.pending[0]
            unseen = expected - known - {content}
            response = servers[tab.marker].client.put(f"/token/api/{path}", json=fields | edit)
            assert response.status_code == 202 if unseen else response.status_code in (202, 204)
            standing = fetch_standing(servers[generator.choice(MARKERS)])
            displayed = get_displayed(standing)
            # A resent change is a new revision, so it may outlive a save that saw only its first copy.
            assert unseen | {content} <= displayed <= expected | {content}
            assert (standing["status"] == "conflict") == (len(displayed) > 1) == (response.status_code == 202)
            expected = displayed
            conflict_count += len(displayed) > 1

    tab = tabs[0]
    reload_tab(tab)
    servers[tab.marker].put(path, value=3, comment="Final", seen=tab.seen, **fields)
    assert get_displayed(fetch_standing(servers["Ben"])) == {(3, "Final")}
    return conflict_count


@pytest.mark.parametrize("kind", ["mark", "item", "override"])
def test_no_interleaving_replaces_a_save_unseen(course, kind):
    conflict_counts = [run_interleaving(course, kind, random.Random(seed)) for seed in range(12)]
    assert all(conflict_counts)


@pytest.mark.parametrize("second_marker", MARKERS)
@pytest.mark.parametrize("stale_edit", [{"comment": "x"}, {"value": 3}, {}], ids=["comment", "mark", "clear"])
def test_a_stale_save_withholds_the_grade_until_one_is_chosen(course, second_marker, stale_edit):
    course.marker("Ann").mark("ada", value=3, comment="Thorough")
    second = course.marker(second_marker)
    second.mark("ada", seen=[], **stale_edit)
    standing = second.standing("ada")
    assert standing["status"] == "conflict" and (3, "Thorough") in get_displayed(standing)
    assert list(second.get("api/").json["conflicts"]) == [f"mark/proof#{second.digest('ada')}"]
    assert course.totals()["ada"] == ""
    second.mark("ada", value=2)
    assert course.totals()["ada"] == "7" and not second.get("api/").json["conflicts"]
    assert len(rows_of(second.marker.sheet.path)) == 1


def test_a_stale_save_does_not_restore_a_withdrawn_override(course):
    ann = course.marker("Ann")
    ann.override("dee", "total", 8, "Oral")
    seen = ann.override_standing("dee", "total")["seen"]
    ann.override("dee", "total", None, "")
    course.marker("Ben").override("dee", "total", 8, "Oral exam", seen=seen)
    assert get_displayed(ann.override_standing("dee", "total")) == {(None, ""), (8, "Oral exam")}
    assert course.totals()["dee"] == ""


def test_a_save_on_a_copy_conflicts_with_a_withdrawal(course, tmp_path_factory):
    ann = course.marker("Ann")
    ann.override("dee", "total", 8, "Oral")
    ben = course.marker("Ben", shutil.copytree(course.out, tmp_path_factory.mktemp("copy") / "out"))
    ann.override("dee", "total", None, "")
    ben.override("dee", "total", 7, "Oral")
    shutil.copy(ben.marker.sheet.path, course.out / "marks")
    assert get_displayed(ann.override_standing("dee", "total")) == {(None, ""), (7, "Oral")}


def test_restoring_replaced_content_is_a_new_revision(course):
    ann, ben = course.marker("Ann"), course.marker("Ben")
    ann.mark("ada", value=1, editor="tab")
    ben.mark("ada", value=2)
    ann.mark("ada", seen=[], value=1, editor="tab")
    assert get_displayed(ben.standing("ada")) == {(1, ""), (2, "")}


def test_keystrokes_do_not_grow_the_sheet(course):
    ann = course.marker("Ann")
    path = f"mark/proof/{ann.digest('ada')}"
    for comment in ("a", "ab", "-ab, 'c'\n\u00e9\u00a0"):
        ann.put(path, value=1, comment=comment, out_of=4, editor="tab")
    assert [row["replaces"] for row in rows_of(ann.marker.sheet.path)] == [""]


def test_a_row_edited_in_a_spreadsheet_is_no_longer_the_editors_own(course):
    ann = course.marker("Ann")
    ann.mark("ada", value=1, editor="tab")
    course.type_in(ann.marker.sheet.path.name, "ada", mark="2")
    ann.mark("ada", seen=[], value=3, editor="tab")
    assert get_displayed(ann.standing("ada")) == {(2, ""), (3, "")}
    first, second = rows_of(ann.marker.sheet.path)
    save_rows(ann.marker.sheet.path, [first, second | {"mark": ""}])
    assert course.totals()["ada"] == "7"
