import pytest

from treegrade.staff.batch.model import Member, Person
from treegrade.staff.batch.roster.groups import Groups

# a, b and c submit alone, t and u as one platform group, x and y not at all.
KEYS = {"a": "a", "b": "b", "c": "c", "t": "team", "u": "team", "x": None, "y": None}
MEMBERS = [Member(name, Person(name, {"email": f"{name}@example.edu"}), 0, key) for name, key in KEYS.items()]


@pytest.mark.parametrize(
    ("claims", "pairs", "flagged"),
    [
        ({}, {}, ""),
        ({"a": ["a"], "team": ["t", "u"]}, {}, ""),
        ({"a": ["x"]}, {"x": "a"}, "ax"),
        ({"a": ["a", "x", "x@example.edu"]}, {"x": "a"}, "ax"),
        ({"a": ["b"], "b": ["a"]}, {"a": "b"}, ""),
        ({"b": ["c"], "c": ["b"]}, {"b": "c"}, ""),
        ({"a": ["b"], "b": ["a"], "c": ["a"]}, {"a": "b"}, "ac"),
        ({"a": ["b"]}, {}, "ab"),
        ({"a": ["nobody"]}, {}, "a"),
        ({"a": ["x"], "b": ["x"]}, {}, "abx"),
        ({"a": ["b"], "b": ["x"]}, {}, "abx"),
        ({"a": ["b"], "b": ["c"], "c": ["a"]}, {}, "abc"),
        ({"a": ["x", "y"]}, {}, "axy"),
        ({"a": ["x", "nobody"]}, {}, "ax"),
        ({"a": ["b"], "b": ["a", "c"]}, {}, "abc"),
        ({"team": ["x"]}, {}, "tux"),
        ({"team": ["b"], "b": ["t"]}, {}, "btu"),
    ],
)
def test_claims(claims, pairs, flagged):
    groups = Groups(MEMBERS, claims, {})
    assert groups.partners == pairs | {other: one for one, other in pairs.items()}
    assert "".join(name for name in KEYS if groups.flags[name]) == flagged


def test_a_partner_is_an_author_unless_they_handed_in_other_work():
    claims = {"a": ["x"], "b": ["c"], "c": ["b"]}
    groups = Groups(MEMBERS, claims, {"a": "1", "b": "2", "c": "3", "team": "4"})
    assert [groups.authors(key) for key in ("a", "b", "team")] == [["a", "x"], ["b"], ["t", "u"]]
    assert Groups(MEMBERS, claims, {"b": "2", "c": "2"}).authors("b") == ["b", "c"]
