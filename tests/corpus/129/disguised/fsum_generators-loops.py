import math


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    errors = []
    for sample, wanted in zip(X, y):
        terms = [wanted]
        for x, c in zip(sample, weights):
            terms.append(-x * c)
        errors.append(math.fsum(terms))
    m = len(y)
    if reg_type == "l1":
        norm = math.fsum(map(abs, weights))
    else:
        norm = math.fsum([c * c for c in weights]) / 2
    reg = lambda_param * norm / m
    mse = math.fsum([e * e for e in errors]) / m / 2
    return round(mse, 6), round(reg, 6), round(math.fsum([mse, reg]), 6)
