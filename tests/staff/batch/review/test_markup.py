"""Rendered Markdown and maths keep every sign, and what students wrote stays inert."""

import re
import subprocess
import sys
import time
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treegrade.staff.batch.review.markup import markdown

LAYOUT_TAGS = {"mtable", "mtr", "mtd", "mspace"}  # The converter gives these fixed styles.
TAGS = {
    "p",
    "br",
    "em",
    "strong",
    "code",
    "pre",
    "ul",
    "ol",
    "li",
    "hr",
    "h1",
    "h2",
    "div",
    "span",
}


PIECES = [
    *(
        "$",
        "$$",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "{",
        "}",
        "\\text{",
        "\\href{javascript:x}{y}",
        "\\color{",
        "^",
        "_",
    ),
    *(
        "<img src=x onerror=y>",
        "</math>",
        "&lt;b&gt;",
        "[a](b)",
        "![a](b)",
        "`",
        "*",
        '"',
        "\n",
        " ",
        "x",
        "\\frac",
    ),
    *(
        "\\begin{align}",
        "\\end{align}",
        "\\style{a}{b}",
        "\\class{a}{b}",
        "&#x3c;i&#x3e;",
        "&#xe000;0&#xe001;",
        "\ue0000\ue001",
        "```",
        "\\color{red}",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_becomes_a_tag_a_link_or_a_style(text):
    for each in fromstring(f"<div>{markdown(text)}</div>").iter():
        assert each.tag in TAGS or re.fullmatch("m[a-z]+", each.tag)
        assert not {"href", "src", "class", "id"} & each.attrib.keys()
        assert "style" not in each.attrib or each.tag in LAYOUT_TAGS


@pytest.mark.parametrize(
    "text",
    [
        "$\\frac a b$",
        "$$\n\\frac a b\n$$",
        "so \\(\\frac a b\\)",
        "\\[\\frac a b\\]",
        "\\begin{align}\n\\frac a b\n\\end{align}",
    ],
)
def test_maths_is_set(text):
    assert "<mfrac>" in markdown(text)


@pytest.mark.parametrize(
    "text", ["2*p*(1-p) + y**2 + z**2", "n_left + n_right", "It costs $5 or $6", "[1]: Quinlan"]
)
def test_plain_formulas_keep_every_sign(text):
    assert markdown(text) == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "|a|b|\n|-|-|\n|1|2|kept|",
        "|a|b|\n|-|-|\n|1|2|$x$|",
        "|a|b|\n|-|-|\n|1|2|≠|",
        "```$x$\ny\n```",
        "```python is kept\nx\n```",
        "- " * 30 + "kept",
        "kept " * 10_001,
    ],
)
def test_text_that_markdown_would_drop_or_labour_over_is_shown_as_typed(text):
    assert markdown(text) == f"<pre>{text}</pre>"


def test_lists_tables_and_code_are_set():
    page = markdown("# 1\n9. a\n10. b\n\n|a|b|\n|-|-|\n|1|2|\n\n```python\nx\n```\n> &amp; $$y$$")
    assert all(tag in page for tag in ("<h1", "<ol", "<table", "<code", "<math"))


def test_a_percent_sign_hides_nothing():
    assert "".join(fromstring(markdown("$50% n + 5\\% m$")).itertext()) == "50%n+5%m"


def get_visible_text(source):
    text = "".join(fromstring(f"<div>{markdown(source)}</div>").itertext())
    return re.sub(r"[\s\u2061-\u2064]", "", text).replace("\N{MINUS SIGN}", "-")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$a \not= b$", "a≠b"),
        (r"\(a \not\in B\)", "a∉B"),
        (r"$a \not\le b \neq c$", "a≰b≠c"),
        ("so $a\n- b\n+ c$ holds", "soa-b+cholds"),
        ("so $$a\n- b\n\n+ c\n> 0\n=\n1$$", "soa-b+c>0=1"),
        ("so\n\\[\na\n- b\n\\]", "soa-b"),
        ("so\n\\begin{align}\na &= b \\label{x} \\\\\n- c &= d\n\\end{align}", "soa=b-c=d"),
        ("\\begin{eqnarray}\na &=& b\n+ c\n\\end{eqnarray}", "a=b+c"),
        (r"\begin{equation}\begin{split}a &= b\end{split}\tag{3}\end{equation}", "a=b(3)"),
        (r"$\sum_{\substack{i_{1} \\ j}} \textbf{a}\!b$", "∑i1jab"),
        (r"\begin{equation}a \\ b\end{equation}", "ab"),
        ("- item $a\n- b$", "-itema-b"),
        ("$a_1 + {b}_2$ and $c_3$", "a1+b2andc3"),
        ("$a*b$ and $c*d$", "a\N{ASTERISK OPERATOR}bandc\N{ASTERISK OPERATOR}d"),
        ("|a|b|\n|-|-|\n|$|x|$|kept|", "ab|x|kept"),
    ],
)
def test_formula_keeps_every_sign(source, expected):
    assert "<math" in markdown(source)
    assert get_visible_text(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        *(
            "L = a\n- b\n+ c\n* d",
            "L = a\n\n  - b\n  + c",
            "a\n> 0",
            "a\n=\nb",
            "a\n-\nb",
            "3. a\n7. b",
            "1) a",
        ),
        *("p^*(x) + q^*(x)", "a *b + c^* d", "{a}_i + {b}_{j}", "(a)*-b*-c", "__init__", "# of nodes = 3"),
        *(r"\{x\} \| y \\ z", r"\(a", "a \\\nb", "$$a\n- b", "R&lt;"),
    ],
)
def test_plain_working_keeps_every_character(source):
    assert get_visible_text(source) == "".join(source.split())


@pytest.mark.parametrize(
    "source",
    [
        *(
            r"$\unknown{a} b$",
            r"$\cancelto{0}{x}$",
            r"$\not x$",
            r"${a \\ b}$",
            r"$a \phantom{b}$",
            r"$\color{white} a$",
        ),
        *(r"$a \hspace{-2em} b$", r"$\def\a#1{\a{#1#1}}\a x$", r"$\frac{a$", r"\[{}\]", r"$a^b^c$"),
        *("$" + r"\sqrt" * 590 + " x$", "\\begin{proof}\na\n- b\n\\end{proof}"),
        *("`$a_1$`", "```\n$a_1$\n```", "    $a_1$"),
    ],
)
def test_unrenderable_formula_and_code_are_shown_as_typed(source):
    assert "<math" not in markdown(source)
    assert source.strip("`\n ") in markdown(source).unescape()


def test_line_break_outside_an_environment_starts_a_row():
    assert markdown(r"$$a = 1 \\ 2 = b$$").count("<mtr>") == 2


def test_deep_nesting_cannot_overflow_a_small_stack():
    script = f"""
import threading
from {markdown.__module__} import markdown
threading.stack_size(1 << 19)
thread = threading.Thread(target=lambda: print(markdown("$" + "{{" * 2990 + "$")))
thread.start()
thread.join()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert result.stdout.count("{") == 2990


def test_emphasis_is_rendered():
    assert markdown("**Step 1:** *so* (_thus_), ***$x$***.").count("<em>") == 3
    assert markdown("**Step 1:** a **well**-known") == (
        "<p><strong>Step 1:</strong> a <strong>well</strong>-known</p>\n"
    )


@pytest.mark.parametrize("unit", ["\\[", "$$a\n\n", "\\begin{a}", "$1 ", "` ``", "\\(", "*a "])
def test_unclosed_delimiters_take_bounded_time(unit):
    start = time.process_time()
    markdown(unit * (49_000 // len(unit)))
    assert time.process_time() - start < 10
