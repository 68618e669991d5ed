"""The class page, in a real browser."""

from urllib.parse import unquote

import pytest
from browser import NARROW, WIDE, visit

from treegrade.engine.results import CheckResult, ExerciseResult, Fault, Outcome, Report
from treegrade.staff.batch.model import GradeRow, Person, Status
from treegrade.staff.batch.output.class_page import class_page
from treegrade.views.html import report_page

pytestmark = pytest.mark.slow

POINTS = {"id3tree": 6, "forest": 4}
WEIGHTS, DEPTH, DRAWS = ("id3tree", "ignores-weights"), ("id3tree", "too-deep"), ("forest", "no-draws")
HOSTILE = '"><script>alert(1)</script><img src=x> =1+1'


def graded(name, id3tree, forest, student=None, ids=None, **rest):
    student, score = student or name.lower(), id3tree + forest
    exercises = {"id3tree": id3tree, "forest": forest}
    fields = {"max_score": 10, "key": student, "exercises": exercises, "raw": score, "score": score, **rest}
    return GradeRow(student, Person(name, ids or {}), Status.GRADED, **fields)


ROWS = [
    graded("Zoë", 6, 4, "z #1 100%"),
    graded("Ash", 5, 4, ids={"sis": "00417"}, diagnoses=(WEIGHTS,)),
    graded("Elm", 0, 2, diagnoses=(DRAWS, DEPTH, WEIGHTS), flags=["Two copies of forest.py."]),
    GradeRow("bay", Person("Bay"), Status.MISSING, 10),
    GradeRow("oak", Person("Oak"), Status.NOT_GRADED, 10, key="oak"),
]


def write(path, rows, attention=("A stray file.",), **more):
    hints, links = {WEIGHTS: "Add up the weights."}, {"Grades": "all #grades.csv"}
    path.write_text(class_page("Trees", rows, POINTS, hints, attention, links, **more), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with visit(write(tmp_path_factory.mktemp("pages") / "index.html", ROWS)) as seen:
        yield seen, seen.page.url


@pytest.fixture
def seen(opened):
    seen, url = opened
    seen.page.set_viewport_size({"width": WIDE, "height": 800})
    seen.page.evaluate("sessionStorage.clear()")
    seen.page.goto(url)
    yield seen
    assert not seen.errors


@pytest.fixture
def page(seen):
    return seen.page


def listed(page):
    return page.locator("tbody th bdi:visible").all_inner_texts()


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def bars(page):
    """The histogram's counts, by the percent at which each bar starts."""
    return {5 * n: int(text) for n, text in enumerate(texts(page, ".histogram b")) if text}


def test_figures_count_only_graded_work(page):
    assert texts(page, ".headlines b") == ["3 of 5", "90%", "70%", "3"]
    assert bars(page) == {20: 1, 90: 1, 100: 1}
    assert texts(page, ".mean") == ["3.67 / 6", "3.33 / 4"]
    assert page.locator(".stack").first.get_attribute("title") == "full marks: 1, partial: 1, zero: 1"
    assert texts(page, "tbody td:nth-child(2)") == [
        "9 / 10",
        "\N{EN DASH}",
        "2 / 10",
        "\N{EN DASH}",
        "10 / 10",
    ]


def test_a_percent_is_of_the_students_own_maximum(page, tmp_path):
    rows = [
        graded("Excused", 6, 0, max_score=6),
        graded("Extra", 6, 6),
        graded("Edge", 0, 0, score=2.01, max_score=6.7),
        graded("Nothing due", 0, 0, max_score=0),
    ]
    page.goto(write(tmp_path / "index.html", rows).as_uri())
    assert bars(page) == {30: 1, 100: 2}


def test_the_most_common_mistake_comes_first_with_who_made_it(page):
    assert texts(page, "#diagnoses .item")[0] == "id3tree ignores-weights 2 Add up the weights. Ash; Elm"


def test_everything_that_needs_attention_is_listed(page):
    assert texts(page, "#attention .item") == [
        "A stray file.",
        "Not graded 1 Oak",
        "No submission 1 Bay",
        "Two copies of forest.py. 1 Elm",
    ]


def test_unfinished_scores_count_in_no_figure(page, tmp_path):
    waiting = [graded(name, 1, 4, awaiting=("id3tree",)) for name in ("Ash", "Elm")]
    held = graded("Oak", 0, 0, score=None, holds=["Two attempts."])
    page.goto(write(tmp_path / "index.html", [*waiting, held]).as_uri())
    assert texts(page, ".headlines b")[:3] == ["0 of 3", "\N{EN DASH}", "\N{EN DASH}"]
    assert (bars(page), texts(page, ".mean")) == ({}, ["\N{EN DASH} / 6", "4 / 4"])
    assert texts(page, "td.points")[0] == "5 / 10 so far"
    assert "2 to mark" in page.inner_text("#graded")
    assert "treegrade review" in page.inner_text("#attention")

    page.goto(write(tmp_path / "index.html", [*waiting, graded("Yew", 6, 3)]).as_uri())
    assert texts(page, ".headlines b")[:3] == ["1 of 3", "90%", "90%"]
    assert texts(page, ".mean")[0] == "6 / 6"


def test_why_there_is_no_score_is_never_folded_behind_flags(page, tmp_path):
    rows = [graded(f"S{n}", 6, 4, flags=[f"Harmless {n // 2}."]) for n in range(20)]
    rows += [
        GradeRow("yew", Person("Yew"), Status.UNREADABLE, 10, "yew", flags=["A rar."], problem="A rar."),
        graded("Zed", 6, 4, score=None, flags=["forest: Two attempts."], holds=["Two attempts."]),
    ]
    page.goto(write(tmp_path / "index.html", rows, ()).as_uri())
    assert texts(page, "#attention .item")[:2] == ["Unreadable 1 A rar. Yew", "Held back 1 Two attempts. Zed"]
    assert page.text_content("#attention").count("Two attempts.") == 1
    assert page.locator("a", has_text="Yew").count() == 0


def test_whatever_lost_points_is_a_finding_with_its_score(page, tmp_path):
    rows = [
        graded("Ash", 0, 1, findings={"id3tree": "not written", "forest": "timed out"}, diagnoses=(DRAWS,)),
        graded("Elm", 6, 3),
    ]
    page.goto(write(tmp_path / "index.html", rows).as_uri())
    assert texts(page, ".tag") == ["id3tree 0/6 not written", "forest 1/4 no-draws, timed out", "forest 3/4"]


def test_an_overridden_total_shows_no_late_penalty(page, tmp_path):
    rows = [graded("Ash", 6, 4, score=9, penalty=1), graded("Elm", 6, 4, penalty=1, is_overridden=True)]
    page.goto(write(tmp_path / "index.html", rows).as_uri())
    assert texts(page, "td.points") == ["9 / 10 10 less 1 late", "10 / 10 set by staff"]


def test_the_page_says_where_feedback_goes(page, tmp_path):
    page.goto(write(tmp_path / "index.html", ROWS, handing_back=f"Upload {HOSTILE}").as_uri())
    assert page.inner_text("#handing-back p") == f"Upload {HOSTILE}"


def test_names_sort_without_their_accents(page, tmp_path):
    names = ["de Vries", "Elm", "Émile", "Eve", "Łukasz", "Øyvind", "Zed"]
    page.goto(write(tmp_path / "index.html", [graded(name, 1, 1) for name in reversed(names)]).as_uri())
    assert listed(page) == names


def test_sorting_by_one_exercise_shows_its_scores(page):
    page.select_option("#exercise", "forest")
    assert listed(page) == ["Elm", "Ash", "Zoë", "Bay", "Oak"]
    assert texts(page, ".chosen")[:3] == ["2 / 4", "4 / 4", "4 / 4"]
    page.click("#exercises >> text=id3tree")
    page.click("thead >> text=id3tree")
    assert (listed(page), texts(page, ".chosen")) == (["Ash", "Elm"], ["5 / 6", "0 / 6"])


@pytest.mark.parametrize("way", ["back", "link"])
def test_a_mistake_opens_its_exercise_and_the_way_back_keeps_the_view(page, tmp_path, way):
    failed = CheckResult("a", "It runs", Outcome.FAILED, 1, Fault("Wrong.\n" * 60))
    exercises = tuple(ExerciseResult(name, "", "a.py", 5, False, (failed,)) for name in ("forest", "id3tree"))
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/elm.html").write_text(
        report_page(Report("a", "Elm", exercises), True, "../index.html")
    )
    page.goto(url := write(tmp_path / "index.html", ROWS).as_uri())
    page.click("#troubled")
    page.fill("#search", "l")
    page.click("thead >> text=Score")
    page.click("thead >> text=Score")
    before = listed(page), page.inner_text("#students .heading")

    page.click("#diagnoses .item:has-text('too-deep') >> text=Elm")
    page.wait_for_url("**/elm.html#id3tree")
    assert 0 <= page.locator("#id3tree").bounding_box()["y"] < 50
    page.go_back() if way == "back" else page.click("text=The class")
    page.wait_for_url(url)
    assert (listed(page), page.inner_text("#students .heading")) == before
    assert page.input_value("#search") == "l"
    assert texts(page, "[aria-sort=descending]") == ["Score"]


def test_the_first_flagged_student_is_a_few_tabs_away(page):
    stops = []
    for _ in range(5):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.textContent"))
    assert stops[0] == "Skip to the students" and stops[-2:] == ["Oak", "Elm"]


def test_paper_gets_every_student_flag_and_bar(page, tmp_path):
    rows = [graded(f"Student {n}", 1, 1, flags=[f"Flag {n}"]) for n in range(60)]
    with page.context.browser.new_context() as context:
        paper = context.new_page()
        paper.goto(write(tmp_path / "index.html", rows, ()).as_uri())
        paper.emulate_media(media="print")
        assert len(listed(paper)) == 60
        assert "Flag 59" in paper.inner_text("#attention")
        for bar in (".histogram i", ".stack i", ".strip i"):
            assert (
                paper.locator(bar).first.evaluate("bar => getComputedStyle(bar).printColorAdjust") == "exact"
            )


@pytest.mark.parametrize(
    ("typed", "found"),
    [("ZOE", ["Zoë"]), ("00417", ["Ash"]), ("weights elm", ["Elm"]), ("no submission", ["Bay"]), ("(", [])],
)
def test_search(page, typed, found):
    page.fill("#search", typed)
    assert listed(page) == found
    assert page.is_visible("#nobody") == (not found)


def test_scores_sort_as_numbers_with_no_grade_last(page, tmp_path):
    zero = GradeRow("bay", Person("Bay"), Status.MISSING, 10, score=0, is_overridden=True)
    page.goto(write(tmp_path / "index.html", [*ROWS[:3], zero, ROWS[4]]).as_uri())
    page.click("thead >> text=Score")
    assert listed(page) == ["Bay", "Elm", "Ash", "Zoë", "Oak"]
    page.click("thead >> text=Score")
    assert listed(page) == ["Zoë", "Ash", "Elm", "Bay", "Oak"]
    page.click("thead >> text=Student")
    assert listed(page) == ["Ash", "Bay", "Elm", "Oak", "Zoë"]


@pytest.mark.parametrize(
    ("button", "found"),
    [
        ("#diagnoses >> text=ignores-weights", ["Ash", "Elm"]),
        ("#exercises >> text=forest", ["Elm"]),
        ("[title='90 to under 95%']", ["Ash"]),
        ("#troubled", ["Bay", "Elm", "Oak"]),
    ],
)
def test_a_click_filters_the_table(page, button, found):
    page.click(button)
    assert listed(page) == found
    page.click("#clear")
    assert len(listed(page)) == len(ROWS)


def test_links_lead_to_their_files(page, tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/z #1 100%.html").write_text("<title>A report</title>")
    page.goto(write(tmp_path / "index.html", ROWS).as_uri())
    assert texts(page, "tbody th a") == ["Ash", "Elm", "Oak", "Zoë"]
    path = page.locator(".outputs a").evaluate("link => link.pathname")
    assert unquote(path).endswith("/all #grades.csv")
    page.click("tbody >> text=Zoë")
    page.wait_for_url("**/reports/*")
    assert page.title() == "A report"


def test_users_text_stays_text(seen, tmp_path):
    diagnosis = (HOSTILE, HOSTILE)
    row = graded(
        HOSTILE, 1, 1, "x", {"login": HOSTILE}, diagnoses=(diagnosis,), flags=[HOSTILE, "\udc80\x1b"]
    )
    row.exercises[HOSTILE] = 0
    links = {HOSTILE: "javascript:alert(1)"}
    text = class_page(HOSTILE, [row], {HOSTILE: 1}, {diagnosis: HOSTILE}, [HOSTILE], links)
    (tmp_path / "index.html").write_text(text, encoding="utf-8")
    page = seen.page
    page.goto((tmp_path / "index.html").as_uri())
    page.click(".exercise")
    assert (page.title(), listed(page)) == (HOSTILE, [HOSTILE])
    assert page.inner_text("#clear").endswith(HOSTILE)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.locator(".outputs a").evaluate("link => link.protocol") == "file:"


@pytest.mark.parametrize("size", [0, 1, 120])
def test_a_class_of_any_size_fits_and_folds(seen, tmp_path, size):
    rows = [
        graded(f"{'Long' * 20}{n}", 1, 1, diagnoses=(WEIGHTS,), flags=[f"{n}{'/path' * 40}"])
        for n in range(size)
    ]
    seen.requests.clear()
    url = write(tmp_path / "index.html", rows, ()).as_uri()
    page = seen.page
    page.goto(url)
    assert seen.requests == [url]
    assert not seen.overflows(NARROW)
    assert not seen.overflows(WIDE)
    assert page.locator("#attention .item:visible").count() == min(size, 5)
    assert len(listed(page)) == min(size, 50)
    if size > 50:
        page.fill("#search", "long119")
        assert len(listed(page)) == 1
        page.fill("#search", "")
        page.click("#more")
        assert len(listed(page)) == size


def test_without_scripts_everyone_is_listed(page, tmp_path):
    rows = [graded(f"Student {n}", 1, 1) for n in range(60)]
    with page.context.browser.new_context(java_script_enabled=False) as context:
        plain = context.new_page()
        plain.goto(write(tmp_path / "index.html", rows).as_uri())
        assert plain.locator("tbody th a:visible").count() == 60
        assert plain.locator("input:visible, select:visible, button:enabled:visible").count() == 0
