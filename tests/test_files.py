"""Files as students save them: scripts, notebooks and folders."""

import io
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import RIGHT, TOY_SPEC, notebook, toy_solution

from grader.course.loading import load
from grader.submissions.choosing import Chooser
from grader.submissions.roster import read_roster

WRONG = toy_solution(returns="scaled, total + 1")


def test_whatever_python_would_run_is_graded(here):
    accented = "# café\n" + RIGHT
    files = {
        "solution (1).py": RIGHT,
        "hw.v2.py": RIGHT,
        "128.py": RIGHT,
        "Zoë 王.PY": RIGHT,
        "random.py": toy_solution("random.seed", top="import random"),
        "bom.py": accented.encode("utf-8-sig"),
        "crlf.py": accented.replace("\n", "\r\n").encode(),
        "cr.py": accented.replace("\n", "\r").encode(),
        "coding.py": ("# -*- coding: latin-1 -*-\n" + accented).encode("latin-1"),
        "renamed_notebook.py": notebook(RIGHT),
        "nan_in_outputs.ipynb": notebook(RIGHT).replace('"outputs": []', '"outputs": [NaN]'),
        "renamed_script.ipynb": RIGHT,
        "bom_notebook.ipynb": notebook(accented).encode("utf-8-sig"),
    }
    for name, content in files.items():
        here.write(f"class/{name}", content)
    results = here.grade(here.toy, "class", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}).results
    assert "Zoë 王" in [result["student"] for result in results]
    assert [(result["status"], result["notes"]) for result in results] == [("passed", [])] * len(files)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.py", RIGHT.encode("utf-16"), "saved as UTF-16"),
        ("a.py", RIGHT.encode("utf-16-le"), "zero bytes"),
        ("a.py", b"%PDF-1.7\n\xe2\xe3", "a PDF"),
        ("a.py", (RIGHT + "name = 'café'").encode("cp1252"), "line 3: Python cannot read this file's encoding"),
        ("a.ipynb", notebook(RIGHT)[:-20], "not a whole notebook"),
        ("a.ipynb", '{"cells": [], "metadata": ' + "[" * 100_000, "not a whole notebook"),
    ],
    ids=range(6),
)
def test_the_rest_fails_naming_the_cause(here, name, content, cause):
    run = here.submit(content, name=name)
    assert (run.status, run.result["status"]) == (1, "failed")
    assert cause in run.text


def test_neighbours_do_not_replace_real_libraries(here):
    for name in ("random", "yaml", "numpy", "typing", "argparse", "statistics"):
        here.write(f"{name}.py", "raise SystemExit('shadowed')")
    source = toy_solution("import random, statistics; total += 0 * random.random() * statistics.mean(xs)")
    here.write("student.py", RIGHT)
    assert here.grade(here.toy, ".", "--one-student").status == 0
    assert here.submit(source, spec=here.problem()).status == 0


def test_each_folder_has_its_own_helpers_and_data(here):
    main = "from utils import factor\n" + toy_solution("total *= factor * int(open('data/one.txt').read())")
    for student, factor in (("ann", 1), ("ben", 2)):
        here.write(f"class/{student}/src/main.py", main)
        here.write(f"class/{student}/src/utils/__init__.py", "from .deep import factor")
        here.write(f"class/{student}/src/utils/deep.py", f"factor = {factor}")
        here.write(f"class/{student}/src/data/one.txt", "1")
    assert [(r["student"], r["status"]) for r in here.grade(here.toy, "class").results] == [
        ("ann", "passed"),
        ("ben", "failed"),
    ]
    assert here.grade(here.toy, "class/ann", "--one-student").result["student"] == "ann"
    lone = here.grade(here.toy, "class/ann/src/main.py")
    assert lone.status == 1
    assert "--one-student" in lone.text


def test_a_link_in_a_folder_is_not_followed(here):
    here.write("ann/main.py", "import answers\nscale = answers.scale")
    (here.path / "ann/answers.py").symlink_to(here.toy.with_suffix(".py"))
    assert here.grade(here.toy, "ann", "--one-student").result["status"] == "not_graded"


def test_a_messy_notebook(here):
    marker = here.path / "shell-ran"
    cells = [
        "# markdown: my answer",
        f"%matplotlib inline\n!touch {marker}\nfiles = !ls\nimport math\nmath.sqrt?\npip install numpy",
        WRONG,
        f"%%bash\ntouch {marker}",
        "this is not (python",
        "1 / 0",
        "if True:\n    !echo it's \\\n      continued\n%time seven = 7\none = (seven\n% 2)",
        "%%time\n" + toy_solution("total *= one * math.cos(0)"),
    ]
    result = here.submit(notebook(*cells), "--no-sandbox", name="a.ipynb").result
    assert result["status"] == "passed"
    assert [note.partition(":")[0] for note in result["notes"]] == [
        "cell 5, line 1",
        "top-level code that `scale` does not need was skipped",
    ]
    assert "cell 6, line 1" in result["notes"][1]
    assert not marker.exists()


def test_messages_cite_the_cell(here):
    assert "cell 3, line 4 1 / 0" in here.submit(notebook(RIGHT, "x = 1", toy_solution("1 / 0")), name="a.ipynb").text
    assert (
        "cell 2, line 1: SyntaxError"
        in here.submit(notebook("x = 1", "def scale(xs, by)\n  pass"), name="a.ipynb").text
    )


def test_an_earlier_definition_does_not_stand_in_for_a_broken_last_one(here):
    result = here.submit(notebook(RIGHT, "@missing\n" + WRONG.strip()), name="a.ipynb").result
    assert result["status"] == "failed"
    assert "never defined" in result["message"]


def test_a_colab_download(here):
    commented = "".join(f"# {line}\n" for line in RIGHT.splitlines())
    source = (
        '# -*- coding: utf-8 -*-\n"""hw.ipynb\n\nAutomatically generated by Colab.\n"""\n\n'
        f"!pip install numpy\nfrom google.colab import drive\n{WRONG}\nfor x in:\n    print(x)\n\n"
        f"# Commented out IPython magic to ensure Python compatibility.\n# %%time\n{commented}\nprint(scale([1], 2))\n"
    )
    result = here.submit(source).result
    assert result["status"] == "passed"
    assert len(result["notes"]) == 2


def test_a_notebook_may_write_its_own_module(here):
    cells = "%%writefile helper.py\n" + RIGHT.replace("scale", "work"), "import helper\nscale = helper.work"
    assert here.submit(notebook(*cells), name="a.ipynb").status == 0


def test_a_slip_in_a_script_is_not_taken_for_a_shell_line(here):
    assert "line 4: SyntaxError" in here.submit(toy_solution("done = !xs")).text


def graded_folders(here, students, *specs):
    """Each student's files as one folder of a class."""
    for student, files in students.items():
        for name, content in files.items():
            here.write(f"class/{student}/{name}", content)
    results = here.grade(*specs or [here.toy], "class").students
    assert results.keys() == students.keys()
    return results


def using(top, factor="one"):
    return toy_solution(f"total *= {factor}", top=top)


def test_own_modules_are_imported_as_at_home(here):
    one = "one = 1"
    students = {
        "queue": {"hw.py": using("from queue import one"), "queue.py": one},
        "loaded_already": {"hw.py": using("import numbers, fractions", "numbers.one"), "numbers.py": one},
        "library_gets_real": {
            "hw.py": using("import random, tempfile", "random.one * bool(tempfile.mktemp())"),
            "random.py": one,
        },
        "compiled_gets_real": {
            "hw.py": using("import time, _strptime", "_strptime.one * time.strptime('1', '%d').tm_mday"),
            "_strptime.py": one,
        },
        "in_a_call": {"hw.py": toy_solution("from statistics import one"), "statistics.py": one},
        "by_name": {"hw.py": using("import importlib\none = importlib.import_module('queue').one"), "queue.py": one},
        "package": {
            "hw.py": using("import json.a", "json.a.one"),
            "json/__init__.py": "",
            "json/a.py": "from json.b import one",
            "json/b.py": one,
        },
        "bare_folder": {"hw.py": using("import json", "json.loads('1')"), "json/a.py": one},
        "built_in": {"hw.py": using("import time", "bool(time.time())"), "time.py": one},
        "main_is_random": {
            "random.py": using("import random, util", "util.one * random.randint(1, 1)"),
            "util.py": one,
        },
        "wraps_the_real": {"hw.py": using("from queue import one"), "queue.py": "from queue import Queue\none = 1"},
        "between_helpers": {"hw.py": using("from a import one"), "a.py": "from queue import one", "queue.py": one},
        "imports_main": {"hw.py": using("seen = []\nimport a", "len(seen)"), "a.py": "import hw\nhw.seen.append(1)"},
        "imports_main_early": {"hw.py": using("import a\nlate = 1", "a.late"), "a.py": "from hw import late"},
        "far_namesake": {"src/hw.py": using("import random", "random.randint(1, 1)"), "random.py": "1 / 0"},
        "far_module": {"src/hw.py": using("from queue import one"), "queue.py": one},
        "relative": {"hw/sol.py": using("from .tools import one"), "hw/tools.py": one, "hw/__init__.py": ""},
        "named_as_folder": {"hw/hw.py": using("from hw.a import one\nfrom hw import a"), "hw/a.py": one},
        "helper_as_folder": {
            "hw/main.py": using("from hw import one\nimport queue", "queue.one"),
            "hw/hw.py": one,
            "hw/queue.py": one,
        },
        "no_init": {"code/sol.py": using("from . import tools", "tools.one"), "code/tools.py": one},
        "two_up": {"v1.2/hw/a/sol.py": using("from ..b.tools import one"), "v1.2/hw/b/tools.py": one},
        "top_is_package": {"sol.py": using("from .tools import one"), "tools.py": one},
        "absolute": {"p/src/hw/sol.py": using("from hw.tools import one"), "p/src/hw/tools.py": one},
        "one_copy": {"hw/sol.py": using("from . import t\nimport hw.t", "(t is hw.t)"), "hw/t.py": ""},
        "from_init": {"hw/sol.py": using("from . import one"), "hw/__init__.py": "one = 1\nfrom .sol import scale"},
        "main_is_init": {"hw/__init__.py": using("from .tools import one"), "hw/tools.py": one},
        "real_in_package": {
            "hw/sol.py": using("import random\nfrom .random import one", "random.randint(one, 1)"),
            "hw/random.py": one,
        },
        "notebook": {"hw.ipynb": notebook(using("from queue import one")), "queue.py": one},
    }
    results = graded_folders(here, students)
    assert {
        name: (r["message"], r["notes"]) for name, r in results.items() if r["status"] != "passed" or r["notes"]
    } == {}


STARTER = "def scale(xs, by):\n    return [0.0], 0.0\n"
WORK = RIGHT.replace("scale", "work")
LAMBDA = "scale = lambda xs, by: ([x * by for x in xs], sum(xs) * by)"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, text):
    buffer, member = io.BytesIO(), tarfile.TarInfo(name)
    member.size = len(text)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"hw.py": RIGHT})


def test_the_one_solution_is_found_among_other_files(here):
    cells = [
        "import math\n%matplotlib inline",
        "%%time\n" + WORK,
        "def scale(xs, by):\n    return work(xs, by)",
        "oops(",
    ]
    export = (
        "#!/usr/bin/env python\n# In[1]:\n\nimport math\nget_ipython().run_line_magic('matplotlib', 'inline')\n"
        f"# In[2]:\n\nget_ipython().run_cell_magic('time', '', {WORK!r})\n# In[3]:\n\n{cells[2]}\n# In[ ]:\n\noops(\n"
    )
    colab = f'"""hw\n\nAutomatically generated by Colab.\n"""\n!pip install x\n"""Some Markdown"""\n{RIGHT}'
    students = {
        "assigned": {"hw.py": LAMBDA, "starter.py": STARTER},
        "imported": {"hw.py": "from lib import work as scale", "lib.py": WORK, "starter.py": STARTER},
        "unpacked": {"hw.py": WORK + "one, scale = 1, work", "a.py": STARTER},
        "in_a_try": {"hw.py": f"try:\n    {LAMBDA}\nfinally:\n    pass", "a.py": STARTER},
        "saved_starter": {
            "hw.ipynb": notebook(RIGHT),
            "a.py": b"# mine\r\ndef scale( xs,by ):\r\n\treturn [0.0],0.0  # to do\r\n",
        },
        "empty_body": {"hw.py": RIGHT, "a.py": "def scale(xs, by):\n    'To do.'\n    pass"},
        "tests": {"hw (1).py": RIGHT, "test.py": "from hw import scale", "run.py": "import hw as h\nscale = h.scale"},
        "variable": {"hw.py": RIGHT, "plot.py": "scale = 2.5\nscale = int(input())"},
        "guarded": {"hw.py": RIGHT, "a.py": "if __name__ == '__main__':\n    scale = print"},
        "in_words": {"hw.py": RIGHT, "a.py": f"notes = '''\n{WRONG}'''"},
        "downloaded_twice": {"hw.py": RIGHT, "hw (1).py": f"# again\n{RIGHT}\nprint(scale([1], 2))"},
        "jupyter": {"hw.ipynb": notebook(*cells), "hw.py": export},
        "colab": {"hw.ipynb": notebook("!pip install x", "# markdown", RIGHT), "hw.py": colab},
        "copy_lacks_helper": {
            "a.py": using("from t import one"),
            "z.zip": zipped({"a.py": using("from t import one"), "t.py": "one = 1"}),
        },
        "deep_neighbours": {
            "hw.py": RIGHT,
            "a.py": "x = scale" + "+1" * 9000,
            "b.py": "x = scale" + "+1" * 400_000,
            "c.py": "scale" + "(" * 9000,
        },
        "tar": {"hw.tar.gz": tarred("hw.py", RIGHT), "rides.csv.gz": b"data"},
        "beside_rar": {"hw.py": RIGHT, "pictures.rar": b"Rar!"},
        "nested": {"hw.zip": nested(3)},
        "many": {"hw.zip": zipped({f"lib/m{number}.py": "x = 1" for number in range(2100)} | {"z.py": RIGHT})},
    }
    results = graded_folders(here, students)
    assert {name: r["message"] for name, r in results.items() if r["status"] != "passed"} == {}
    assert results["jupyter"]["submission"].endswith("hw.ipynb")


def test_rivals_and_unopened_work_are_not_graded(here):
    main = using("from t import one")
    students = {
        "assigned": ({"hw.py": LAMBDA, "old/a.py": WRONG}, "any of hw.py, old/a.py"),
        "imported": ({"hw.py": "from lib import work as scale", "lib.py": WORK, "a.py": WRONG}, "any of a.py, hw.py"),
        "broken": ({"hw.py": RIGHT + "oops(", "a.py": WRONG}, "any of a.py, hw.py"),
        "stale_export": ({"hw.ipynb": notebook(RIGHT), "hw.py": WRONG}, "any of hw.ipynb, hw.py"),
        "other_table": (
            {"a.py": using("t = []\nu = t\nu.append(1)", "t[0]"), "b.py": using("t = []\nu = t\nu.append(2)", "t[0]")},
            "any of",
        ),
        "other_helper": (
            {"a/hw.py": main, "a/t.py": "one = 2", "b/hw.py": main, "b/t.py": "one = 1"},
            "any of a/hw.py, b/hw.py",
        ),
        "zip_and_folder": ({"hw/a.py": RIGHT, "hw.zip": zipped({"a.py": WRONG})}, "any of hw.zip/a.py, hw/a.py"),
        "rar": ({"hw.rar": b"Rar!"}, "hw.rar cannot be opened"),
        "beside_starter": ({"hw.7z": b"7z", "a.py": STARTER}, "hw.7z cannot be opened"),
        "beside_other_code": ({"hw.zip": zipped({"hw.RAR": "Rar!"}), "a.py": "x = 1"}, "hw/hw.RAR cannot be opened"),
        "damaged": ({"hw.zip": zipped({"hw.py": RIGHT})[:-30], "a.py": STARTER}, "hw.zip is refused"),
        "corrupt": (
            {"hw.zip": zipped({"hw.py": RIGHT}).replace(b"return", b"retorn"), "a.py": STARTER},
            "cannot be read",
        ),
        "beside_draft": ({"final.rar": b"Rar!", "a.py": WRONG}, "a.py fails, but final.rar cannot be opened"),
        "cut_notebook": (
            {"final.ipynb": notebook(RIGHT)[:-20], "a.py": WRONG},
            "fails, but final.ipynb is not a whole",
        ),
        "too_deep": ({"hw.zip": nested(5)}, "inside 4 other archives"),
    }
    results = graded_folders(here, {name: files for name, (files, _) in students.items()})
    assert {name: r["message"] for name, r in results.items() if students[name][1] not in r["message"]} == {}
    assert {(result["status"], result["score"]) for result in results.values()} == {("not_graded", None)}


def test_a_draft_beside_unopened_work_is_in_doubt_in_every_thread(here):
    here.write("ann/draft.zip", zipped({"a.py": WRONG, "b.py": STARTER}))
    here.write("ann/final.rar", b"Rar!")
    suite = load(here.toy, 0).suite
    chooser = Chooser(read_roster([here.path / "ann"], one_student=True).entries[0], [suite])
    with ThreadPoolExecutor(8) as pool:
        choices = list(pool.map(chooser.choose, [suite] * 32))
    assert {(each.submission.main, each.doubt.split()[0]) for each in choices} == {("draft/a.py", "final.rar")}


def test_a_main_file_may_import_one_of_several_functions(here):
    spec = TOY_SPEC.replace("function: scale", "function: [scale, one]\ndriver: drive")
    one = "def one():\n    return 1\n"
    path = here.problem(spec, f"{RIGHT}{one}def drive(f, g, xs, by):\n    return f(xs, by * g())")
    results = graded_folders(here, {"ann": {"a.py": RIGHT, "main.py": f"from a import scale\n{one}"}}, path)
    assert results["ann"]["status"] == "passed"


def test_code_under_another_name_or_with_its_files_elsewhere_passes(here):
    reads = using("one = int(open('data/k.txt').read())")
    scripts = ("hw.py.txt", "hw", "hw.py (1)", "hw.pyw")
    students = {f"script{number}": {name: RIGHT, "a.py": STARTER} for number, name in enumerate(scripts)}
    students |= {f"nb{n}": {name: notebook(RIGHT)} for n, name in enumerate(("hw.ipynb.json", "hw.ipynb.txt", "hw"))}
    students |= {f"zip{n}": {name: zipped({"a.py": RIGHT})} for n, name in enumerate(("hw", "hw.py", "hw.zip.txt"))}
    students |= {
        "root_data": {"src/hw.py": reads, "data/k.txt": "1"},
        "nearest_data": {"src/hw.py": reads, "src/data/k.txt": "1", "data/k.txt": "2"},
        "zipped_data": {"hw.py": reads, "all.zip": zipped({"data/k.txt": "1"})},
        "zipped_folder": {"hw.py": reads, "data.zip": zipped({"k.txt": "1"})},
        "opens_its_zip": {
            "hw.py": using("import zipfile", "len(zipfile.ZipFile('d.zip').read('k'))"),
            "d.zip": zipped({"k": "1"}),
        },
        "zipped_helper": {"hw.py": using("from t import one"), "tools.zip": zipped({"t.py": "one = 1"})},
        "long_integer": {"hw.py": using(f"big = 0x{'f' * 5000}\nif big == 0x{'f' * 5000}: one = 1") + "1 / 0"},
    }
    results = graded_folders(here, students)
    assert {name: r["message"] for name, r in results.items() if r["status"] != "passed"} == {}


def test_what_may_hold_the_work_is_named_and_is_no_zero(here):
    page = "<p>" + RIGHT.replace("\n", "<br>").replace(" ", "&nbsp;") + "</p>"
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:aa\nsize 12\n"
    link = '<meta http-equiv="Refresh" content="0; url=https://example.edu/work">'
    holders = {"onlinetext.html": page, "link.html": link, "final.ipynb": pointer, "answer.txt": RIGHT}
    beside = {"alone": {}, "draft": {"a.py": WRONG}, "starter": {"a.py": STARTER}}
    students = {f"{kind} {name}": files | {name: holders[name]} for name in holders for kind, files in beside.items()}
    students["data k.txt"] = {"a.py": using("one = int(open('k.txt').read())"), "k.txt": pointer}
    zeros = {
        "sorry": ({"text.html": "<p>sorry</p>"}, "missing"),
        "pdf": ({"hw.pdf": "%PDF " + RIGHT}, "missing"),
        "report": ({"a.py": WRONG, "report.txt": "My scale is slow.", "README.md": RIGHT}, "failed"),
        "export": ({"a.py": WRONG, "a.html": f"<pre>{WRONG}</pre>", "task.txt": STARTER}, "failed"),
    }
    results = graded_folders(here, students | {name: files for name, (files, _) in zeros.items()})
    for name, result in results.items():
        assert result["status"] == (zeros[name][1] if name in zeros else "not_graded"), name
        assert name in zeros or name.split()[1] in result["message"]
