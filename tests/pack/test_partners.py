import pytest

from treegrade.partners import Partners, partners_in, read_partners


@pytest.mark.parametrize(
    "data",
    [
        b"# Comment\nab12\nc.d@example.org\n",
        b"\xef\xbb\xbfAB12 \r\n\r\n C.D@Example.org # caf\xe9\r\n",
        b"ab12, c.d@example.org; ab12",
    ],
)
def test_it_reads_the_same_however_it_was_saved(data):
    assert read_partners(data) == Partners(("ab12", "c.d@example.org"))


def test_what_is_unclear_is_named():
    partners = read_partners(b"ab12\nJane Doe\n")
    assert partners.names == ("ab12",) and "line 2: 'Jane Doe'" in partners.problems[0]
    assert "UTF-8" in read_partners("ab12".encode("utf-16-le")).problems[0]


def test_the_encoding_makes_no_difference():
    for encoding in ("utf-16", "cp1252"):
        assert read_partners("# Zoë…\r\nzoë1".encode(encoding)) == Partners(("zoë1",))


def test_the_shallowest_file_counts():
    assert partners_in({"old/partners.txt": b"x1", "Partners.txt.txt": b"y2"}).names == ("y2",)
    assert partners_in({}) == partners_in({"partners.txt": b"None\n"}) == Partners()
