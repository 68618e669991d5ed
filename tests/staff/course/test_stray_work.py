from treegrade.staff.course.definition import Course


def test_work_for_another_assignment_is_flagged_and_blank_work_is_not(grade):
    def notes_on(files):
        return Course(extra_credit=True).policy().with_stray_flag(grade(files), files).notes

    [note] = notes_on({"answers.txt": "q1 = a"})
    assert note.flag and "--assignment" in note.text
    assert not notes_on({"evaltree.py": ""})
