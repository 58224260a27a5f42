"""Slips in the Python: printing, a crash on one sample, and a demo that cannot run."""

import numpy as np


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    base = np.mean((np.array(y) - np.dot(X, weights)) ** 2) / 2
    size = np.sum(np.square(weights)) / 2 if reg_type == "l2" else np.sum(np.abs(weights))
    print(base, lambda_param * size / len(y), base + lambda_param * size / len(y))


def compute_gradients(X, y_true, y_pred):
    error = np.squeeze(y_pred - y_true)
    return 2 * X.T @ error / len(X), 2 * error.mean()


housing = np.loadtxt("housing.csv")
