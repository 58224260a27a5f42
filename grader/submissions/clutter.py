"""Which files are nobody's work."""

import re
from collections.abc import Collection

_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini|~\$.*|\.~lock\..*#|\.Trash.*"
    r"|\._(?!\d+_assignsubmission).*"  # unless it is Moodle's, for someone whose whole name is a dot
    r"|\.(DS_Store|git|gitignore|gitattributes|gitkeep|gitmodules|github|hg|svn|ipynb_checkpoints|virtual_documents"
    r"|idea|vscode|venv|tox|cache|hypothesis|(mypy|pytest|ruff)_cache|directory|localized|Spotlight-V100|fseventsd)",
    re.DOTALL,
)
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# A student may have made their own folder a virtual environment, so only these parts of one are skipped.
_ENVIRONMENT = {*ENVIRONMENT_MARKS, "bin", "scripts", "lib", "lib64", "include", "share", "etc", "cachedir.tag"}


def is_clutter(name: str) -> bool:
    """Whether only an operating system or a tool would give a file or folder this name."""
    return bool(_CLUTTER.fullmatch(name))


def is_hidden(name: str) -> bool:
    """Whether it is hidden, a backup or bytecode. In a class folder, such a name can still stand for a person."""
    return name.startswith(".") or name.endswith((".pyc", "~"))


def is_environment(names: Collection[str]) -> bool:
    """Whether a folder that holds these names is a virtual environment."""
    return any(mark in names for mark in ENVIRONMENT_MARKS)


def is_part_of_environment(name: str) -> bool:
    return name.lower() in _ENVIRONMENT
