def mean_spending(purchases):
    prices = {}
    for purchase in purchases:
        prices.setdefault(purchase["shop"], []).append(purchase["cents"])
    return {shop: sum(cents) / len(cents) / 100 for shop, cents in prices.items()}
