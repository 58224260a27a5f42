from statistics import median


def summary(xs):
    if len(xs) == 1:
        return xs[0], []
    return median(xs), [abs(x - median(xs)) for x in xs]
