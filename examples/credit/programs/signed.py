from statistics import median


def summary(xs):
    return median(xs), [x - median(xs) for x in xs]
