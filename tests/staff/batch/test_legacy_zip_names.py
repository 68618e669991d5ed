"""Zips whose member names are in a legacy code page, without the UTF-8 flag."""

import io
import struct
import zipfile
import zlib

import pytest
from staff.batch import layouts
from staff.batch.term import RIGHT

from treegrade.intake.entries import UTF8_NAME
from treegrade.staff.batch.downloads import open_download
from treegrade.staff.batch.roster.identity import enrol
from treegrade.staff.batch.roster.reading import read_roster

NAMES = [
    ("cp437", "José Müller"),
    ("cp850", "João Sørensen"),
    ("cp852", "Łukasz Dvořák"),
    ("cp857", "Ayşe Doğan"),
    ("cp866", "Иван Петров"),
    ("cp737", "Νίκος Παππάς"),
    ("cp932", "山田 太郎"),
    ("cp936", "陈 伟"),
    ("cp949", "김 민준"),
    ("cp950", "林 志明"),
]


def write_legacy_zip(path, files, code_page, has_unicode_field=False):
    class LegacyInfo(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(code_page, "replace"), self.flag_bits & ~UTF8_NAME

    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            member = LegacyInfo(name)
            if has_unicode_field:
                field = struct.pack("<BL", 1, zlib.crc32(name.encode(code_page, "replace"))) + name.encode()
                member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, data)
    path.write_bytes(buffer.getvalue())
    return path


def enrol_download(path, *names):
    """Return the members by name, for a roster of `names`."""
    roster = path.with_name("roster.csv")
    roster.write_text("Name,SID\n" + "".join(f"{name},{ord(name[0])}\n" for name in names), "utf-8")
    with open_download(path) as download:
        assert not download.strays
        members = enrol(download.handins, read_roster(roster).people)
    return {member.person.name: member for member in members}


@pytest.mark.parametrize("layout", [layouts.brightspace, layouts.moodle, layouts.canvas])
@pytest.mark.parametrize(("code_page", "name"), NAMES)
def test_a_name_in_an_oem_code_page_matches_the_roster(tmp_path, layout, code_page, name):
    path = write_legacy_zip(tmp_path / "class.zip", layout({name: RIGHT, "Tovan Quill": RIGHT}), code_page)
    members = enrol_download(path, name, "Tovan Quill", "Émile Absent")
    assert [bool(member.key) for member in members.values()] == [True, True, False]
    assert not any(member.flags or member.holds for member in members.values())


@pytest.mark.parametrize(("code_page", "name"), [("cp932", "表 ソラ"), ("cp950", "許 功蓋")])
def test_a_character_that_ends_with_the_byte_of_a_backslash_is_no_separator(tmp_path, code_page, name):
    path = write_legacy_zip(tmp_path / "class.zip", layouts.moodle({name: RIGHT}), code_page)
    assert enrol_download(path, name)[name].key


@pytest.mark.parametrize(("code_page", "name"), NAMES)
def test_a_unicode_path_field_needs_no_roster(tmp_path, code_page, name):
    files = layouts.moodle({name: RIGHT})
    with open_download(write_legacy_zip(tmp_path / "class.zip", files, code_page, True)) as download:
        assert download.handins[0].submitters[0].name == name


def test_a_roster_without_accents_holds_the_student(tmp_path):
    path = write_legacy_zip(tmp_path / "class.zip", layouts.moodle({"João Varzim": RIGHT}), "cp850")
    assert "may be theirs" in enrol_download(path, "Joao Varzim")["Joao Varzim"].holds[0]


@pytest.mark.parametrize(
    ("code_page", "name"),
    [
        ("ascii", "João Varzim"),
        ("mac_roman", "François Côté"),
        ("koi8_r", "Иван Петров"),
        ("euc_jp", "表 ソラ"),
    ],
)
def test_a_name_that_cannot_be_decoded_holds_the_student(tmp_path, code_page, name):
    files = layouts.brightspace({name: RIGHT, "Tovan Quill": RIGHT})
    members = enrol_download(write_legacy_zip(tmp_path / "class.zip", files, code_page), name, "Al Absent")
    assert "may be theirs" in members[name].holds[0]
    assert not members["Al Absent"].holds + members["Al Absent"].flags


def test_a_name_that_resembles_nobody_flags_those_without_a_submission(tmp_path):
    files = layouts.moodle({"表 ソラ": RIGHT, "Tovan Quill": RIGHT})
    path = write_legacy_zip(tmp_path / "class.zip", files, "cp932")
    members = enrol_download(path, "Sora Omote", "Tovan Quill")
    assert "may be theirs" in members["Sora Omote"].flags[0]
    assert not members["Tovan Quill"].flags


def test_a_readable_name_that_is_not_on_the_roster_holds_nobody(tmp_path):
    path = layouts.write_zip(tmp_path / "class.zip", layouts.moodle({"陈 伟": RIGHT}))
    assert not enrol_download(path, "王 芳")["王 芳"].holds
