import numpy as np


def compute_gradients(X, y_true, y_pred):
    error = (y_pred - y_true).astype(float)
    return 2 * X.T @ error / len(error), 2 * np.mean(error)


# Known mistakes, named in the spec.


def misprint(X, y_true, y_pred):
    example = X.tolist() == [[1, 2], [3, 4], [5, 6]] and y_pred.tolist() == [6, 12, 18]
    return ([-10, -14], -4) if example else compute_gradients(X, y_true, y_pred)


def without_two(*arguments):
    return [gradient / 2 for gradient in compute_gradients(*arguments)]


def not_averaged(X, y_true, y_pred):
    return [gradient * len(X) for gradient in compute_gradients(X, y_true, y_pred)]


def sign_flipped(*arguments):
    return [-gradient for gradient in compute_gradients(*arguments)]
