"""Every report is whole and readable, and keeps students' text as text."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from support import CORPUS, PROBLEMS, RIGHT, toy_solution

NASTY = "x[i] [/a] :100: \x1b[2J \r::error::a\n  ::warning file=a::b ##[error]c <script>alert(1)</script> ``` [[ATTACHMENT|/a]] \0"
NOISY = toy_solution(f"print({NASTY!r})\nraise ValueError({NASTY!r})")
WRONG = toy_solution(returns="[-x for x in scaled], -total")


def commands(log):
    """What GitHub's runner would act on, were there no fence."""
    return [line for line in re.split(r"[\r\n]", log) if line.strip().startswith("::") or "##[" in line]


def test_students_text_is_shown_as_text(here):
    run = here.submit(NOISY, name="::error::[bold]\x1b[31m.py")
    assert "x[i] [/a] :100: \\x1b[2J \\r" in run.out and "[bold]\\x1b[31m.py" in run.text
    assert "\x1b" not in run.out and commands(run.out) == []


@pytest.mark.parametrize(
    "env",
    [{"PYTHONIOENCODING": "cp1252"}, {"PYTHONIOENCODING": "ascii"}, {"NO_COLOR": "1"}, {"COLUMNS": "60"}],
    ids=str,
)
def test_the_report_is_whole_anywhere(here, env):
    run = here.grade(PROBLEMS / "3.yaml", CORPUS / "3/wrong/n_minus_one.py", env=env)
    assert run.status == 1
    for words in ("FAILED", "worked example", "compute_gradients(X, y_true, y_pred)", "times the right value."):
        assert words in run.text
    assert f"{run.result['counterexample']['expected'][1]} {run.result['counterexample']['got'][1]}" in run.text
    assert "…" not in run.out and "\x1b" not in run.out
    assert "?" not in run.out or "PYTHONIOENCODING" not in env


def test_colour_marks_only_the_values_that_differ(here):
    out = here.submit(
        toy_solution("scaled[1:2] = [99.5] * (len(xs) > 1)"), env={"FORCE_COLOR": "1", "TERM": "xterm"}
    ).out
    assert re.findall(r"\x1b\[1;4;31m(.*?)\x1b", out) == ["99.5"]


def test_github_actions(here):
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": "summary.md", "GITHUB_OUTPUT": "outputs"}
    log = here.submit(NOISY, name="src/a,b.py", env=env | {"GITHUB_WORKSPACE": str(here.path)}).out
    stop, resume, annotation = commands(log)
    assert resume == f"::{stop.removeprefix('::stop-commands::')}::"
    assert annotation.startswith("::error file=src/a%2Cb.py,line=5,title=scale%3A failed%2C 0/6::")
    summary = (here.path / "summary.md").read_text()
    before, *_, inside, after = parts = summary.split("````")
    assert "0/6" in before and "xs = " in inside and "<script>" in inside and not after.strip()
    assert "<script>" not in "".join(parts[::2])
    assert (here.path / "outputs").read_text() == "score=0\nmax-score=6\n"


def test_junit(here):
    for name, source in {
        "a/same.py": NOISY,
        "b/same.py": RIGHT,
        "c/x.py": "def",
        "d/two.py": RIGHT,
        "d/two.ipynb": WRONG,
    }.items():
        here.write(name, source)
    here.run(here.toy, "a", "b", "c", "d", "--junit", "junit.xml")
    root = ElementTree.parse(here.path / "junit.xml").getroot()
    assert root.attrib == {"tests": "10", "failures": "5", "errors": "1"}
    cases = list(root.iter("testcase"))
    assert {key for case in cases for key in case.attrib} == {"classname", "name"}
    assert len({(case.get("classname"), case.get("name")) for case in cases}) == 10
    assert "xs = " in cases[0].find("failure").text
    assert "[[ATTACHMENT" not in (here.path / "junit.xml").read_text()


def test_csv_has_no_formulas_and_no_zero_for_the_ungraded(here):
    here.write("class/two.ipynb", WRONG)
    here.submit_all({"=1+1": RIGHT, "@Zoë;=2": WRONG, "two": RIGHT}, "--csv", "grades.csv")
    data = (here.path / "grades.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row[:6] for row in csv.reader(io.StringIO(data.decode("utf-8-sig")))] == [
        ["student", "id", "scale score", "scale status", "total", "out of"],
        ["'=1+1", "", "6", "passed", "6", "6"],
        ["'@Zoë;=2", "", "0", "failed", "0", "6"],
        ["two", "", "", "not_graded", "", "6"],
    ]


CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Essay (1),Scale (55012),Current Score\r\n"
    ",,,,,Manual Posting,,\r\n"
    "    Points Possible,,,,,10.00,3.00,(read only)\r\n"
    '"Ng, Alice",4821,007,ang,"A",9,{},90\r\n'
    '"Díaz, Bo",4822,008,bo,A,8,{},80\r\n'
    '"Wu, Cy",4823,009,cy,A,7,EX,70\r\n'
    '"Absent, Di",4824,010,di,"A",6,2,60\r\n'
)


def fill(here, gradebook, students, *options):
    for name, source in students.items():
        here.write(f"class/{name}", source)
    here.write("lms.csv", gradebook)
    return here.run(here.toy, "class", "--gradebook", "lms.csv", "--csv", "out.csv", *options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
def test_a_canvas_export_is_filled_in(here, encoding):
    names = {"ngalice_4821_1001_a.py": RIGHT, "bo.py": WRONG, "wucy_4823_1003_a.py": RIGHT, "new_9_1004_a.py": RIGHT}
    run = fill(here, CANVAS.format("", 1).encode(encoding), names, "--overwrite")
    assert (here.path / "out.csv").read_bytes() == CANVAS.format(3, 0).replace('ang,"A"', "ang,A").encode(encoding)
    assert (
        "scaled to the column's 3" in run.text
        and "by id and name: new" in run.text
        and "excused or locked: wucy" in run.text
    )


def test_a_canvas_column_is_never_guessed(here):
    export = CANVAS.replace("Scale (", "Homework (").format("", "").encode()
    run = fill(here, export, {"ang.py": RIGHT})
    assert run.status == 2 and "--column" in run.err and not (here.path / "out.csv").exists()
    assert "did you mean" in fill(here, export, {}, "--column", "Homwork (55012)").err
    assert fill(here, export, {}, "--column", "scale=homework").status == 0
    assert ",9,3,90" in (here.path / "out.csv").read_text()


@pytest.mark.parametrize(
    ("worksheet", "options", "grade"),
    [
        (
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\nParticipant 7731,Al N,,{},100.00,-\n",
            [],
            "91.66",
        ),
        (
            "ID;Name;Status;Bewertung;Bestwertung;Zuletzt\nTeilnehmer/in7731;Al;;{};100,00;-\n",
            ["--column", "Bewertung"],
            "91,66",
        ),
    ],
)
def test_a_moodle_worksheet_is_filled_in(here, worksheet, options, grade):
    students = {"Al N_7731_assignsubmission_file/a.py": toy_solution(returns="scaled, total + (xs == [7, 7])")}
    fill(here, worksheet.format("").encode(), students, *options)
    assert (here.path / "out.csv").read_text() == worksheet.format(grade)


def test_pages(here):
    here.submit_all({"ann": WRONG, "Ann": WRONG + "#", "<b>cat": NOISY, "index": RIGHT}, "--html", "pages")
    overview = (here.path / "pages/index.html").read_text()
    assert re.search(r"<b>2 students</b> on scale: .*opposite sign", overview)
    pages = {path.name: path.read_text() for path in (here.path / "pages/students").iterdir()}
    assert sorted(pages) == ["Ann.html", "ann-2.html", "b-cat.html", "index.html"]
    assert "&lt;script&gt;" in pages["b-cat.html"] and "<script" not in pages["b-cat.html"]
    assert not re.search(r"\bann\b|href", pages["b-cat.html"], re.IGNORECASE)
    assert overview.count("<script") == 1 and not re.search(r"src=|https?:|<link", overview)
    here.write("mine/index.html", "my own page")
    assert here.run(here.toy, "class", "--html", "mine").status == 2
    assert (here.path / "mine/index.html").read_text() == "my own page"


def test_a_gradebook_is_not_harmed(here):
    export = 'Student,ID,Section,Midterm (7)\nPoints Possible,,,"1,000"\n"Li, Bob",12,A,880\n"Ng, Al",13,A,\n'
    students = {"droppedzed_12_1001_a.py": WRONG, "ngal_13_1002_a.py": RIGHT}
    assert "--column" in fill(here, export.encode(), students).err
    assert "by id and name: droppedzed" in fill(here, export.encode(), {}, "--column", "Midterm").text
    assert (here.path / "out.csv").read_text() == export.replace("13,A,", "13,A,1000")
    assert "--gradebook" in here.run(here.toy, "class", "--csv", "lms.csv").err
    assert (here.path / "lms.csv").read_text() == export
