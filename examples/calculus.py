import math


def slope(f, x, h):
    return (f(x + h) - f(x - h)) / (2 * h)


def area(f, a, b):
    return (f(a) + f(b)) * (b - a) / 2


def on_a_function(slope, area, name, x, h):
    f = getattr(math, name)
    return slope(f, x, h), area(f, x, x + h)
