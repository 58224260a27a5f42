"""Model-written pandas problems, with model-labelled programs."""

from library_problems import Problem

RIDES = """
inputs:
  rides:
    type: table
    rows: {min: 1, max: 40}
    columns:
      city: {type: choice, options: [Lyon, Oslo, Pune]}
      km: {type: float, min: 0, max: 50, missing: true}
"""
ARGS = "rides: {city: [Oslo, Lyon, Oslo], km: [2, 15, 12]}"


def rides(order, answer="", more_inputs="", more_args=""):
    stated = f", answer: {answer}" if answer else ""
    return f"{RIDES}{more_inputs}order: {order}\ncases: [{{name: example, args: {{{ARGS}{more_args}}}{stated}}}]\n"


PROBLEMS = {
    "group_mean": Problem(
        rides("any", "{Oslo: 7, Lyon: 15}"),
        "return rides.groupby('city')['km'].mean()",
        right={
            "unsorted": "return rides.groupby('city', sort=False).km.mean().rename('x').rename_axis(None)",
            "loop": """
                seen = {}
                for city, km in zip(rides.city, rides.km):
                    seen.setdefault(city, []).extend([km] if km == km else [])
                return {city: sum(kms) / len(kms) if kms else None for city, kms in seen.items()}
            """,
            "nullable": "return rides.astype({'city': 'category', 'km': 'Float64'}).groupby('city', observed=True).km.mean()",
            "mutates": "rides.set_index('city', inplace=True)\nreturn rides.pop('km').groupby(level=0).mean().round(6)",
        },
        wrong={
            "as_index": "return rides.groupby('city', as_index=False)['km'].mean()",
            "zero_filled": "return rides.fillna({'km': 0}).groupby('city')['km'].mean()",
            "dropped": "return rides.dropna().groupby('city')['km'].mean()",
            "deduplicated": "return rides.drop_duplicates().groupby('city')['km'].mean()",
            "bare": "return rides.groupby('city')['km'].mean().tolist()",
            "doubled": "return 2 * rides.groupby('city')['km'].mean()",
            "rare": "return rides[~(rides.km == 37.25)].groupby('city')['km'].mean()",
        },
    ),
    "filter_keeping_labels": Problem(
        rides(
            "exact", "{city: [Lyon, Oslo], km: [15, 12]}", "  least: {type: float, min: 0, max: 50}\n", ", least: 10"
        ),
        "return rides[rides['km'] >= least]",
        right={
            "query": "return rides.query('km >= @least')[['km', 'city']]",
            "loop": "return rides.loc[[label for label, row in rides.iterrows() if row.km >= least]]",
            "in_place": "rides.drop(rides.index[~(rides.km >= least)], inplace=True)\nreturn rides",
        },
        wrong={
            "strict": "return rides[rides.km > least]",
            "keeps_missing": "return rides[~(rides.km < least)]",
            "reset": "return rides[rides.km >= least].reset_index(drop=True)",
            "sorted": "return rides[rides.km >= least].sort_index()",
            "by_position": "return rides.loc[[i for i in range(len(rides)) if rides.km.iloc[i] >= least]]",
            "no_columns": "kept = rides[rides.km >= least]\nreturn kept if len(kept) else pd.DataFrame()",
        },
    ),
    "top_k": Problem(
        rides("exact", "", "  k: {type: int, min: 1, max: len(rides)}\n", ", k: 2"),
        "return rides.dropna().sort_values(['km', 'city'], ascending=[False, True]).head(k).reset_index(drop=True)",
        right={
            "leftover_labels": "return rides.dropna().sort_values('city').sort_values('km', ascending=False, kind='stable')[:k]",
            "lists": """
                rows = sorted((-km, city) for city, km in zip(rides.city, rides.km) if km == km)[:k]
                return pd.DataFrame({'km': [-km for km, _ in rows], 'city': [city for _, city in rows]})
            """,
        },
        wrong={
            "no_tie_break": "return rides.dropna().nlargest(k, 'km')",
            "reversed": "return rides.dropna().sort_values(['km', 'city'], ascending=[False, True]).head(k)[::-1]",
            "keeps_missing": "return rides.sort_values(['km', 'city'], ascending=[False, True]).head(k)",
            "extra_column": "return rides.dropna().sort_values(['km', 'city'], ascending=[False, True]).head(k).reset_index()",
        },
    ),
    "sort_with_open_ties": Problem(
        rides("exact"),
        "rides = rides.dropna()\nrides.sort_values('km', inplace=True)\nreturn rides",
        right={
            "stable": "return rides.dropna().sort_values('km', kind='stable')",
            "backwards": "return rides.dropna().sort_values('km', ascending=False, kind='stable')[::-1]",
            "by_city": "return rides.dropna().sort_values(['km', 'city'])",
        },
        wrong={
            "unsorted": "return rides.dropna()",
            "whole_km": "return rides.dropna().sort_values('km', key=np.floor)",
        },
    ),
    "leftover_numbering": Problem(
        rides("exact", "{city: [Lyon, Oslo], km: [15, 14]}"),
        "return rides.groupby('city', as_index=False).km.sum().sort_values(['km', 'city'], ascending=[False, True])",
        right={
            "reset": "return rides.groupby('city').km.sum().sort_values(ascending=False, kind='stable').reset_index()"
        },
        wrong={"by_city": "return rides.groupby('city', as_index=False).km.sum()"},
    ),
    "ranks_from_one": Problem(
        rides("exact"),
        "top = rides.sort_values(['km', 'city']).reset_index(drop=True)\ntop.index += 1\nreturn top",
        right={"set": "return rides.sort_values(['km', 'city']).set_axis(range(1, len(rides) + 1))"},
        wrong={"from_zero": "return rides.sort_values(['km', 'city'], ignore_index=True)"},
    ),
    "rounded_means": Problem(
        """
        inputs: {t: {type: table, rows: 20, columns: {all: {type: choice, options: [a]}, n: {type: int, min: 0, max: 9}}}}
        order: any
        cases: [{name: example, args: {t: {all: [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a], n: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3]}}}]
        """,
        "return t.groupby('all', as_index=False).n.mean().round(1)",
        right={"built_in": "return {'all': ['a'], 'n': [round(sum(t.n.tolist()) / 20 + 1e-12, 1)]}"},
        wrong={"whole": "return t.groupby('all', as_index=False).n.mean().round()"},
    ),
    "merge": Problem(
        """
        inputs:
          orders: {type: table, rows: {min: 0, max: 25}, columns: {id: {type: int, min: 1, max: 500}, cents: {type: int, min: 0, max: 900}}}
          people: {type: table, rows: {min: 1, max: 12}, columns: {id: {type: int, min: 1, max: 500}, name: {type: str, length: {min: 1, max: 4}, alphabet: a-z}}}
        precondition: has_unique_ids
        order: any
        cases:
          - name: example
            args: {orders: {id: [1, 3], cents: [5, 7]}, people: {id: [1, 2], name: [no, bo]}}
            answer: {id: [3, 1], cents: [7, 5], name: [null, no]}
        """,
        "return orders.merge(people, on='id', how='left')",
        hooks="def has_unique_ids(orders, people):\n    return people['id'].is_unique",
        right={
            "mapped": "return orders.assign(name=orders.id.map(dict(zip(people.id, people.name))))",
            "from_the_right": "return people.merge(orders, on='id', how='right', sort=True).astype({'cents': float, 'name': 'string'})",
            "joined": "return orders.join(people.set_index('id'), on='id')",
        },
        wrong={
            "inner": "return orders.merge(people, on='id')",
            "outer": "return orders.merge(people, on='id', how='outer')",
            "once_each": "return orders.drop_duplicates().merge(people, on='id', how='left')",
            "rows_split": "return orders.merge(people, on='id', how='left').assign(cents=sorted(orders.cents))",
            "misaligned": "return orders.assign(name=orders.merge(people, on='id', how='left').name)",
            "id_as_index": "return orders.merge(people, on='id', how='left').set_index('id')",
        },
    ),
    "fill_by_group": Problem(
        rides("exact", "{city: [Oslo, Lyon, Oslo], km: [2, 15, 12]}"),
        "return rides.assign(km=rides.km.fillna(rides.groupby('city').km.transform('median')))",
        right={
            "mapped": "rides['km'] = rides.km.where(rides.km.notna(), rides.city.map(rides.groupby('city').km.median()))\nreturn rides",
            "loop": """
                for city in set(rides.city):
                    own = rides.city == city
                    rides.loc[own & rides.km.isna(), 'km'] = np.nanmedian(rides.km[own])
                return rides
            """,
        },
        wrong={
            "overall": "return rides.fillna({'km': rides.km.median()})",
            "mean": "return rides.assign(km=rides.km.fillna(rides.groupby('city').km.transform('mean')))",
            "then_zero": "return rides.assign(km=rides.km.fillna(rides.groupby('city').km.transform('median')).fillna(0))",
            "no_return": "rides.fillna({'km': 0}, inplace=True)",
        },
    ),
    "pivot": Problem(
        """
        inputs:
          sales:
            type: table
            columns:
              shop: {type: choice, options: [a, b, c]}
              year: {type: int, min: 2020, max: 2023}
              paid: {type: bool}
              units: {type: int, min: 0, max: 20, missing: true}
        order: any
        cases:
          - name: example
            args: {sales: {shop: [a, b], year: [2020, 2021], paid: [yes, no], units: [3, NaN]}}
        """,
        "return sales.groupby(['shop', 'paid', 'year']).units.sum().unstack(fill_value=0)",
        right={
            "pivot_table": "return sales.pivot_table('units', ['shop', 'paid'], 'year', 'sum', fill_value=0).astype(int).iloc[::-1, ::-1]",
            "crosstab": "return pd.crosstab([sales.shop, sales.paid], sales.year, sales.units.fillna(0), aggfunc='sum').fillna(0)",
        },
        wrong={
            "mean": "return sales.pivot_table('units', ['shop', 'paid'], 'year', fill_value=0)",
            "gaps": "return sales.groupby(['shop', 'paid', 'year']).units.sum().unstack()",
            "one_level": "return sales.groupby(['shop', 'year']).units.sum().unstack(fill_value=0)",
        },
    ),
    "bins": Problem(
        rides("exact", "{'[0, 10)': 1, '[10, 25)': 2, '[25, 51)': 0}"),
        "return pd.cut(rides.km, [0, 10, 25, 51], right=False).value_counts().sort_index()",
        right={
            "grouped": "return rides.groupby(pd.cut(rides.km, [0.0, 10.0, 25.0, 51.0], right=False), observed=False).size()"
        },
        wrong={
            "closed_right": "return pd.cut(rides.km, [0, 10, 25, 51]).value_counts().sort_index()",
            "commonest_first": "return pd.cut(rides.km, [0, 10, 25, 51], right=False).value_counts()",
            "edge": "return pd.cut(rides.km.replace(25, 24), [0, 10, 25, 51], right=False).value_counts().sort_index()",
        },
    ),
    "rolling": Problem(
        """
        dimensions: {N: {max: 30}}
        inputs:
          prices: {type: array, shape: [N], min: 1, max: 100, as: series}
          days: {type: table, rows: N, columns: {volume: {type: int, min: 1, max: 50}}}
          window: {type: int, min: 1, max: 4}
        order: exact
        cases: [{name: example, args: {prices: [1, 3], days: {volume: [1, 1]}, window: 2}, answer: [null, 2]}]
        """,
        "return (prices * days.volume).rolling(window).sum() / days.volume.rolling(window).sum()",
        right={
            "loop": """
                p, v = prices.to_numpy(), days.volume.to_numpy()
                means = [np.average(p[i - window:i], weights=v[i - window:i]) if i >= window else None for i in range(1, len(p) + 1)]
                return pd.Series(means, index=prices.index)
            """
        },
        wrong={
            "early": "return (prices * days.volume).rolling(window, 1).sum() / days.volume.rolling(window, 1).sum()",
            "unweighted": "return prices.rolling(window).mean()",
            "labels_lost": "return pd.Series(((prices * days.volume).rolling(window).sum() / days.volume.rolling(window).sum()).values)",
        },
    ),
    "repeated_labels": Problem(
        rides("any"),
        "return rides.set_index('city').km / 1.609, rides.groupby('city').km.max().to_dict()",
        right={
            "sorted": """
                most = {city: None if pd.isna(km) else km for city, km in rides.groupby('city').km.max().items()}
                return rides.sort_values('km').set_index('city').km * (1 / 1.609), most
            """
        },
        wrong={
            "last_only": "return (rides.set_index('city').km / 1.609).to_dict(), rides.groupby('city').km.max()",
            "zero_for_none": "return rides.set_index('city').km / 1.609, rides.groupby('city').km.max().fillna(0)",
            "swapped": "return rides.groupby('city').km.max(), rides.set_index('city').km / 1.609",
        },
    ),
    "dates_in_a_list_of_tables": Problem(
        """
        inputs:
          logs:
            type: list
            length: {min: 1, max: 3}
            of: {type: table, rows: {max: 6}, columns: {day: {type: choice, options: [2024-01-31, 2024-02-01, 2024-02-29]}, n: {type: int}}}
        order: exact
        cases: [{name: example, args: {logs: [{day: [2024-01-31], n: [2]}, {day: [], n: []}]}, answer: {2024-01-31: 2}}]
        """,
        "log = pd.concat(logs)\nreturn log.groupby(pd.to_datetime(log.day).values).n.sum()",
        right={
            "later": "sums = pd.concat(logs).groupby('day').n.sum()\nsums.index = pd.to_datetime(sums.index)\nreturn sums"
        },
        wrong={
            "text": "return pd.concat(logs).groupby('day').n.sum()",
            "first_only": "return logs[0].groupby(pd.to_datetime(logs[0].day)).n.sum()",
        },
    ),
}
