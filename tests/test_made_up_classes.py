"""In every layout, each student gets their own score, once, in their own cell, or the run says why not."""

import csv
import io
import random
import re
import tarfile
import unicodedata
import zipfile
from dataclasses import dataclass

import pytest

# Five cases worth 1, 2, 4, 8 and 16, so that everyone in a class has a score of their own.
SPEC = "reference: echo.py\nfunction: echo\ninputs:\n  n: {type: int, min: 0, max: 9}\ngenerated: {count: 0}\ncases:\n"
SPEC += "".join(f"  - {{name: bit {bit}, points: {2**bit}, args: {{n: {bit}}}}}\n" for bit in range(5))

ORDINARY = [
    ("Ann", "Lee"), ("Zed", "Eel"), ("Anna", "Leeson"), ("Bo", "Díaz"), ("Mary Jo", "van der Berg"), ("Sean", "O'Neil"),
    ("Jean-Luc", "Roy"), ("छात्र", "नमूना"), ("ทดสอบ", "ตัวอย่าง"), ("伟", "王"), ("Zoe\u0308", "Exe\u0301mple"), (".", "Onename"),
    ("Олег", "Тест"), ("İpek", "Işık"), ("Late", "Anon"), ("Test", "Student 2"), ("Jürgen", "Mück"), ("Jürgen", "Möck"),
]  # fmt: skip
NAMESAKES = [("Ann", "Lee"), ("Lee", "Ann"), ("ANN", "LEE"), ("Zoë", "Exémple")]
TEAMS = ["Team 1", "Team 11", "R&D: a_b", "Équipe/2", "Default group"]


@dataclass
class Student:
    first: str
    last: str
    number: int
    score: int
    team: str
    hands_in: bool = True
    held: str = ""
    closed: bool = False

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def code(self):
        return f"def echo(n):\n    return n if {self.score} >> n & 1 else -1\n"


def made_up(chance, *, awkward, teams):
    names = chance.sample(ORDINARY, 12)
    if awkward:
        names += NAMESAKES + chance.sample(names, 2)
    # Small numbers, so that one system's id is often someone else's in the next.
    numbers, scores = chance.sample(range(101, 131), len(names)), chance.sample(range(32), len(names))
    students = [Student(*name, n, score, chance.choice(TEAMS)) for name, n, score in zip(names, numbers, scores)]
    for student in students:
        if teams:
            student.score = scores[TEAMS.index(student.team)]
        if awkward:
            student.hands_in = teams or chance.random() > 0.15
            student.held, student.closed = chance.choice(["", "", "", "77"]), chance.random() < 0.15
    chance.shuffle(students)
    return students


def word_characters(text):
    return "".join(each for each in text if each == "_" or unicodedata.category(each)[0] in "LMN")


def moodle_name(text):
    return re.sub("""[&<>"`|':/]""", "", text.replace("&", "&amp;").replace("_", " "))


def canvas(students, chance):
    for index, each in enumerate(students):
        start = word_characters(f"{each.last}{each.first}".lower()) + chance.choice(["", "_LATE"]) + f"_{each.number}"
        yield f"{start}_{9000 + 2 * index}_{chance.choice(['hw.py', 'hw-1.py', '2027_1_hw.py'])}", each.code
        yield f"{start}_{9001 + 2 * index}_notes.txt", ""


def canvas_quiz(students, chance):
    for index, each in enumerate(students):
        name = re.sub(r"[^-\w]", "", f"{each.last}, {each.first}".replace(" ", "_"), flags=re.ASCII).lower()
        yield f"{name}{each.number}_question_{chance.choice([101, 102])}_{9000 + index}_hw.py", each.code


def moodle(ending, name=lambda student: moodle_name(student.name)):
    return lambda students, chance: ((f"{name(each)}_{each.number}{ending}hw.py", each.code) for each in students)


def moodle_teams(students, chance):
    for each in students:
        number = "" if each.team == "Default group" else f"_{101 + TEAMS.index(each.team)}"
        yield f"{moodle_name(each.team)}{number}_assignsubmission_file/hw.py", each.code


def gradescope(students, chance):
    metadata = ""
    for index, each in enumerate(students):
        yield f"submission_{index}/hw.py", each.code
        metadata += f'submission_{index}:\n  :submitters:\n  - :name: "{each.name}"\n'
        metadata += chance.choice([f"    :sid: '{each.number + 1}'\n", f"    :email: u{each.number}@example.edu\n"])
    yield "submission_metadata.yml", metadata


def plain(students, chance):
    taken = set()
    for each in students:
        paths = [f"{each.name}.py", f"{each.name}/src/hw.py", f"u{each.number}.py"]
        path = chance.choice([path for path in paths if path not in taken])
        taken.add(path)
        yield path, each.code


def canvas_export(students):
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (1)", "Work (2)", "Current Score (2027)"]
    yield ["    Points Possible", "", "", "", "", "100.00", "62.00", "(read only)"]
    for each in students:
        who = [f"{each.last}, {each.first}", each.number, each.number + 1, f"u{each.number}@example.edu"]
        yield [*who, "A", "88", "EX" if each.closed else each.held, "50"]


def worksheet(*, german=False, blind=False, teams=False):
    english = (
        "Identifier,Full name,ID number,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,Modified"
    )
    translated = "ID,Name,ID-Nummer,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Zuletzt geändert"
    participant, most, yes, no = (
        ("Teilnehmer/in", "62,000", "Ja", "Nein") if german else ("Participant ", "62.00", "Yes", "No")
    )
    left_out = ([1, 2, 3] if blind else []) + ([] if teams else [5])

    def rows(students):
        table = [(translated if german else english).split(",")]
        for each in students:
            who = [f"{participant}{each.number}", each.name, each.number + 1, f"u{each.number}@example.edu"]
            table.append([*who, "Submitted", each.team, each.held, most, no if each.closed else yes, "-"])
        return [[cell for column, cell in enumerate(row) if column not in left_out] for row in table]

    return rows


FOLDERS = "_assignsubmission_file/"
LAYOUTS = {
    "canvas": (canvas, canvas_export, "Work (2)"),
    "canvas quiz": (canvas_quiz, canvas_export, "Work (2)"),
    "moodle": (moodle(FOLDERS), worksheet(), "Grade"),
    "moodle flat in German": (moodle("_assignsubmission_file_"), worksheet(german=True), "Bewertung"),
    "moodle short": (moodle("/"), worksheet(), "Grade"),
    "moodle blind": (moodle(FOLDERS, lambda _: "Participant"), worksheet(blind=True), "Grade"),
    "moodle blind in German": (
        moodle(FOLDERS, lambda _: "Teilnehmerin"),
        worksheet(german=True, blind=True),
        "Bewertung",
    ),
    "moodle teams": (moodle_teams, worksheet(teams=True), "Grade"),
    "moodle blind teams in German": (moodle_teams, worksheet(german=True, blind=True, teams=True), "Bewertung"),
    "gradescope to canvas": (gradescope, canvas_export, "Work (2)"),
    "gradescope to moodle": (gradescope, worksheet(), "Grade"),
    "plain to canvas": (plain, canvas_export, "Work (2)"),
    "plain to moodle in German": (plain, worksheet(german=True), "Bewertung"),
}


def packed(here, files, chance):
    kind, wrapper = chance.choice(["folder", "zip", "tar.gz"]), chance.choice(["", "hw 1/"])
    if kind == "folder":
        for name, content in files.items():
            here.write(f"class/{name}", content.encode())
        return "class"
    path = here.path / f"class.{kind}"
    with zipfile.ZipFile(path, "w") if kind == "zip" else tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            if kind == "zip":
                archive.writestr(wrapper + name, content)
            else:
                info = tarfile.TarInfo(wrapper + name)
                info.size = len(content.encode())
                archive.addfile(info, io.BytesIO(content.encode()))
    return path.name


@pytest.fixture(scope="session")
def echo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("echo")
    (folder / "echo.py").write_text("def echo(n):\n    return n\n")
    (folder / "echo.yaml").write_text(SPEC)
    return folder / "echo.yaml"


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_student_gets_their_own_score_or_the_run_says_why_not(here, echo, layout, seed):
    chance, awkward, teams = random.Random(f"{layout} {seed}"), seed % 2 == 1, "teams" in layout
    download, gradebook, title = LAYOUTS[layout]
    students = made_up(chance, awkward=awkward, teams=teams)
    present = [each for each in students if each.hands_in]
    files = dict(download(present, chance)) | {"README.md": "", "__MACOSX/._hw.py": ""}
    before = [list(map(str, row)) for row in gradebook(students)]
    with open(here.path / "book.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(before)

    options = ["--gradebook", "book.csv", "--csv", "out.csv", "--column", title]
    run = here.grade(echo, packed(here, files, chance), *options, env={"COLUMNS": "5000"})

    scores = {each.score for each in present}
    assert sorted(result["score"] for result in run.results) == sorted(scores), run.text
    assert len({result["student_key"] for result in run.results}) == len(scores)
    assert "README.md" in run.out and "MACOSX" not in run.out
    with open(here.path / "out.csv", newline="", encoding="utf-8") as file:
        after = list(csv.reader(file))
    column = before[0].index(title)
    assert [row[:column] + row[column + 1 :] for row in after] == [row[:column] + row[column + 1 :] for row in before]
    reasons = "".join(line for line in run.out.splitlines() if "Not filled, since" in line)
    called = {result["score"]: result["student"] for result in run.results}
    for student, old, new in zip(students, before[-len(students) :], after[-len(students) :]):
        has_namesake = sum(same_name(student, other) for other in students) > 1
        if not student.hands_in:
            assert new == old
        elif student.closed or student.held:
            assert new == old and called[student.score] in reasons
        elif has_namesake and layout.startswith("plain") and new == old:
            assert called[student.score] in reasons
        else:
            assert new[column] == str(2 * student.score), (student, run.out)
    assert awkward or not reasons


def same_name(one, other):
    first, second = (sorted(unicodedata.normalize("NFC", each.name).lower().split()) for each in (one, other))
    return first == second
