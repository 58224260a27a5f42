import numpy as np


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    theta = np.array(weights, dtype=float, copy=True)
    left = np.array(y, dtype=float, copy=True)
    scaled = np.array(X, dtype=float, copy=True) * theta
    for feature in scaled.T:
        left = left - feature
    squares = left**2
    fit = squares / (len(squares) * 2)
    if reg_type == "l2":
        theta = theta * theta / 2
    else:
        theta = np.abs(theta)
    reg = theta * lambda_param / len(fit)
    return np.array([fit.sum(), reg.sum(), reg.sum() + fit.sum()]).round(6).tolist()
