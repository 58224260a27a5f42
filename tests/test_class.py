"""A whole class: from a folder or an LMS's zip to a row for each student."""

import json
import os
import signal
import socket
import subprocess
import sys
import tarfile
import zipfile

import pytest
from support import ALICE, GRADE, PROBLEMS, RIGHT, TOY_SPEC, eventually, notebook, toy_after, toy_solution

WRONG = toy_solution(returns="scaled, -total")


def zipped(here, files, name="class.zip"):
    with zipfile.ZipFile(here.path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return here.path / name


def rows(run):
    return sorted((result["student"], result["student_id"], result["status"]) for result in run.results)


ACCIDENTS = {
    "ann.py": (RIGHT, "passed"),
    "ben.ipynb": (notebook("!pip install x", RIGHT), "passed"),
    "cat/hw/answer.py": (RIGHT, "passed"),
    "dan.py": (WRONG, "failed"),
    "eve.py": (toy_solution("while True: pass"), "failed"),
    "fay.py": (toy_solution("import os; os.abort()"), "failed"),
    "gus.py": (RIGHT.encode("utf-16"), "failed"),
    "hal.py": ("def scale(:", "failed"),
    "ida.py": (toy_after("import numpy\nnumpy.round = numpy.array = None\ninput()"), "passed"),
    "jon.pdf": ("%PDF", "missing"),
    "kim/notes.txt": ("later", "missing"),
    "lee/v1.py": (WRONG, "not_graded"),
    "max/copy.py": (RIGHT, "passed"),
    "ned.py": (toy_solution("bytearray(10**10)"), "failed"),
}
CLUTTER = {
    "lee/v2.py": RIGHT,
    "max/same.py": RIGHT,
    "cat/.ipynb_checkpoints/answer-checkpoint.py": WRONG,
    "cat/.git/hooks/old.py": WRONG,
    "cat/hw/test_answer.py": "from answer import scale",
    "__MACOSX/ann.py": WRONG,
    "._ann.py": b"\0\5",
    "README.md": "",
    "roster.csv": "",
}


def test_every_accident_gives_one_right_row_in_a_folder_or_zip_with_any_number_of_jobs(here):
    files = {name: content for name, (content, _) in ACCIDENTS.items()} | CLUTTER
    for name, content in files.items():
        here.write(f"class/{name}", content)
    run = here.grade(here.toy, "class", "-j", "4")
    assert rows(run) == [(name[:3], "", status) for name, (_, status) in ACCIDENTS.items()]
    assert (run.status, run.students["lee"]["score"], run.students["kim"]["score"]) == (2, None, 0)
    assert "could be in any of v1.py, v2.py" in run.text

    archive = zipped(here, {f"hw1/{name}": content for name, content in reversed(files.items())})
    again = here.grade(here.toy, archive, "-j", "1", env={"XDG_CACHE_HOME": str(here.path / "cache")})
    assert [r | {"submission": ""} for r in again.results] == [r | {"submission": ""} for r in run.results]


def test_each_problems_function_is_found_among_a_students_files(here):
    loss, lasso, gradients = (f"import numpy as np\ndef {part}" for part in ALICE.read_text().split("def ")[1:])
    here.write("class/ann/one.py", loss)
    here.write("class/ann/deep/two.ipynb", notebook(lasso))
    here.write("class/ann/three.py", gradients.replace("compute_gradients", "compute_gradient"))
    here.write("class/ben/128.py", lasso.encode("utf-16"))
    results = here.grade(PROBLEMS, "class").results
    assert [result["status"] for result in results] == ["failed", "passed", "passed", "missing", "failed", "missing"]
    assert "nearest name is `compute_gradient`" in results[0]["message"]


def test_canvas(here):
    files = {
        "ngalice_4821_990133_solution.py": RIGHT,
        "ngalice_4999_990134_my_solution_2.py": WRONG,
        "díaz_bo_LATE_4822_990187_main-2.py": "import utils\ndef scale(*a): return utils.helper(*a)",
        "díaz_bo_LATE_4822_990188_utils-1.py": RIGHT.replace("scale", "helper"),
        "anon_x7Kp2_990201_solution.py": RIGHT,
        "okaforchi_4830_text.html": "<p>sorry</p>",
        "wu_4831_990300_all.zip": zipped(here, {"hw/a.py": RIGHT}, "inner.zip").read_bytes(),
    }
    assert rows(here.grade(here.toy, zipped(here, files))) == [
        ("anon_x7Kp2", "", "passed"),
        ("díaz_bo", "4822", "passed"),
        ("ngalice", "4821", "passed"),
        ("ngalice", "4999", "failed"),
        ("okaforchi", "4830", "missing"),
        ("wu", "4831", "passed"),
    ]


def test_moodle(here):
    files = {
        "Alice Ng_7731_assignsubmission_file/solution.py": RIGHT,
        "Alice Ng_7731_assignsubmission_onlinetext/onlinetext.html": "hi",
        "Bo Díaz_7732_assignsubmission_file_my_solution.py": WRONG,
        "Participant_7733_assignsubmission_file_/src/solution.py": RIGHT,
        "Wu 王_7734/solution.py": RIGHT,
    }
    assert rows(here.grade(here.toy, zipped(here, files))) == [
        ("Alice Ng", "7731", "passed"),
        ("Bo Díaz", "7732", "failed"),
        ("Participant", "7733", "passed"),
        ("Wu 王", "7734", "passed"),
    ]


def test_gradescope(here):
    metadata = (
        "submission_1:\n  :submitters:\n  - :name: Alice Ng\n    :sid: 00417\n  - :name: Bo\n    :email: bo@example.edu\n"
        "  :created_at: 2027-01-02 09:15:00.000000000 Z\nsubmission_2:\n  :submitters:\n  - :name: Cy\n    :sid: '9'\n"
    )
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": RIGHT, "submission_2/a.py": WRONG}
    archive = zipped(here, {f"assignment_5_export/{name}": content for name, content in files.items()})
    assert rows(here.grade(here.toy, archive)) == [
        ("Alice Ng", "00417", "passed"),
        ("Bo", "bo@example.edu", "passed"),
        ("Cy", "9", "failed"),
    ]


@pytest.mark.parametrize("path", ["../evil.py", "/evil.py", "a\\..\\..\\evil.py", "C:/evil.py"])
def test_a_zip_with_an_escaping_path_is_refused(here, path):
    run = here.grade(here.toy, zipped(here, {"ann.py": RIGHT, path: RIGHT}))
    assert (run.status, run.results) == (2, [])
    assert "leads outside it" in run.err


def test_oversized_and_broken_zips(here):
    run = here.grade(here.toy, zipped(here, {"ann.py": RIGHT, "ben.py": b"#" * 60_000_000}))
    assert "larger than 50,000,000 bytes" in run.students["ben"]["message"]
    assert run.students["ann"]["status"] == "passed"
    with zipfile.ZipFile(here.path / "bomb.zip", "w") as archive:
        archive.writestr("ann.py", RIGHT)
        archive.infolist()[0].file_size = 2_100_000_000
    assert "too large" in here.grade(here.toy, "bomb.zip").err
    assert "not a whole zip" in here.grade(here.toy, here.write("cut.zip", b"PK\3\4")).err


def stamped(number):
    """A solution whose note says when it was really run."""
    return toy_after(f"import time\ntime.sleep(0.05)\nraise Exception({number}, time.time())")


def test_only_what_a_change_affects_is_graded_again(here):
    spec = here.problem()

    def regraded():
        before = dict(notes)
        notes.update({name: result["notes"] for name, result in here.grade(spec, "class").students.items()})
        return {name for name in notes if notes[name] != before.get(name)}

    notes = {}
    for number, name in enumerate(("ann.py", "ben/main.py")):
        here.write(f"class/{name}", stamped(number))
    assert (regraded(), regraded()) == ({"ann", "ben"}, set())
    here.write("class/ben/another_problem.py", "x = 1")
    assert regraded() == set()
    here.write("class/ann.py", stamped(9))
    assert regraded() == {"ann"}
    here.problem(TOY_SPEC.replace("0.5}", "0.25}"))
    assert regraded() == {"ann", "ben"}


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_carries_on(here, ending):
    for number in range(20):
        here.write(f"class/s{number}.py", stamped(number))
    env, stored = {"XDG_CACHE_HOME": str(here.path / "cache")}, here.path / "cache/grade/results"
    with subprocess.Popen([*GRADE, here.toy, "class", "--csv", "g.csv"], cwd=here.path, env=os.environ | env) as run:
        assert eventually(lambda: len(list(stored.glob("[!.]*"))) >= 3)
        run.send_signal(ending)
    finished = [json.loads(path.read_bytes()[4:])["notes"] for path in stored.glob("[!.]*")]
    assert len(finished) < 20 and not (here.path / "g.csv").exists()
    notes = [result["notes"] for result in here.grade(here.toy, "class", env=env).results]
    assert len(notes) == 20 and all(each in notes for each in finished)


def test_dask_gives_the_same_results_although_a_worker_is_killed(here):
    """The course is moved away once it has been sent, so that the workers cannot be using our disk."""
    here.write("course/one.txt", "1")
    here.write("course/given.py", "ONE = int(open('one.txt').read())")
    spec = here.problem(TOY_SPEC + "requires: [pytest]\nfiles: [one.txt]\ngiven: given.py\n")
    spy = toy_solution(
        "assert ONE and not os.access('/', os.R_OK) or not opens()",
        top="import os\ndef opens():\n    try: return os.listdir('/tmp')\n    except OSError: pass",
    )
    for number in range(24):
        source = [RIGHT, spy, toy_solution(returns="scaled, total + ONE * (len(xs) > 20)")][number % 3]
        here.write(f"class/s{number}.py", f"{source}exec('import time; time.sleep(0.1)')  # {number}")
    local = here.grade(spec, "class", "-j", "4").results
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    quiet = {"stderr": subprocess.DEVNULL, "cwd": here.path, "env": os.environ | {"TMPDIR": str(here.path)}}
    dask = [sys.executable, "-m", "dask"]
    scheduler = [*dask, "scheduler", "--host", address, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, "--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
    worker += ["--dashboard-address", "127.0.0.1:0"]
    processes = [subprocess.Popen(command, **quiet) for command in (scheduler, worker)]
    try:
        command = [*GRADE, spec, "class", "--cluster", address, "--json", "dask.json"]
        with subprocess.Popen(command, cwd=here.path, env=os.environ | {"XDG_CACHE_HOME": str(here.path / "c")}) as run:
            assert eventually(lambda: len(list(here.path.glob("c/grade/results/[!.]*"))) >= 4, seconds=60)
            spec.parent.rename(here.path / "elsewhere")
            processes[1].kill()
            processes.append(subprocess.Popen(worker, **quiet))
        assert run.returncode == 1
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert json.loads((here.path / "dask.json").read_bytes())["results"] == local
    assert [result["status"] for result in local].count("passed") == 16


def test_no_student_is_lost_or_merged(here):
    files = {"hw_1_2024_ann.py": RIGHT, "hw_1_2024_ben.py": WRONG, "cat": RIGHT, "dan.html": "", "eve/a.py": RIGHT}
    files |= {"eve/pyvenv.cfg": "", "eve/bin/activate.py": WRONG, "venv/pyvenv.cfg": "", "venv/lib/a.py": ""}
    files |= {
        "fay/setup.py": "x = 1",
        "fay/work.zip": zipped(here, {"a.py": RIGHT, "n" * 300: ""}, "w.zip").read_bytes(),
    }
    for name, content in files.items():
        here.write(f"class/{name}", content)
    expected = dict.fromkeys(("hw_1_2024_ann", "cat", "eve", "fay"), "passed") | {"dan": "missing"}
    assert {student: status for student, _, status in rows(here.grade(here.toy, "class"))} == expected | {
        "hw_1_2024_ben": "failed"
    }
    wrapped = zipped(here, {"Homework 1_2024/ann.py": RIGHT, "Homework 1_2024/ben.py": WRONG})
    assert rows(here.grade(here.toy, wrapped)) == [("ann", "", "passed"), ("ben", "", "failed")]


def a_class(here, files, folder="class"):
    for name, content in files.items():
        here.write(f"{folder}/{name}", content)
    return folder


@pytest.mark.parametrize(
    "names",
    [
        ("Ann Lee_1/hw.py", "Bob Roy_1/hw.py"),
        ("ann_20270103_120501_hw.py", "bob_20270104_130101_hw.py"),
        ("ann_7_1001_hw.py", "bob_7_1002_hw.py"),
        ("lab_3_1001_ann.py", "lab_3_1002_bob.py"),
        ("fall_2027_1001_ann.py", "fall_2027_1002_bob.py"),
        ("hw1_question_2_2027_ann.py", "hw1_question_2_2027_bob.py"),
        ("ann.py", "ann/hw.py"),
        ("Ann.py", "ann.py"),
        ("zo\u00eb/hw.py", "zoe\u0308/hw.py"),
    ],
)
def test_two_people_are_never_one(here, names):
    run = here.grade(here.toy, a_class(here, dict(zip(names, (RIGHT, WRONG)))))
    assert {(r["submission"], r["student_id"], r["status"]) for r in run.results} == {
        (f"class/{names[0]}", "", "passed"),
        (f"class/{names[1]}", "", "failed"),
    }


def test_one_name_or_id_on_two_submissions_is_pointed_out(here):
    twice = "submission_{}:\n  :submitters:\n  - :name: Cy\n    :sid: '9'\n"
    export = {"submission_metadata.yml": "".join(map(twice.format, (1, 2, 3))), "submission_1/a.py": RIGHT}
    folders = [a_class(here, {"ann.py": RIGHT}, "a"), a_class(here, {"ann.py": WRONG}, "b")]
    run = here.grade(here.toy, *folders, "./a/", a_class(here, export | {"submission_2/a.py": WRONG}))
    assert [result["status"] for result in run.results] == ["passed", "failed", "passed", "failed", "not_graded"]
    assert "ann: a/ann.py, b/ann.py" in run.text and "Cy: class/submission_1/a.py, class/submission_2/a.py" in run.text


def test_stray_files_neither_hide_a_download_nor_go_unlisted(here):
    download = {"leeann_101_9001_hw.py": RIGHT, "team_1_102_9002_hw.py": WRONG, "roybob_103_9003_hw.pyc": ""}
    strays = {
        "rubric.pdf": "",
        "marks.csv": "",
        ".hidden/hw.py": RIGHT,
        "late_20270103_120501.py": RIGHT,
        ".DS_Store": "",
    }
    section = {
        "Dee Wu_7_assignsubmission_file/hw.py": RIGHT,
        "Eve Wu_8_assignsubmission_file/.DS_Store": "",
        "a.txt": "",
    }
    run = here.grade(here.toy, a_class(here, download | strays | {"b.zip": zipped(here, section).read_bytes()}))
    assert rows(run) == [
        ("Dee Wu", "7", "passed"),
        ("Eve Wu", "8", "missing"),
        ("late_20270103_120501", "", "passed"),
        ("leeann", "101", "passed"),
        ("roybob", "103", "missing"),
        ("team_1", "102", "failed"),
    ]
    unassigned = json.loads((here.path / ".report.json").read_bytes())["unassigned"]
    assert sorted(unassigned) == ["class/.hidden/hw.py", "class/b.zip/a.txt", "class/marks.csv", "class/rubric.pdf"]
    assert all(path in run.out for path in unassigned)


def test_files_keep_the_names_that_the_code_uses_after_a_canvas_resubmission(here):
    files = {
        "own_101_9001_hw.py": toy_solution("open('data-1.csv')"),
        "own_101_9002_data-1.csv": "",
        "again_102_9003_hw-2.py": toy_solution("import utils; open('data.csv'); open('b-1.csv')"),
        "again_102_9004_data-1.csv": "",
        "again_102_9005_b-1-1.csv": "",
        "again_102_9006_utils-1.py": "x = 1",
        "series_103_9007_hw.py": toy_solution("[open(f'{k}-{i}.csv') for k, i in ('a1', 'a2', 'b1')]"),
        **{f"series_103_{9010 + i}_{name}.csv": "" for i, name in enumerate(("a-1", "a-2", "b-1"))},
    }
    assert [result["status"] for result in here.grade(here.toy, a_class(here, files)).results] == ["passed"] * 3


def test_names_in_a_legacy_code_page_stay_apart_and_their_files_open(here):
    def opens(name):
        return toy_solution(f"open({name!r})")

    files = {
        "Möck/hw.py".encode("cp850"): WRONG,
        "Mück/hw.py".encode("cp850"): opens("lição.txt"),
        "Mück/lição.txt".encode("cp850"): "",
        "张三/hw.py".encode("gbk"): opens("数据.txt"),
        "张三/数据.txt".encode("gbk"): "",
        # The second byte of 表 is a backslash.
        "表一/hw.py".encode("cp932"): RIGHT,
        "表二/hw.py".encode("cp932"): WRONG,
        b"mac/hw.py": opens("\u00e9.txt"),
        "mac/e\u0301.txt".encode(): "",
    }
    # zipfile writes only ASCII and UTF-8, so each name is put in afterwards.
    stand_ins = {name: chr(ord("A") + index) * len(name) for index, name in enumerate(files)}
    data = zipped(here, {stand_ins[name]: content for name, content in files.items()}).read_bytes()
    for name, stand_in in stand_ins.items():
        data = data.replace(stand_in.encode(), name)
    run = here.grade(here.toy, here.write("class.zip", data))
    assert sorted(result["status"] for result in run.results) == ["failed"] * 2 + ["passed"] * 4
    assert (run.students["Möck"]["status"], run.students["Mück"]["status"]) == ("failed", "passed")


def test_a_tar_has_the_rules_of_a_zip(here):
    a_class(here, {"ann.py": RIGHT, "ben/" + "d/" * 25 + "hw.py": RIGHT})
    (here.path / "class/cat.py").symlink_to("ann.py")

    def tarred(mode, inside):
        with tarfile.open(here.path / "class.tar", mode) as archive:
            archive.add(here.path / "class", inside)
        return "class.tar"

    expected = [("ann", "", "passed"), ("ben", "", "not_graded"), ("cat", "", "not_graded")]
    assert rows(here.grade(here.toy, tarred("w:xz", "hw"))) == rows(here.grade(here.toy, "class")) == expected
    assert "leads outside it" in here.grade(here.toy, tarred("w", "../hw")).err
    whole = (here.path / tarred("w", "hw")).read_bytes()
    assert "whole tar file" in here.grade(here.toy, here.write("cut.tar", whole[: whole.index(b"hw/ben/")])).err
    huge = tarfile.TarInfo("ann.py")
    huge.size = 2_100_000_000
    assert "too large" in here.grade(here.toy, here.write("huge.tar", huge.tobuf())).err


def test_a_folder_of_students_among_files_is_pointed_out(here):
    files = {"ann.py": RIGHT, "late/cy.py": RIGHT, "late/di.py": RIGHT, "late/ed.py": "x = 1", "gus.py.txt": RIGHT}
    files |= {"bob/hw.py": "import tools\n" + RIGHT, "bob/tools.py": "", "bob/test.py": "import hw"}
    run = here.grade(here.toy, a_class(here, files))
    assert [name for name, result in run.students.items() if not result["message"]] == ["ann", "bob", "gus"]
    assert "late on scale: the folder was taken for one student, so cy.py was graded and not di.py, ed.py" in run.text


def test_clones_of_a_kit_are_a_student_each(here):
    for name, source in (("ann", RIGHT), ("bob", WRONG)):
        assert here.run("kit", here.toy, "--out", f"repos/{name}").status == 0
        here.write(f"repos/{name}/mine.py", source)
    expected = [("ann", "", "passed"), ("bob", "", "failed")]
    assert rows(here.grade(here.toy, "repos/ann", "repos/bob")) == rows(here.grade(here.toy, "repos")) == expected


def test_a_second_download_of_a_file_and_our_old_pages_are_not_students(here):
    a_class(here, {"leeann_101_9001_hw.py": RIGHT, "leeann_101_9001_hw (1).py": RIGHT}, "canvas")
    assert rows(here.grade(here.toy, "canvas")) == [("leeann", "101", "passed")]
    here.run(here.toy, a_class(here, {"ann.py": RIGHT, "bob.py": RIGHT}), "--html", "class")
    here.write("class/cy/index.html", (here.path / "class/students/ann.html").read_bytes())
    assert list(here.grade(here.toy, "class").students) == ["ann", "bob", "cy"]


def test_a_failure_with_two_versions_of_a_helper_is_not_graded(here):
    uploads = {
        "ann": {"helper.py": "k = 2", "helper-1.py": "k = 1"},
        "bob": {"helper-1.py": "k = 2", "helper-2.py": "k = 1"},
        "cy": {"helper.py": "k = 2", "./helper.py": "k = 1"},
        "di": {"helper.py": "k = int(open('k.txt').read())", "k.txt": "2", "k-1.txt": "1"},
        "ed": {"helper.py": "k = 2", "helper-1.py": "k = 2", "plot.py": "a", "plot-1.py": "b"},
    }
    main = toy_solution("total *= k", top="from helper import k")
    for user, (student, files) in enumerate(uploads.items(), 101):
        for number, (name, content) in enumerate((files | {"hw.py": main}).items()):
            here.write(f"class/{student}_{user}_{user}{number}0_{name.removeprefix('./')}", content)
    run = here.grade(here.toy, "class")
    assert [result["status"] for result in run.results] == ["not_graded"] * 4 + ["failed"]
    assert "helper-1.py, helper-2.py may each be" in run.students["bob"]["message"]
