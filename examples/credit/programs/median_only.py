from statistics import median


def summary(xs):
    return median(xs), []
