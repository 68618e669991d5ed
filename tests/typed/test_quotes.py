import pytest

from treegrade.engine.process.quotes import straightened


def curled(text):
    return text.translate(str.maketrans("<>[]", "\u201c\u201d\u2018\u2019"))


@pytest.mark.parametrize(
    "line",
    ["a = <n>", "a=[n]", 'a = "n>', 'a = <n"', "a = >n>  # <so>", "a = r<n>\r", "<<<It's.>>>\na = <n>"],
)
def test_an_answer_in_curly_quotes_is_a_string(line):
    source, names = curled(f"# it's\n{line}\nb = <L'(p)>\n"), {}
    mended = straightened("work/answers.py", source)
    exec(mended, names)
    assert (names["a"], names["b"], mended.count("\n")) == ("n", "L'(p)", source.count("\n"))


@pytest.mark.parametrize(
    "source",
    [
        'a = "<n>"',
        "# a = <n>",
        '"""\na = <n>\n"""',
        "a = 'x\\\nb = <n>'",
        'a = "n"  # <m>',
        'a = """<n>\n>"""',
    ],
)
def test_what_python_reads_is_left_alone(source):
    compile(curled(source), "answers.py", "exec")
    assert straightened("answers.py", curled(source)) == curled(source)


def test_other_files_are_left_alone():
    assert straightened("cart.py", curled("a = <n>")) == curled("a = <n>")
