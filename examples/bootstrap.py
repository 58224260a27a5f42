import numpy as np


def bootstrap_means(xs, rounds, seed):
    rng = np.random.default_rng(seed)
    return [xs[rng.integers(len(xs), size=len(xs))].mean() for _ in range(rounds)]
