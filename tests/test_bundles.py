"""The libraries that go with kits and bundles, the platforms' limits, and the reason when there is no score."""

import json
import os
import random
import subprocess
import sys
import zipfile

import pytest
from support import RIGHT, TOY_SPEC, notebook

from grader.course.loading import load
from grader.kits import platform_limits
from grader.kits.kit import TEMPLATES
from grader.kits.templates.check import imports

GRADESCOPE, CLASSROOM50 = ([sys.executable, "-m", f"grader.kits.{name}"] for name in ("gradescope", "classroom50"))


def needs(folder):
    with zipfile.ZipFile(next(folder.rglob("*.whl"))) as wheel:
        about = wheel.read(next(name for name in wheel.namelist() if name.endswith("/METADATA")))
    return [line.removeprefix("Requires-Dist: ") for line in about.decode().splitlines()]


def unpacked_for_gradescope(here, spec):
    run = here.run("kit", spec, "--for", "gradescope", "--out", "out")
    with zipfile.ZipFile(here.path / "out/autograder.zip") as archive:
        archive.extractall(here.path / "root/source")
    return run


def test_an_import_is_told_from_a_mention():
    for code in ("import scipy", "import os, numpy as np, scipy.stats", "from scipy.special import expit"):
        assert imports(code.encode(), "scipy") and imports(notebook(f"x = 1\n{code}").encode(), "scipy")
    for code in ("# taken from scipy docs", "import scipy_notes", "from scipyx import y", "import myscipy"):
        assert not imports(code.encode(), "scipy")


def test_a_kit_asks_for_what_the_work_imports_if_the_instructor_has_it(here):
    here.run("kit", here.toy, "--out", "kit")
    here.write("kit/problem_scale.py", f"from scipy.special import expit\nimport not_installed\n{RIGHT}")
    here.write("kit/notes/plots.ipynb", notebook("import sklearn"))
    here.write("kit/env/pyvenv.cfg", "")
    here.write("kit/env/lib/theirs.py", "import pandas")
    assert here.run("kit/check.py", "--for-pip", command=[sys.executable]).out.endswith(".whl[scipy,sklearn]\n")
    assert "scikit-learn; extra == 'sklearn'" in needs(here.path / "kit")


def test_what_the_courses_own_code_imports_is_installed(here):
    reference = (
        f"import scipy\n{RIGHT}\ndef drive(f, xs, by):\n    if not xs:\n        import sklearn\n    return f(xs, by)\n"
    )
    here.write("course/helpers.py", "def draw():\n    import matplotlib\n")
    spec = here.problem(TOY_SPEC + "driver: drive\nfiles: [helpers.py]\n", reference)
    here.run("kit", spec, "--out", "kit")
    assert load(here.path / "kit/checks/scale.suite", 0).suite.instructions.requires == ["scikit-learn"]
    assert {"scikit-learn", "matplotlib", "scipy"} & {*needs(here.path / "kit")} == {"scikit-learn", "matplotlib"}
    text = unpacked_for_gradescope(here, spec).text
    assert {"scikit-learn", "matplotlib", "scipy"} <= {*needs(here.path / "root")}
    assert "Ubuntu 22.04" in text and "at least 850 MB" in text and "pandas" in text and "scipy" not in text


def test_a_bundle_too_large_for_classroom50_is_refused(here):
    here.write("course/data.bin", random.Random(0).randbytes(10 * 2**20))
    run = here.run("kit", here.problem(TOY_SPEC + "files: [data.bin]"), "--for", "classroom50", "--out", "bundle")
    assert run.status == 2 and "over 10 MiB" in run.text and "checks/scale.suite" in run.text
    assert not (here.path / "bundle").exists()
    platform_limits.refuse_if_over_classroom50({"packs well": bytes(11 * 2**20)})


def test_limits_that_a_submission_could_pass_are_named(here, monkeypatch):
    usual = [load(here.toy, 0)]
    assert len(platform_limits.for_gradescope(usual, has_libraries=False) + platform_limits.for_classroom50(usual)) == 2
    assert "may take 11 minutes" in platform_limits.for_gradescope(usual * 5, has_libraries=False)[1]
    assert "may take 16" in platform_limits.for_classroom50(usual * 15)[1]
    monkeypatch.setattr(platform_limits, "GITHUB_FILE_BYTES", 1)
    assert [remark[:18] for remark in platform_limits.for_github({"a": b"1", "b": b"12"})] == ["GitHub refuses b, "]


def test_gradescope_says_why_there_is_no_score(here):
    def output():
        report = json.loads((here.path / "root/results/results.json").read_bytes())
        assert "score" not in report
        return report["output"]

    unpacked_for_gradescope(here, here.toy)
    assert here.run("root", command=GRADESCOPE).status == 2 and "there is no submission" in output()
    here.write("root/submission/work.py", RIGHT)
    here.write("root/source/course/scale.py", "raise ValueError('a secret')")
    assert "a secret" in here.run("root", command=GRADESCOPE).out
    assert "the course's own files have a fault" in output() and "a secret" not in output()
    here.write("root/env/bin/python", "#!/bin/sh\nkill -9 $$\n").chmod(0o755)
    here.run("root/source/run_autograder", command=["bash"], env={"AUTOGRADER_ROOT": "root"})
    assert "stopped before it finished" in output()


@pytest.mark.parametrize("has_apt", [False, True])
def test_gradescopes_set_up_names_the_image_that_it_needs(here, has_apt):
    here.write("bin/python3", "#!/bin/sh\nexit 1\n").chmod(0o755)
    if has_apt:
        here.write("bin/apt-get", "#!/bin/sh\n").chmod(0o755)
    env = os.environ | {"PATH": str(here.path / "bin"), "AUTOGRADER_ROOT": str(here.path)}
    done = subprocess.run(["/bin/bash", TEMPLATES / "setup.sh"], env=env, capture_output=True, text=True)
    assert done.returncode == 2 and "Ubuntu 22.04" in done.stderr


def test_classroom50_says_why_there_is_no_score(here):
    here.write("bundle/checks/scale.suite", "damaged")
    run = here.run("bundle", command=CLASSROOM50, env={"GITHUB_STEP_SUMMARY": "summary.md"})
    assert run.status == 2 and run.out.startswith("::error title=There is no score::") and "scale.suite" in run.out
    assert "scale.suite" in (here.path / "summary.md").read_text()
