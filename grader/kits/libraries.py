"""The libraries that go with a kit or bundle, so that code which runs for the instructor runs there too."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.kits.templates.check import imports
from grader.records.exercise import Exercise
from grader.system.requirements import INSTALLED_AS, parsed, why_unmet

# Only these are installed without `requires`: another name may mean a stranger's package on the index.
_WELL_KNOWN = "matplotlib networkx pandas PIL scipy seaborn skimage sklearn statsmodels sympy torch tqdm"


def at_hand() -> dict[str, str]:
    """The well-known libraries that student code can import here: pip's name for each, by its module's."""
    names = {module.lower(): INSTALLED_AS.get(module, module) for module in _WELL_KNOWN.split()}
    return {module: name for module, name in names.items() if not why_unmet(name)}


def _with_imports(requirements: Iterable[str], code: Iterable[bytes]) -> list[str]:
    """The requirements, and after them those at hand that the code imports."""
    requirements, joined = list(requirements), b"\n".join(code)
    named = {parsed(text).name.lower() for text in requirements}
    return requirements + [name for module, name in at_hand().items() if name not in named and imports(joined, module)]


def requiring_its_own(exercise: Exercise) -> Exercise:
    """No call can be made without what the driver and checker import, so a kit asks for those by name."""
    suite, instructions = exercise.suite, exercise.suite.instructions
    hooks = [hook.source.encode() for hook in (instructions.driver, suite.checker) if hook]
    if not hooks:
        return exercise
    requires = [text for text in _with_imports(instructions.requirements, hooks) if text not in instructions.libraries]
    return replace(exercise, suite=replace(suite, instructions=replace(instructions, requires=requires)))


def needed(course: list[Exercise], sources: dict[str, bytes]) -> list[str]:
    """What the specs require, and what is imported by the starters, the files for students and these sources."""
    briefs = [each.suite.instructions for each in course]
    files = [*sources.items(), *(file for each in briefs for file in each.files.items())]
    code = [data for name, data in files if name.endswith((".py", ".ipynb"))]
    code += [each.starter.encode() for each in briefs]
    return _with_imports(sorted({text for each in briefs for text in each.requirements}), code)


def left_out(requirements: list[str]) -> list[str]:
    """Those at hand that are not among the requirements."""
    named = {parsed(text).name.lower() for text in requirements}
    return [name for name in at_hand().values() if name not in named]
