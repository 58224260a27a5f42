import numpy


class Objective:
    def __call__(me, A, b, theta, which, lam):
        A, b, theta = map(numpy.array, (A, b, theta))
        term = me.table[which](lam)
        reg = term.cost(theta, b.size)
        fit = fit_error(b, numpy.sum(theta * A, axis=1))
        return round(fit, 6), round(reg, 6), round(reg + fit, 6)


class Term:
    def __init__(me, lam):
        me.lam = lam

    def describe(me):
        return "strength %s" % me.lam


class Ridge(Term):
    def cost(me, theta, m):
        return 0.5 * (numpy.sum(theta * theta) * me.lam / m)


class Lasso(Term):
    def cost(me, theta, m):
        return numpy.sum(numpy.abs(theta)) * me.lam / m


def fit_error(truth, guess):
    squares = (truth - guess) ** 2
    return numpy.mean(squares) * 0.5


Objective.table = dict(l2=Ridge, l1=Lasso)
compute_regularized_loss = Objective()
