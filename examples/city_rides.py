import pandas as pd


def by_city(rides):
    km = rides.groupby("city")["km"]
    return pd.DataFrame({"rides": km.size(), "mean_km": km.sum() / km.count()})


def counts_known_distances(rides):
    return rides.groupby("city")["km"].agg(rides="count", mean_km="mean")
