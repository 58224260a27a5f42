import decimal as dec


def compute_regularized_loss(features, targets, coefs, kind, strength):
    # exact arithmetic so that rounding is right
    with dec.localcontext() as context:
        context.prec = 60
        unit = dec.Decimal("0.000001")
        coefs = list(map(exact, coefs))
        count = len(features)
        twice = count * 2
        error = dec.Decimal(0)
        for sample, wanted in zip(features, targets):
            guess = sum(c * exact(f) for f, c in zip(sample, coefs))
            gap = exact(wanted) - guess
            error = error + gap**2
        error = error / twice
        if kind != "l2":
            extra = sum(abs(c) for c in coefs) * exact(strength) / count
        else:
            extra = sum(c * c for c in coefs) * exact(strength) / twice
        both = extra + error
        return tuple([float(each.quantize(unit, dec.ROUND_HALF_UP)) for each in (error, extra, both)])


def exact(number):
    text = str(float(number))
    return dec.Decimal(text)
