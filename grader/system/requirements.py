"""The libraries that a problem needs, and whether student code will find them."""

import sys
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from grader.errors import GradeError
from grader.system.launch import libraries

if TYPE_CHECKING:
    from packaging.requirements import Requirement

# Libraries that are imported by one name and installed by another.
INSTALLED_AS = {"sklearn": "scikit-learn", "skimage": "scikit-image", "PIL": "pillow", "cv2": "opencv-python"}
INSTALLED_AS |= {"pytorch": "torch", "yaml": "pyyaml", "bs4": "beautifulsoup4"}


def parsed(text: str) -> "Requirement":
    """Raises ValueError, with the reason, unless it is a library's name with any bounds on its version."""
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import

    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise ValueError(f"`{text}` is not a library as pip spells it, such as `pandas>=2.2`") from None
    if requirement.url:
        raise ValueError(f"`{text}` has an address; give only a name and versions")
    if requirement.name in sys.stdlib_module_names:
        raise ValueError(f"`{requirement.name}` is part of Python, so leave it out")
    if requirement.name in INSTALLED_AS:
        raise ValueError(f"`{requirement.name}` is installed as `{INSTALLED_AS[requirement.name]}`; write that")
    return requirement


@cache
def why_unmet(text: str) -> str | None:
    """None if it is installed where a worker looks."""
    from importlib import metadata  # slow to import

    requirement = parsed(text)
    if requirement.marker and not requirement.marker.evaluate():
        return None
    found = next(iter(metadata.distributions(name=requirement.name, path=libraries())), None)
    if found is None:
        return f"{text}, which is not installed"
    return None if requirement.specifier.contains(found.version, True) else f"{text}, but {found.version} is installed"


def check_integers(code: Iterable[bytes]) -> None:
    """Raises GradeError if the code names NumPy, and `np.array([1, 2])` has 32 bits and so overflows in silence."""
    if sys.maxsize < 2**32:
        advice = "Use a 64-bit Python"
    elif sys.platform == "win32" and why_unmet("numpy>=2"):
        advice = f'Run: {sys.executable} -m pip install "numpy>=2"'
    else:
        return
    if any(b"numpy" in source for source in code):
        raise GradeError(f"NumPy's integers have only 32 bits here, so a right solution could fail. {advice}")


def check_installed(problem: str, requirements: list[str]) -> None:
    """Raises GradeError, naming each one that is missing."""
    if unmet := {text: reason for text in requirements if (reason := why_unmet(text))}:
        wanted = " ".join(f'"{text}"' for text in unmet)
        raise GradeError(
            f"{problem} needs {'; and '.join(unmet.values())}. Run: {sys.executable} -m pip install {wanted}"
        )
