"""Slips in the formulas: a missing abs, soft-thresholding and a missing 1/N."""

import numpy as np


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    w, n = np.array(weights), len(y)
    base = np.sum((np.array(y) - np.array(X) @ w) ** 2) / (2 * n)
    penalty = lambda_param * (np.sum(w**2) / 2 if reg_type == "l2" else np.sum(w)) / n
    return round(base, 6), round(penalty, 6), round(base + penalty, 6)


def lasso_regression(X, y, lambda_param, iterations, learning_rate):
    X, n = np.array(X), len(y)
    w = np.zeros(X.shape[1])
    for _ in range(iterations):
        w = w - learning_rate * X.T @ (X @ w - y) / n
        w = np.sign(w) * np.maximum(np.abs(w) - learning_rate * lambda_param / n, 0)
    return w.round(6), (X @ w).round(6)


def compute_gradients(X, y_true, y_pred):
    error = y_pred - y_true
    return 2 * X.T @ error, 2 * error.sum()
