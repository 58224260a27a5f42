import numpy as np


def principal_direction(X):
    return np.linalg.svd(X)[2][0]


def has_one_direction(X):
    first, second = np.linalg.svd(X, compute_uv=False)[:2]
    return first > 1.01 * second + 0.001


def same_up_to_sign(got, expected, X):
    got, expected = np.array(got, float), np.array(expected)
    return got.shape == expected.shape and min(abs(got - expected).max(), abs(got + expected).max()) < 1e-6
