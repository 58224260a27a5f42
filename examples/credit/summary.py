def summary(xs):
    ordered, n = sorted(xs), len(xs)
    median = (ordered[(n - 1) // 2] + ordered[n // 2]) / 2
    return median, [abs(x - median) for x in xs]
