import numpy as np


def moments(weights, values, power=1):
    return np.sum(weights * values**power, axis=1)
