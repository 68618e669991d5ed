"""Only the holder of the token gets anything, and students' documents stay inert."""

import re

import pytest


def test_every_address_needs_the_token_and_this_host(course):
    ann = course.marker("Ann")
    for path in ("/", "/tokens/", "/api/mark/proof", "/files/index.html", "/static/sync.js"):
        assert ann.client.get(path).status_code == 403
    assert ann.client.put(f"/api/mark/proof/{ann.digest('ada')}", json={"out_of": 4}).status_code == 403
    assert ann.client.get("/token/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert ann.get("files/index.html").status_code == 200
    assert ann.get("files/../course.toml").status_code == 404


def test_documents_are_never_served_as_pages(course):
    script = "<script>alert(1)</script>"
    course.answer(
        "ada", "See my files.", **dict.fromkeys(("a.html", "b.svg", "c.xhtml", "d.pdf", "e.png"), script)
    )
    course.grade()
    ann = course.marker("Ann")
    page = ann.get(f"answer/proof/{ann.digest('ada')}").text
    addresses = set(re.findall(r'href="(/[^"]*)" target', page))
    copies = [
        f"/token/files/answers/documents/ada/{path.name}" for path in course.out.glob("answers/*/ada/*")
    ]
    assert len(addresses) == len(copies) == 5 and "<script" not in page
    for address, copy in zip(addresses, copies, strict=True):
        assert "token" not in address
        for path in (address, copy):
            response = ann.client.get(path, buffered=True)
            assert response.status_code == 200
            assert response.mimetype in (
                "text/plain",
                "application/pdf",
                "image/png",
                "application/octet-stream",
            )
            assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "edit", [{"value": "NaN"}, {"items": ["=1"]}, {"comment": "x" * 10_001}, {"what": 1}]
)
def test_a_malformed_edit_is_refused(course, edit):
    ann = course.marker("Ann")
    ann.put(f"mark/proof/{ann.digest('ada')}", 400, out_of=4, **edit)
    assert not ann.marker.sheet.path.exists()
