def summary(xs):
    pass
