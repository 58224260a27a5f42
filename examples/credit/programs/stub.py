def summary(xs):
    return 0, xs
