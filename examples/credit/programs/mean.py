def summary(xs):
    middle = sum(xs) / len(xs)
    return middle, [abs(x - middle) for x in xs]
