import fractions


def to_exact(number):
    return fractions.Fraction(float(number))


def data_term(rows, targets, coefs):
    return sum((to_exact(t) - sum(to_exact(x) * c for x, c in zip(r, coefs))) ** 2 for r, t in zip(rows, targets)) / (len(targets) * 2)


def size_term(coefs, kind, strength, count):
    if kind == "l1":
        return to_exact(strength) * sum(abs(c) for c in coefs) / count
    return to_exact(strength) * sum(c * c for c in coefs) / (count * 2)


def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
    coefs = [to_exact(each) for each in weights]
    second = size_term(coefs, reg_type, lambda_param, len(y))
    first = data_term(X, y, coefs)
    return float(round(first, 6)), float(round(second, 6)), float(round(first + second, 6))
