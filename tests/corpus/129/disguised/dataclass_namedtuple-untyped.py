import collections
import dataclasses

import numpy as np

Answer = collections.namedtuple("Answer", "fit reg total")


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    targets = np.asarray(y, dtype=float)
    theta = np.asarray(weights, dtype=float)
    gap = targets - np.asarray(X, dtype=float) @ theta
    m = len(gap)
    shrink = Shrinkage(reg_type, lambda_param)
    reg = shrink(theta, m)
    fit = float(gap @ gap) / (m * 2)
    return Answer(round(fit, 6), round(reg, 6), round(reg + fit, 6))


@dataclasses.dataclass
class Shrinkage:
    name: str
    amount: float

    def __call__(self, theta, m):
        if self.name == "l1":
            parts = np.abs(theta)
        else:
            parts = theta**2 * 0.5
        return float((parts * (self.amount / m)).sum())
