def summary(xs):
    middle = sorted(xs)[len(xs) // 2]
    return middle, [abs(x - middle) for x in xs]
