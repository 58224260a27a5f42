"""A score goes in the right cell or in none, and no report replaces an input."""

import csv
import os

import pytest
from support import RIGHT, TOY_REFERENCE, TOY_SPEC, toy_solution

WRONG = toy_solution(returns="[-x for x in scaled], -total")
FROM_CANVAS = {"leeann_101_9001_hw.py": RIGHT, "roybob_102_9002_hw.py": WRONG}
FROM_MOODLE = {"Ann Lee_1_assignsubmission_file/hw.py": RIGHT, "Bob Roy_2_assignsubmission_file/hw.py": WRONG}


def export(titles="HW (11)", points="12", ann="", bob=""):
    return (
        f"Student,ID,SIS User ID,SIS Login ID,Section,{titles}\nPoints Possible,,,,,{points}\n"
        f'"Lee, Ann",101,S1,ann,A,{ann}\n"Roy, Bob",102,S2,bob,A,{bob}\n'
    )


def translated(ann, bob, titles="Note,Max,Libre"):
    return f"ID,Nom,Statut,{titles},Date\nN°1,Ann Lee,Remis,{ann},-\nN°2,Bob Roy,Remis,{bob},-\n"


def fill(here, book, files, *options, column=5, spec=None):
    """The run, and the last two cells of a column; None if nothing was written."""
    for name, source in files.items():
        here.write(f"class/{name}", source)
    here.write("book.csv", book.encode())
    out = here.path / "out.csv"
    out.unlink(missing_ok=True)
    run = here.run(spec or here.toy, "class", "--gradebook", "book.csv", "--csv", out, *options)
    if not out.exists():
        assert run.status == 2 and not run.out, "a refusal comes before any grading"
        return run, None
    return run, [row[column] for row in csv.reader(out.read_text().splitlines())][-2:]


@pytest.mark.parametrize(
    ("book", "cells"),
    [
        (export("Upscale (1),HW (2)", "6,6"), None),
        (export("Scale models: an essay (1),HW (2)", "6,6"), None),
        (export("scale.2 quiz (1),HW (2)", "6,6"), None),
        (export("Problem scale (1),HW (2)", "6,6"), ["6", "0"]),
        (export(bob="N/A"), ["12", "N/A"]),
        (export("HW (1),Labs Current Score (2027),Override Score (2027)", "12,(read only),"), ["12", "0"]),
        (export("Final Score (1)"), ["12", "0"]),
        (export(points="1.000"), None),
        (export().replace("Points Possible", ""), ["12", "0"]),
    ],
)
def test_a_canvas_column_is_known_by_its_whole_title(here, book, cells):
    assert fill(here, book, FROM_CANVAS)[1] == cells


def test_a_column_that_takes_no_scores_is_refused(here):
    for column in ("ID", "Current Score"):
        run, _ = fill(here, export("HW (1),Current Score", "6,(read only)"), FROM_CANVAS, "--column", column)
        assert "is not an assignment" in run.err


def test_a_different_grade_is_kept_unless_told_to_overwrite(here):
    run, cells = fill(here, export(ann="12.00", bob="7"), FROM_CANVAS, "--column", "HW")
    assert cells == ["12.00", "7"] and "--overwrite would replace: roybob (has 7)" in run.text
    assert fill(here, export(ann="EX", bob="7"), {}, "--column", "HW", "--overwrite")[1] == ["EX", "0"]


def test_problems_that_share_a_column_are_summed(here):
    here.problem()
    here.problem(
        TOY_SPEC.replace("scale.py", "other.py").replace("scale(", "other(").replace(": scale", ": other"),
        TOY_REFERENCE.replace("scale", "other"),
        "other",
    )
    files = FROM_CANVAS | {"roybob_102_9003_b.py": RIGHT.replace("scale", "other")}
    shared = ["--column", "scale=HW", "--column", "other=HW (11)", "--column", "other=HW"]
    assert fill(here, export(), files, *shared, spec="course")[1] == ["6", "6"]
    assert fill(here, export(), {}, "--column", "HW", "--column", "scale=HW", spec="course")[1] is None
    assert fill(here, export("Scale (1)"), {}, spec="course")[1] is None
    assert "No column was named for problem other" in fill(here, export(), {}, *shared[:2], spec="course")[0].text


def gradescope(name, sid):
    metadata = f"submission_1:\n  :submitters:\n  - :name: {name}\n    :sid: '{sid}'\n"
    return {"submission_metadata.yml": metadata, "submission_1/hw.py": RIGHT}


@pytest.mark.parametrize(
    ("files", "cells"),
    [
        (gradescope("Ann Marie Lee", "S1"), ["12", ""]),
        (gradescope("Ann Lee", "101"), ["", ""]),
        (gradescope("Joanna Fleet", "S1"), ["", ""]),
        (gradescope("Zed Lee", "S1"), ["", ""]),
        ({"fleetjoanna_101_9001_hw.py": RIGHT}, ["", ""]),
        ({"Bob Roy_101_assignsubmission_file/hw.py": RIGHT}, ["", "12"]),
        ({"101.py": RIGHT, "S2.py": RIGHT}, ["", "12"]),
        ({"ann.py": RIGHT, "Ann Lee/hw.py": WRONG}, ["", ""]),
    ],
)
def test_a_person_is_known_by_whole_names_and_by_ids_of_the_right_system(here, files, cells):
    run, found = fill(here, export(), files)
    assert found == cells
    assert ("Not filled" in run.text) == (not any(cells) or "101.py" in files)


@pytest.mark.parametrize(
    ("book", "cells"),
    [
        (translated(',"10,000",Oui', ',"10,000",Oui'), ["10", "0"]),
        (translated(",,Oui", ",10,Oui"), ["10", "0"]),
        (translated(",10,Oui", "9,10,Non"), ["10", "9"]),
        (translated(",10,Publié,はい", "9,10,En cours,いいえ", "Note,Max,État,Libre"), ["10", "9"]),
        (translated(",10,Aye", "9,10,Nay"), None),
        (translated(',"0\n1\n2",Oui', ',"0\n1\n2",Oui'), None),
        (translated(",Acquis,Oui", ",Acquis,Oui"), None),
        (translated(",10,Oui", ",10,Oui").replace("Ann Lee", "Zed Lee"), ["", "0"]),
    ],
)
def test_a_translated_worksheet_is_respected_or_refused(here, book, cells):
    assert fill(here, book, FROM_MOODLE, "--column", "Note", "--overwrite", column=3)[1] == cells


def test_a_teams_number_is_never_taken_for_a_participants(here):
    book = "Identifier,Status,Grade,Maximum grade\nParticipant 1,,,10\nParticipant 2,,,10\n"
    run, cells = fill(here, book, {"Red_2_assignsubmission_file/hw.py": RIGHT}, column=2)
    assert cells == ["", ""] and "no row matches by id and name: Red" in run.text


def contents(here):
    return {path: path.read_bytes() for path in here.path.rglob("*") if path.is_file()}


def test_no_report_replaces_an_input_or_another_report(here):
    spec = here.problem(
        reference="import pathlib\npathlib.Path(__file__).with_name('table.txt').read_text()\n" + TOY_REFERENCE
    )
    for name in (
        "course/table.txt",
        "class/ann/data.csv",
        "class/ann/.git/config",
        "class/ann/students/a.html",
        "class/roster.csv",
    ):
        here.write(name, "mine")
    here.write("class/ann/hw.py", RIGHT)
    here.write("book.csv", export())
    os.link(here.path / "class/ann/hw.py", here.path / "hard.json")
    os.symlink(spec, here.path / "soft.json")
    before = contents(here)
    for options in (
        "--json course/table.txt",
        "--csv class/ann/data.csv",
        "--csv class/ann/.git/config",
        "--csv class/roster.csv",
        "--html class/ann",
        "--json hard.json",
        "--junit soft.json",
        "--json book.csv",
        "--gradebook book.csv --csv ./book.csv",
        "--json out --csv class/../out",
        "--json pages/index.html --html pages",
    ):
        run = here.run(spec, "class", *options.split())
        assert (run.status, run.out) == (2, "") and " would " in run.err, options
    assert contents(here) == before


@pytest.mark.parametrize("more", [[], ["--gradebook", "book.csv"]])
def test_reports_in_the_class_folder_are_replaced_and_are_not_students(here, more):
    here.write("book.csv", export())
    here.write("class/ann.py", RIGHT)
    reports = "--json class/out.txt --junit class/ci/out.xml --csv class/out.csv --html class/pages"
    first, again = (here.run(here.toy, "class", *reports.split(), *more) for _ in range(2))
    assert first.status == 0 and first == again


@pytest.mark.parametrize(
    ("book", "files", "column"),
    [
        (
            export(),
            {f"first/{name}": code for name, code in FROM_CANVAS.items()} | {"again/leeann_LATE_101_9003_hw.py": WRONG},
            5,
        ),
        (translated(",10,Oui", ",10,Oui"), FROM_MOODLE | {"late/Ann Lee_1_assignsubmission_file/hw.py": WRONG}, 3),
    ],
)
def test_a_lone_resubmission_leaves_the_cell_alone(here, book, files, column):
    run, cells = fill(here, book, files, "--column", "HW" if column == 5 else "Note", column=column)
    assert cells == ["", "0"] and "several submissions match one row" in run.text


def test_an_individual_is_not_taken_for_a_group_of_that_name(here):
    book = "Identifier,Full name,Group,Grade,Maximum grade\nParticipant 2,Bob Roy,A,,10\n"
    book += "Participant 1,Ann Lee,A,,10\nParticipant 3,Cy Wu,Ann Lee,,10\n"
    ann = dict([next(iter(FROM_MOODLE.items()))])
    assert fill(here, book, ann, column=3)[1] == ["", ""]
    assert fill(here, book, FROM_MOODLE, column=3)[1] == ["10", ""]


@pytest.mark.parametrize(
    ("names", "files", "cells"),
    [
        (("Ruiz, José", "Ang, Li"), ("Jose Ruiz", "liang"), ["12", ""]),
        (("Ruiz, Jose", "Ng, Alice"), ("José Ruiz", "ngalice"), ["12", "12"]),
        (("Mück, Jo", "Möck, Jo"), ("Jo Muck", "Jo Mõck"), ["12", ""]),
        (("Lê, An", "Lệ, An"), ("An Le",), ["", ""]),
    ],
)
def test_a_name_may_lack_its_accents_but_a_short_word_is_not_split(here, names, files, cells):
    book = export().replace("Lee, Ann", names[0]).replace("Roy, Bob", names[1])
    assert fill(here, book, {f"{name}.py": RIGHT for name in files})[1] == cells


def test_a_zero_for_a_file_that_is_not_code_is_pointed_out(here):
    run, cells = fill(here, export(), {"ann.pdf": "%PDF", "bob/.DS_Store": ""})
    assert cells == ["0", "0"]
    assert "although something was handed in ann on scale: there is no .py or .ipynb file, only ann.pdf" in run.text
    assert run.text.endswith("although something was handed in: ann")


def test_only_our_own_unedited_report_is_replaced(here):
    fill(here, export(), FROM_CANVAS)
    here.write("class/roybob_102_9002_hw.py", RIGHT)
    command = [here.toy, "class", "--gradebook", "book.csv", "--csv"]
    assert here.run(*command, "out.csv").status == 0
    upload = (here.path / "out.csv").read_text()
    assert upload == export(ann="12", bob="12")
    others = {"out.csv": export(ann="12", bob="9"), "other.csv": export("Essay (7)"), "marks.csv": "ann,3\n"}
    others["section.csv"] = upload.replace(",A,", ",B,")
    for name, content in others.items():
        here.write(name, content)
    before = contents(here)
    for arguments in [*([*command, name] for name in others), [here.toy, "class", "--json", "marks.csv"]]:
        run = here.run(*arguments)
        assert (run.status, run.out) == (2, "") and "would replace" in run.err, arguments
    assert contents(here) == before
