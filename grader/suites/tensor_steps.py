"""Watches and disturbs each step of arithmetic that PyTorch takes, in the backward pass too.

Nudging the inputs moves all the steps together, and their errors may then cancel. In a program that takes other steps
they do not. Importing this file imports PyTorch.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from grader.suites.stability import by_value

torch, attention = import_module("torch"), import_module("torch.nn.attention")
_DispatchMode: Any = import_module("torch.utils._python_dispatch").TorchDispatchMode

# The steps that round. One that only picks or copies values must leave them equal to what it was given.
_ARITHMETIC = {"add", "sub", "rsub", "mul", "div", "reciprocal", "pow", "sqrt", "rsqrt", "exp", "log", "logsumexp"}
_ARITHMETIC |= {"sum", "mean", "var", "std", "linalg_vector_norm", "dot", "mv", "mm", "bmm", "addmm", "baddbmm"}
_SOFTMAXES = {"softmax", "safe_softmax", "log_softmax"}
# Each step costs a call into Python and a copy, so a run is given up beyond so many steps, or values in them.
MOST_STEPS, MOST_VALUES = 300, 5_000_000


class TooLong(Exception):
    """A run has more steps or values than are worth watching."""


class Steps(_DispatchMode):  # type: ignore[misc]
    """One run, which keeps each step's result."""

    def __init__(self) -> None:
        super().__init__()
        self.results: list[Any] = []
        self.count = 0

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Otherwise PyTorch imports its compiler, which takes seconds."""
        return False

    def watching(self, solution: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*arguments: Any) -> Any:
            # The other kernels of attention hide its steps.
            with attention.sdpa_kernel(attention.SDPBackend.MATH), self:
                return solution(*arguments)

        return watched

    def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result, name = operator(*args, **(kwargs or {})), operator.overloadpacket.__name__.strip("_")
        if (name in _ARITHMETIC or name in _SOFTMAXES) and getattr(result, "dtype", None) == torch.float32:
            self.count += result.numel()
            if len(self.results) == MOST_STEPS or self.count > MOST_VALUES:
                raise TooLong
            values = result.detach().numpy()
            self.disturb(name, args, values)
            self.results.append(values.copy())
        return result

    def disturb(self, name: str, args: Any, values: Any) -> None:
        """May change a step's result in place."""

    def distances(self, others: "list[Steps]") -> list[Any]:
        """For each step, the farthest that each of its values is from that of a run that took the same steps."""
        shapes = [each.shape for each in self.results]
        alike = [other.results for other in others if [each.shape for each in other.results] == shapes]
        with np.errstate(all="ignore"):
            return [_finite(abs(np.array(step) - step[0]).max(axis=0)) for step in zip(self.results, *alike)]


class DisturbedSteps(Steps):
    """A run in which each step is off by about its own distance, in a direction that no other step shares."""

    def __init__(self, distances: list[Any], salt: int) -> None:
        super().__init__()
        self.waiting, self.salt = iter(distances), salt

    def disturb(self, name: str, args: Any, values: Any) -> None:
        distances = next(self.waiting, None)
        if distances is None or distances.shape != values.shape:
            return
        # By value, so that ties stay ties.
        noise = by_value((), self.salt * MOST_STEPS + len(self.results))
        values += distances * noise(values.astype(float))
        if name in _SOFTMAXES and values.size:
            # Written with `logsumexp`, it rounds a number as large as the largest score, for a whole row at once.
            largest = _finite(args[0].detach().amax(args[1], keepdim=True).numpy()).astype(float)
            error = np.finfo(np.float32).eps * largest * noise(largest)
            values += error if name == "log_softmax" else error * values


def _finite(values: Any) -> Any:
    return np.where(np.isfinite(values), values, 0)
