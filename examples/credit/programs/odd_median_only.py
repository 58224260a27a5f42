def summary(xs):
    return sorted(xs)[len(xs) // 2], []
