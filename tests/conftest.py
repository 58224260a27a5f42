import os
import textwrap

import pytest
from hypothesis import settings
from support import TOY_REFERENCE, TOY_SPEC, Workspace

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """One cache for the whole run, and none of the CI's own variables."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(shared / "cache"))
        patch.setenv("COLUMNS", "80")
        for name in list(os.environ):
            if name.startswith("GITHUB_") or name in ("FORCE_COLOR", "PYTHONDONTWRITEBYTECODE", "GRADE_DEBUG"):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A small problem that no part of the grader was written for."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "scale.py").write_text(textwrap.dedent(TOY_REFERENCE))
    (folder / "scale.yaml").write_text(textwrap.dedent(TOY_SPEC))
    return folder / "scale.yaml"


@pytest.fixture
def here(tmp_path, toy):
    return Workspace(tmp_path, toy)
