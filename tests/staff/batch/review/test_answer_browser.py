"""What Chromium shows the marker of one answer."""

import io
import json
import shutil
from base64 import b64encode

import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright
from staff.batch.review.reviewing import Course
from support import require

pytestmark = pytest.mark.slow

PROOF = r"""By Max Tan. Since $a \not= b$, take the max of \(\tan x\) and $\frac{\cancel{n} p}{\cancel{n}}$:
$$
H = \sum_k p_k \log_2 K
- \sum_k p_k \log_2 (K p_k)
$$
\begin{align}
(a - b)^2 &= a^2 \\
&- 2ab + b^2 \ge \boxed{0}
\end{align}

In plain text, L = a^2
- 2*a*b
+ b^2

and $\cancelto{0}{x}$."""
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="120" height="40" onload="alert(1)">
<script>alert(2)</script><circle cx="20" cy="20" r="18" fill="teal"/></svg>"""


def create_notebook():
    figure, photo = Figure(figsize=(9, 2)), io.BytesIO()
    figure.text(0.1, 0.5, "A photo of the proof")
    figure.savefig(photo, format="png")
    attachments = {
        "max_tan.png": {"image/png": b64encode(photo.getvalue()).decode()},
        "b.svg": {"image/svg+xml": SVG},
        "c.html": {"text/html": "<script>alert(3)</script>"},
    }
    cell = {"cell_type": "markdown", "source": "![](attachment:max_tan.png)", "attachments": attachments}
    return json.dumps({"cells": [cell]})


@pytest.fixture(scope="module")
def review(tmp_path_factory):
    require(chromium := shutil.which("chromium"), "chromium is not on PATH")
    with Course(tmp_path_factory.mktemp("course")) as course:
        files = {"max_tan.ipynb": create_notebook(), "a.py": "# Max Tan: the max of tan\n", "a.max_tan": "x"}
        course.answer("Max Tan", f"{PROOF} See the comments.", **files)
        course.run()
        with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
            yield browser, course.serve("Ann")[1]


@pytest.fixture
def page(review):
    browser, url = review
    with browser.new_context(viewport={"width": 1300, "height": 800}) as context:
        problems = []
        context.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        context.on("weberror", problems.append)
        context.on("request", lambda request: "//127.0.0.1:" in request.url or problems.append(request.url))
        page = context.new_page()
        page.goto(f"{url.rstrip('/')}/mark/proof")
        expect(page.locator("#answer[data-digest]")).to_be_visible(timeout=30_000)
        yield page
        assert not problems


def test_working_keeps_its_signs(page):
    prose = page.locator("#answer .prose").first
    expect(prose.locator("math").nth(1)).to_contain_text("≠")
    expect(prose.locator("[role=math]").first).to_contain_text("K\N{MINUS SIGN}∑")
    expect(prose.locator("mtr")).to_have_count(2)
    expect(prose.locator("li")).to_have_text(["- 2*a*b", "+ b^2"])
    expect(prose.locator("code")).to_have_text(r"$\cancelto{0}{x}$")


def test_cancelled_term_has_a_stroke(page):
    term = page.locator("#answer menclose").first
    term.evaluate("element => { for (const child of element.children) child.style.visibility = 'hidden' }")
    brightness = imread(io.BytesIO(term.screenshot()))[..., :3].mean(axis=2)
    assert brightness.max() - brightness.min() > 0.4


@pytest.mark.parametrize("width", [1300, 380])
def test_attachments_are_shown_within_the_page(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    images = page.locator("#answer img")
    expect(images).to_have_count(2)
    expect(images.first).to_have_js_property("naturalWidth", 900)
    expect(images.last).to_have_js_property("naturalWidth", 120)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_attachments_run_no_script_when_opened(page):
    for name in ("b.svg", "c.txt"):
        with page.expect_popup() as popup:
            page.get_by_role("link", name=name).click()
        expect(popup.value.locator("body")).to_contain_text("<script>alert")


def test_hidden_name_is_in_no_text_url_or_header(page):
    page.keyboard.press("h")
    answer = page.locator("#answer")
    expect(answer).to_contain_text("By ███. Since")
    expect(answer).to_contain_text("take the max of tan")
    expect(answer).to_contain_text("# ███: the max of tan")
    assert "Tan" not in answer.inner_html() and "_tan" not in answer.inner_html()
    urls = answer.locator("a").evaluate_all("links => links.map(link => link.href)")
    assert len(urls) == 6
    for url in urls:
        response = page.request.get(url)
        assert response.ok and "_tan" not in str(response.headers).lower()
