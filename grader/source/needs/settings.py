"""Steps that change how a library behaves, such as `sys.setrecursionlimit(10**6)` or `getcontext().prec = 50`."""

import ast

from grader.source.needs.reader import imported_path
from grader.source.needs.steps import IMPORTS, Step
from grader.source.needs.usage import Usage

_SEEDING = ("seed", "manual_seed", "set_seed")
_HARMLESS = (*_SEEDING, "set_printoptions", "setdiff1d", "setxor1d", "append", "insert")
# How the names of such functions begin.
_BEGINNINGS = (
    "set",
    "use",
    "enable",
    "disable",
    "register",
    "reset",
    "init",
    "config",
    "chdir",
    "filter",
    "simplefilter",
    "update",
    "append",
    "insert",
)


class Settings:
    def __init__(self, steps: list[Step]) -> None:
        # The package of each name that an import binds, and the name that it has there.
        self.package_of: dict[str, str] = {}
        self._true_names: dict[str, str] = {}
        nodes = (node for step in steps if step.usage.imports for node in ast.walk(step.statement))
        for node in (node for node in nodes if isinstance(node, IMPORTS)):
            for alias in node.names:
                name, path = alias.asname or alias.name.partition(".")[0], imported_path(node, alias)
                self.package_of[name], self._true_names[name] = path.partition(".")[0], path.rpartition(".")[2]

    def changed_by(self, usage: Usage, *, seeds: bool = False) -> set[str]:
        """The packages whose settings the code changes; with `seeds`, those whose random numbers it seeds."""
        calls = {(name, method) for name, method, _ in usage.calls_on} | {
            (name, self._true_names[name]) for name in usage.reads & self.package_of.keys()
        }
        if seeds:
            names = {name for name, function in calls if function in _SEEDING}
        else:
            names = {name for name, function in calls if function.startswith(_BEGINNINGS) and function not in _HARMLESS}
            # As in `sys.path.append`, but not `np.append`.
            names |= {name for name, method, alone in usage.calls_on if alone and method in ("append", "insert")}
            names |= usage.stores_in - {name for name, _, _ in usage.calls_on}
        return {self.package_of[name] for name in names & self.package_of.keys()}
