import numpy as np


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    X, y, w = np.array(X, float), np.array(y, float), np.array(weights, float)
    n = len(y)
    base = np.sum((y - X @ w) ** 2) / (2 * n)
    size = np.sum(np.abs(w)) if reg_type == "l1" else np.sum(w**2) / 2
    penalty = lambda_param * size / n
    return base, penalty, base + penalty


# Known mistakes, named in the spec.


def rescaled(arguments, base_by=1, penalty_by=1):
    base, penalty, _ = compute_regularized_loss(*arguments)
    return base * base_by, penalty * penalty_by, base * base_by + penalty * penalty_by


def plain_mean_squared_error(*arguments):
    return rescaled(arguments, base_by=2)


def penalty_not_averaged(*arguments):
    return rescaled(arguments, penalty_by=len(arguments[0]))


def l1_halved(*arguments):
    return rescaled(arguments, penalty_by=0.5 if "l1" in arguments else 1)


def penalties_swapped(X, y, weights, reg_type, lambda_param):
    return compute_regularized_loss(X, y, weights, "l2" if reg_type == "l1" else "l1", lambda_param)


def l1_signed(X, y, weights, reg_type, lambda_param):
    base, penalty, _ = compute_regularized_loss(X, y, weights, reg_type, lambda_param)
    if reg_type == "l1":
        penalty = lambda_param * sum(weights) / len(y)
    return base, penalty, base + penalty
