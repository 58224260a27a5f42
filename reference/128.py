import numpy as np


def lasso_regression(X, y, lambda_param, iterations, learning_rate):
    X, y = np.array(X, float), np.array(y, float)
    w = np.zeros(X.shape[1])
    for _ in range(iterations):
        w = w - learning_rate / len(y) * (X.T @ (X @ w - y) + lambda_param * np.sign(w))
    return w, X @ w


# Known mistakes, named in the spec.


def soft_thresholding(X, y, lambda_param, iterations, learning_rate):
    X, w = np.array(X, float), np.zeros(len(X[0]))
    for _ in range(iterations):
        w = w - learning_rate * X.T @ (X @ w - y) / len(y)
        w = np.sign(w) * np.maximum(np.abs(w) - learning_rate * lambda_param / len(y), 0)
    return w, X @ w


def ridge_penalty(X, y, lambda_param, iterations, learning_rate):
    X, w = np.array(X, float), np.zeros(len(X[0]))
    for _ in range(iterations):
        w = w - learning_rate * (X.T @ (X @ w - y) + lambda_param * w) / len(y)
    return w, X @ w


def one_step_short(X, y, lambda_param, iterations, learning_rate):
    return lasso_regression(X, y, lambda_param, iterations - 1, learning_rate)


def stale_predictions(*arguments):
    return lasso_regression(*arguments)[0], one_step_short(*arguments)[1]


def predictions_from_rounded_weights(X, *rest):
    w = np.round(lasso_regression(X, *rest)[0], 6)
    return w, X @ w


def penalty_not_averaged(X, y, lambda_param, iterations, learning_rate):
    return lasso_regression(X, y, lambda_param * len(y), iterations, learning_rate)
