import numpy as np


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    theta = np.asarray(weights, dtype=float)
    b = np.asarray(y, dtype=float)
    M = np.asarray(X, dtype=float)
    m = b.shape[0]
    gram = np.dot(M.T, M)
    cross = np.dot(M.T, b)
    fit = 0.5 * (np.dot(b, b) + np.dot(np.dot(theta, gram), theta) - 2 * np.dot(theta, cross)) / m
    if reg_type == "l1":
        reg = lambda_param / m * np.dot(theta, np.sign(theta))
    else:
        reg = 0.5 * lambda_param / m * np.dot(theta, theta)
    return round(float(fit), 6), round(float(reg), 6), round(float(fit + reg), 6)
