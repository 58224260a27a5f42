"""Whether edits of some code may be run with no sandbox. Its author trusts it, but has never seen it edited."""

from collections.abc import Collection

from grader.source.needs.outside import has_word
from grader.source.needs.steps import Step

_ONLY_COMPUTE = """__future__ bisect cmath collections copy dataclasses datetime decimal enum fractions functools heapq
    itertools math numpy operator pandas random re scipy sklearn statistics string torch typing"""
# How the names begin by which even those can write a file, or run other code.
_REACHES_OUT = ("open", "write", "save", "dump", "to_", "tofile", "memmap", "exec", "eval", "__import__", "get_ipython")


def only_computes(steps: Collection[Step]) -> bool:
    packages = {path.partition(".")[0] for step in steps for path in step.imports()}
    usages = (usage for step in steps for usage in step.usage.now_and_later())
    return packages <= set(_ONLY_COMPUTE.split()) and not has_word(usages, _REACHES_OUT)
