def summary(xs):
    ordered, n = sorted(xs), len(xs)
    middle = (ordered[(n - 1) // 2] + ordered[n // 2]) // 2
    return middle, [abs(x - middle) for x in xs]
