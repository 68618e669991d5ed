import pytest
from staff.batch.review.reviewing import ANSWERS, Course


@pytest.fixture
def course(tmp_path):
    with Course(tmp_path) as course:
        for student, text in ANSWERS.items():
            course.answer(student, text)
        course.export(*ANSWERS)
        course.grade()
        yield course
