"""Marking by keyboard in Chromium, against `treegrade review` as staff start it."""

import io
import re
import shutil
import time
import webbrowser

import psutil
import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect, sync_playwright
from staff.batch.review.reviewing import TERMS
from support import require
from tiny_class import wait_until

from treegrade.staff.batch.review.launcher import open_browser

pytestmark = pytest.mark.slow

expect.set_options(timeout=30_000)


@pytest.fixture
def open_page():
    """Each page has a browser's storage to itself."""
    require(chromium := shutil.which("chromium"), "chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        errors = []

        def open_page(address):
            page = browser.new_page(viewport={"width": 1300, "height": 800})
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.goto(address)
            return page

        yield open_page
        assert not errors


def go_to(page, text):
    """Steps through the answers from the first."""
    expect(page.locator("#answer[data-digest]")).to_be_visible()
    page.keyboard.type("kkk")
    for _ in range(3):
        if text in page.locator("#answer[data-digest]").inner_text():
            return
        page.keyboard.press("j")
    raise AssertionError(text)


def add_item(page, points, comment):
    page.keyboard.type(f"a{points}")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{comment}\n")


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def follows(course, **scores):
    wait_until(lambda: time.sleep(0.1) or scores.items() <= course.gradebook().items())


def test_a_question_is_marked_by_keyboard_and_the_gradebook_follows(course, open_page):
    server, address = course.serve("Ann")
    listening = [each for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    page = open_page(address)
    page.get_by_label("Hide names").check()
    page.get_by_text("0 of 3 marked").click()
    expect(page.get_by_label("The question").locator("math msub")).to_be_visible()

    go_to(page, "concavity")
    assert "Ada" not in page.locator("#answer").inner_text()
    page.keyboard.type("12cNeat, but 1 gap")
    page.keyboard.press("Escape")
    expect(page.locator("#mark")).to_have_value("2.5")
    go_to(page, "Obvious")
    page.keyboard.type("a-3")
    page.keyboard.press("Tab")
    page.keyboard.type("Restates the claim\n")
    go_to(page, "induction")
    page.keyboard.type("m35")
    expect(page.locator("#status")).to_have_text("TO MARK")
    page.keyboard.press("Backspace")
    page.keyboard.type(",5\n")
    expect(page.locator("#position")).to_contain_text("3 marked")
    follows(course, ada="7.5", bob="6", cyd="6", dee="8.5")
    assert "Neat, but 1 gap" in course.feedback("ada")

    page.keyboard.press("Shift+Digit1")
    page.keyboard.type("-2\n")
    saved(page)
    server.terminate()
    assert "up to date" in server.stdout.read()
    assert course.gradebook()["ada"] == "6.5"


def test_two_markers_lose_nothing_when_one_server_is_killed_halfway(course, open_page):
    (server, address), (_, other) = course.serve("Ann"), course.serve("Ben")
    ann, ben = open_page(f"{address}mark/proof"), open_page(f"{other}mark/proof")
    go_to(ann, "Obvious")
    ann.keyboard.type("1")
    saved(ann)
    go_to(ann, "induction")
    go_to(ann, "concavity")
    server.kill()
    server.wait()

    ann.keyboard.type("fcTyped while the server was away")
    ann.keyboard.press("Escape")
    go_to(ann, "induction")
    ann.keyboard.type("z")
    expect(ann.locator("#saving")).to_have_text("2 not saved")
    go_to(ben, "induction")
    ben.keyboard.type("2")
    follows(course, ada="", bob="8", cyd="8", dee="8.5")

    _, address = course.serve("Ann", options=())  # It takes its previous port, where the changes wait.
    ann.goto(address)
    expect(ann.locator("#saving")).to_have_text("Conflict")
    expect(ann.locator("#conflicts a")).to_have_text("a mark for proof")
    expect(ben.locator("#status")).to_have_text("CONFLICT")
    follows(course, ada="9", bob="8", dee="")
    assert "Typed while the server was away" in course.feedback("ada")
    ben.keyboard.type("cMore")  # Typing on settles nothing.
    expect(ben.locator("#offers button", has_text="More")).to_be_visible()
    expect(ben.locator("#offers button")).to_have_count(2)
    ben.locator("#offers button", has_text="0 points").click()
    follows(course, dee="5")


def test_an_override_is_typed_beside_the_code(course, open_page):
    page = open_page(course.serve("Ann")[1])
    page.get_by_label("Find a student").fill("DEE")
    page.locator(".student:visible").click()
    expect(page.get_by_label("The student's work")).to_contain_text("def evaltree")
    saved(page)
    page.get_by_label("Override of total").press_sequentially("8")
    page.keyboard.press("Tab")
    page.keyboard.type("Examined orally")
    follows(course, dee="8")
    page.reload()
    expect(page.get_by_label("Reason for total")).to_have_value("Examined orally")


def test_photos_and_pdfs_are_shown_and_markup_is_text(course, open_page):
    files = {}
    for kind in ("png", "pdf"):
        Figure(figsize=(9, 2)).savefig(file := io.BytesIO(), format=kind)
        files[f"proof.{kind}"] = file.getvalue()
    hostile = "<img src=x onerror=alert(1)> <script>alert(2)</script>"
    course.answer("ada", hostile + "w" * 300, **files)
    course.grade()
    page = open_page(f"{course.serve('Ann')[1]}mark/proof")
    go_to(page, hostile)
    expect(page.locator("#answer img")).to_have_js_property("naturalWidth", 900)
    pdf = page.request.get(page.locator("#answer iframe").evaluate("frame => frame.src"))
    assert (pdf.headers["content-type"], pdf.body()) == ("application/pdf", files["proof.pdf"])
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def marking(course, open_page, text):
    page = open_page(f"{course.serve('Zoe')[1]}mark/proof")
    go_to(page, text)
    return page


def test_keys_stay_with_an_answer_that_a_batch_replaces(course, open_page):
    page = marking(course, open_page, "concavity")
    page.keyboard.type("cHalf a ")
    saved(page)
    course.answer("ada", "By Jensen.")
    course.grade()
    expect(page.locator("#status")).to_have_text("REPLACED")
    page.keyboard.type("fuzzy notion")
    expect(page.locator("#answer")).to_contain_text("concavity")
    page.keyboard.press("Escape")
    page.keyboard.type("fn")
    go_to(page, "Jensen")
    page.keyboard.type("z")
    saved(page)
    assert course.totals() == {"ada": "5", "bob": "", "cyd": "", "dee": ""}


def test_a_comment_does_not_confirm_a_mark_whose_points_changed(course, open_page):
    page = marking(course, open_page, "concavity")
    page.keyboard.type("fcWell")
    saved(page)
    course.course(TERMS.replace("points = 4", "points = 6"))
    course.run()
    expect(page.locator("#out-of")).to_have_text("of 6")
    page.keyboard.type(" done")
    saved(page)
    standing = course.marker("Ben").standing("ada")
    assert (standing["status"], standing["offers"][0]["comment"]) == ("changed", "Well done")


def test_a_comment_on_a_conflict_keeps_ones_own_mark(course, open_page):
    ben = course.marker("Ben")
    course.marker("Zoe").mark("ada", items=["gap"], start=5)
    ben.mark("ada", seen=[], value=1)
    page = marking(course, open_page, "concavity")
    page.keyboard.type("cAsk Ben")
    expect(page.locator("#offers button", has_text="Ask Ben")).to_be_visible()
    assert [each["value"] for each in ben.standing("ada")["offers"]] == [1, 4]
    page.locator("#offers button", has_text="4 points").click()
    follows(course, ada="9")


def test_the_page_follows_another_marker_and_digits_keep_their_items(course, open_page):
    page, ben = marking(course, open_page, "concavity"), course.marker("Ben")
    add_item(page, "-2", "No base case")
    saved(page)
    ben.item("late", -3, "Off the point")
    ben.mark("ada", value=0.5)
    page.locator("#offers button", has_text="0.5 points").click()
    expect(page.locator("#mark")).to_have_value("0.5")
    go_to(page, "induction")
    page.keyboard.type("3")
    follows(course, ada="5.5", dee="7")


def test_an_item_whose_minus_was_forgotten_is_corrected(course, open_page):
    page = marking(course, open_page, "concavity")
    add_item(page, "1", "No base case")
    page.keyboard.press("Shift+Digit3")
    page.keyboard.type("-1\n")
    expect(page.locator("#mark")).to_have_value("3")
    follows(course, ada="8")
    page.keyboard.type("cSee me")
    page.keyboard.press("Escape")
    page.keyboard.press("Shift+Digit3")
    page.keyboard.type("-2\n")
    expect(page.locator("#mark")).to_have_value("2")
    follows(course, ada="7")


def test_names_stay_hidden_when_an_earlier_fetch_ends_late(course, open_page):
    page = open_page(course.serve("Zoe")[1])
    page.get_by_label("Hide names").check()
    page.get_by_text("0 of 3 marked").click()
    go_to(page, "concavity")
    held = []
    page.route(re.compile(r"/answer/[^?]*$"), lambda route: held.append(route))
    page.keyboard.type("hh")
    wait_until(lambda: page.evaluate("1") and held)
    with page.expect_request_finished(lambda request: "/answer/" in request.url):
        held[0].continue_()
    page.keyboard.type("f")
    saved(page)
    assert "Signed, ███" in page.locator("#answer").inner_text()


def test_an_answer_that_cannot_be_fetched_takes_no_mark(course, open_page):
    page = open_page(course.serve("Zoe")[1])
    page.route("**/answer/**", lambda route: route.abort())
    page.get_by_text("0 of 3 marked").click()
    expect(page.locator("#answer")).to_contain_text("cannot be fetched")
    page.keyboard.type("f1")
    saved(page)
    expect(page.locator("#position")).to_contain_text("0 marked")
    page.unroute("**/answer/**")
    expect(page.locator("#answer h2")).to_be_visible()
    page.keyboard.type("f")
    expect(page.locator("#position")).to_contain_text("1 marked")


def test_an_override_in_conflict_keeps_its_score_and_new_work_is_announced(course, open_page):
    course.marker("Zoe").override("dee", "total", 8, "Oral")
    course.override("dee,total,6,Late")
    page = open_page(f"{course.serve('Zoe')[1]}student/dee")
    expect(page.locator(".offers button")).to_have_count(2)
    page.get_by_label("Reason for total").fill("Oral exam")
    expect(page.locator(".offers button", has_text="Oral exam")).to_contain_text("8: ")
    expect(page.get_by_text("Reload the page")).to_be_hidden()
    course.answer("dee", "By strong induction.")
    course.grade()
    expect(page.get_by_text("Reload the page")).to_be_visible()


def open_two_pages(course, open_page, second_marker, path="mark/proof"):
    """Return two tabs of one browser if `second_marker` is Ann, and otherwise the pages of two servers."""
    address = course.serve("Ann")[1]
    first = open_page(address + path)
    if second_marker == "Ann":
        with first.expect_popup() as popup:
            first.evaluate("address => { window.open(address); }", address + path)
        second = popup.value
    else:
        second = open_page(course.serve(second_marker)[1] + path)
    for page in (first, second):
        saved(page)
        if path == "mark/proof":
            go_to(page, "concavity")
    return first, second


@pytest.mark.parametrize("second_marker", ["Ann", "Ben"])
def test_a_keystroke_in_a_stale_page_conflicts_and_a_typed_mark_settles_it(course, open_page, second_marker):
    first, second = open_two_pages(course, open_page, second_marker)
    second.keyboard.type("m")
    first.keyboard.type("m3")
    first.keyboard.press("Tab")
    first.keyboard.type("Thorough")
    saved(first)
    second.keyboard.type("2.5", delay=300)  # The conflict appears between two digits.
    second.keyboard.press("Escape")
    for page in (first, second):
        expect(page.locator("#status")).to_have_text("CONFLICT")
        expect(page.locator("#offers button")).to_contain_text(["3 points\nThorough", "2.5 points"])
    expect(second.locator("#saving")).to_have_text("Conflict")

    second.keyboard.type("m15\n")
    expect(second.locator("#saving")).to_contain_text("Not saved")
    assert len(course.marker("Cat").standing("ada")["offers"]) == 2
    second.keyboard.press("Backspace")
    second.keyboard.press("Enter")
    saved(second)
    follows(course, ada="6")


def test_the_same_rubric_key_from_two_markers_keeps_the_item(course, open_page):
    ann, ben = open_two_pages(course, open_page, "Ben")
    ann.keyboard.type("1")
    expect(ben.locator("#offers")).to_contain_text("Ann has just marked this")
    ben.keyboard.type("1")
    saved(ben)
    assert course.totals()["ada"] == "8"
    ben.keyboard.type("zf")
    expect(ben.locator("#offers button")).to_contain_text(["3 points", "4 points"])


def test_two_tabs_keep_both_changes_while_the_server_is_away(course, open_page):
    tabs = open_two_pages(course, open_page, "Ann")
    tabs[0].context.set_offline(True)
    for tab, key in zip(tabs, "fz", strict=True):
        tab.keyboard.type(key)
    expect(tabs[1].locator("#saving")).to_have_text("2 not saved")
    tabs[0].context.set_offline(False)
    expect(tabs[0].locator("#offers button")).to_contain_text(["4 points", "0 points"])


def test_stale_edits_of_an_override_and_a_rubric_item_conflict(course, open_page):
    first, second = open_two_pages(course, open_page, "Ann", "student/dee")
    first.get_by_label("Override of total").fill("8")
    first.get_by_label("Reason for total").fill("Oral")
    expect(second.get_by_text("Ann, in another tab, has just changed this")).to_be_visible()
    second.get_by_label("Reason for total").fill("Late")
    expect(second.locator(".offers button")).to_contain_text(["8: Oral", "No score: Late"])
    second.get_by_label("Override of total").press_sequentially("7\n")
    follows(course, dee="7")

    second.goto(second.url.replace("student/dee", "mark/proof"))
    go_to(second, "concavity")
    second.keyboard.press("Shift+Digit1")
    course.marker("Ann").item("gap", -3, "Three steps are missing")
    expect(second.locator("#rubric")).to_contain_text("Three steps")
    second.keyboard.type("-2\n")
    expect(second.locator("#rubric .offer button")).to_contain_text(["3 Three steps", "2 A step"])


@pytest.mark.parametrize("saved_score", [1, 3])
def test_a_mistyped_number_leaves_the_saved_score(course, open_page, saved_score):
    ben = course.marker("Ben")
    ben.mark("ada", value=saved_score)
    ben.override("dee", "total", saved_score, "Oral")
    page = marking(course, open_page, "concavity")
    for path, selector in ("mark/proof", "#mark"), ("student/dee", "[data-exercise=total] .value"):
        if path not in page.url:
            page.goto(page.url.partition("mark/proof")[0] + path)
            saved(page)
        field = page.locator(selector)
        field.select_text()
        page.keyboard.press("Backspace")
        page.keyboard.type("15\n", delay=200)
        page.keyboard.press("Escape")
        expect(page.locator("#saving")).to_contain_text("Not saved: type a number from 0 to")
        wait_until(lambda: page.evaluate("!Object.keys(localStorage).length"))
    assert ben.standing("ada")["choice"]["value"] == saved_score
    assert ben.override_standing("dee", "total")["choice"]["value"] == saved_score


@pytest.mark.parametrize("items", [("-2", "+0.5"), ("+0.5", "-2")])
def test_a_bonus_adds_to_a_deduction(course, open_page, items):
    course.course(TERMS.replace("points = 4", "points = 10"))
    course.run()
    page = marking(course, open_page, "concavity")
    expect(page.locator("#scoring")).to_have_text("Deducting: items count down from 10.")
    for points in items:
        add_item(page, points, "Some reason")
    expect(page.locator("#mark")).to_have_value("8.5")
    wait_until(lambda: page.locator("#saving").inner_text() == "Saved")
    assert course.marker("Ben").standing("ada")["choice"]["value"] == 8.5


def test_a_partners_page_is_not_prefilled_with_a_reason(course, open_page):
    for student, partner in ("ada", "bob"), ("bob", "ada"):
        course.answer(student, "Joint work.", **{"partners.txt": partner})
    course.grade()
    course.marker("Ben").mark("ada", value=4)
    course.marker("Ann").override("ada", "evaltree", 3, "medical")
    page = open_page(f"{course.serve('Ann')[1]}student/bob")
    expect(page.get_by_label("Override of evaltree")).to_have_value("3")
    expect(page.get_by_label("Reason for evaltree")).to_have_value("")
    page.get_by_label("Override of evaltree").select_text()
    page.keyboard.press("Backspace")
    page.keyboard.type("2.5", delay=100)
    saved(page)
    assert course.totals()["ada"] == "6.5"
    assert "medical" in course.feedback("ada") and "medical" not in course.feedback("bob")


def test_editing_a_score_to_confirm_keeps_the_offer(course, open_page):
    ben = course.marker("Ben")
    ben.mark("ada", value=3, comment="Thorough")
    ben.override("ada", "evaltree", 2, "Appeal")
    course.answer("ada", "By concavity, again.")
    course.grade()
    page = marking(course, open_page, "concavity")
    page.keyboard.type("cStill")
    saved(page)
    page.reload()
    expect(page.locator("#comment")).to_have_value("Still")
    page.locator("#offers button", has_text="Thorough").click()
    saved(page)

    page.goto(page.url.partition("mark/proof")[0] + "student/ada")
    saved(page)
    page.get_by_label("Override of evaltree").press_sequentially("1\n")
    saved(page)
    page.reload()
    expect(page.get_by_label("Override of evaltree")).to_have_value("1")
    page.get_by_label("Reason for evaltree").press_sequentially("Second appeal")
    saved(page)
    expect(page.locator(".offers button")).to_contain_text(["2: Appeal"])
    assert course.totals()["ada"] == "4"


def test_the_page_reports_a_missing_gradebook_and_a_stopped_recount(course, open_page):
    course.run()
    server, address = course.serve("Ann")
    page = open_page(address)
    footer, status = page.locator("#totals"), page.locator("#saving")
    expect(footer).to_have_text("The totals and the feedback are up to date. No gradebook was written.")
    course.grade()
    expect(footer).to_have_text("The totals, the gradebook and the feedback are up to date.")
    course.override("nobody,total,1,Oral")
    expect(status).to_have_text("No gradebook")
    expect(footer).to_contain_text("names no student")
    course.course("staff_share = { evaltree = 0.5 }" + TERMS)
    expect(status).to_have_text("Totals stopped")
    expect(status).to_have_class("bad")
    server.kill()
    expect(status).to_have_text("Not connected")
    expect(footer).to_be_empty()


def test_the_browser_is_started_without_the_token_on_its_command_line(course, open_page, monkeypatch):
    arguments = []
    monkeypatch.setattr(webbrowser, "open", arguments.append)
    address = course.serve("Ann")[1]
    with open_browser(address, course.out):
        wait_until(lambda: arguments)
        [path] = course.out.glob("open-review-*")
        assert arguments == [path.as_uri()] and path.stat().st_mode & 0o077 == 0
        expect(open_page(arguments[0])).to_have_url(address)
    assert not path.exists()
