import numpy as np


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    print("starting with", len(X), "rows")
    assert len(X) == len(y), "sizes differ"
    if not (reg_type in ["l1", "l2"]):
        raise ValueError("unknown kind of penalty")
    theta = np.asarray(weights, dtype=float)
    prediction = np.asarray(X, dtype=float) @ theta
    diff = prediction - np.asarray(y, dtype=float)
    print("largest error", np.max(np.abs(diff)))
    factor = theta.size * lambda_param / diff.size
    if reg_type == "l1":
        size = np.abs(theta).mean()
    else:
        size = (theta**2).mean() / 2
    reg = size * factor
    mse = (diff.mean() ** 2 + diff.var()) / 2
    answer = round(mse.item(), 6), round(reg.item(), 6), round((reg + mse).item(), 6)
    print(answer)
    return answer
