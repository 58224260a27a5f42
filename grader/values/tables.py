"""A Series or DataFrame answer as lists and dicts, and lists and dicts as one."""

import math
from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

from msgspec.structs import replace

from grader.values.data import Opaque, Table, hashable, shape


def labels_of(table: Table) -> list[Any]:
    """Each row's label; a tuple where there are several levels."""
    depth = len(table.levels)
    if not depth:
        return list(range(len(table.rows)))
    return [hashable(row[0] if depth == 1 else row[:depth]) for row in table.rows]


def values_of(table: Table) -> list[list[Any]]:
    """Each column's values. A Series has one column."""
    return [[row[place] for row in table.rows] for place in range(len(table.levels), table.width)]


def without_labels(table: Table) -> Table:
    return replace(table, levels=[], rows=[row[len(table.levels) :] for row in table.rows])


def flags_as_numbers(rows: list[list[Any]]) -> list[list[Any]]:
    return [[int(cell) if type(cell) is bool else cell for cell in row] for row in rows]


def with_labels_as_columns(table: Table) -> Table:
    return table if table.columns is None else Table([*table.levels, *table.columns], [], table.rows)


def as_containers(table: Table, like: Any = None, *, missing: Any = math.nan) -> Any:
    """A dict by label, or a list if there are no labels; a DataFrame is a dict of its columns.

    Labels that count from 0 can be either, and are whichever `like` has there. So is a missing value.
    """
    labels, is_default = labels_of(table), not table.levels
    if table.columns is None:
        return _labelled(labels, is_default, values_of(table)[0], like, missing)
    if table.is_matrix:
        rows = zip(without_labels(table).rows, _partners(labels, like))
        items = [_labelled(table.columns, True, row, partner, missing) for row, partner in rows]
        return _labelled(labels, is_default, items, like, missing)
    if len(set(table.columns)) < len(table.columns):
        return Opaque("DataFrame with repeated labels")
    columns = zip(table.columns, values_of(table), _partners(table.columns, like))
    return {name: _labelled(labels, is_default, values, partner, missing) for name, values, partner in columns}


def _partners(labels: list[Any], like: Any) -> Any:
    """What `like` has for each label. Where it has nothing, `...` stands in, since None is a value."""
    if isinstance(like, dict):
        return [like.get(label, ...) for label in labels]
    return chain(like if isinstance(like, list) else [], repeat(...))


def _labelled(labels: list[Any], is_default: bool, items: list[Any], like: Any, missing: Any) -> Any:
    pairs = zip(items, _partners(labels, like))
    items = [missing if item is None and partner is not None else item for item, partner in pairs]
    if counts_from_zero(labels) and (type(like) is list or (is_default and type(like) is not dict)):
        return items
    by_label = dict(zip(labels, items))
    return by_label if len(by_label) == len(items) else Opaque("Series with repeated labels")


def counts_from_zero(labels: list[Any]) -> bool:
    return labels == list(range(len(labels))) and set(map(type, labels)) <= {int}


def without_tables(value: Any) -> Any:
    """With each table in it as lists and dicts, which is what a checker is given."""
    return with_tables(value, as_containers)


def with_tables(value: Any, change: Callable[[Table], Any]) -> Any:
    """An answer with each table in it changed."""
    if isinstance(value, Table):
        return change(value)
    if isinstance(value, dict):
        return {key: with_tables(item, change) for key, item in value.items()}
    return [with_tables(item, change) for item in value] if isinstance(value, list) else value


def as_table(value: Any, like: Table) -> Table | None:
    """Lists and dicts as the kind of table that `like` is; None if they do not have its form."""
    if like.columns is None:
        return _from_columns(None, [value], like)
    if isinstance(value, dict):
        return _from_columns(list(value), list(map(without_tables, value.values())), like)
    if like.is_matrix and isinstance(value, list) and all(shape(row) == (len(like.columns),) for row in value):
        return Table(like.columns, [], [list(map(_cell, row)) for row in value], is_matrix=True)
    return None


def _from_columns(names: list[Any] | None, columns: list[Any], like: Table) -> Table | None:
    if all(type(column) is list for column in columns) and len(set(map(len, columns))) <= 1:
        return Table(names, [], [list(map(_cell, row)) for row in zip(*columns)])
    if not all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return None
    keys, depth = list(columns[0]), len(like.levels)
    if not depth and not all(type(key) is int for key in keys):
        return None
    has_levels = depth > 1 and all(type(key) is tuple and len(key) == depth for key in keys)
    rows = [[*(key if has_levels else [key]), *(column[key] for column in columns)] for key in keys]
    return Table(names, [None] * (depth if has_levels else 1), [list(map(_cell, row)) for row in rows])


def _cell(value: Any) -> Any:
    if type(value) is tuple:
        return list(value)
    return None if value != value else value


def tables_in(value: Any, place: tuple[Any, ...] = ()) -> list[tuple[tuple[Any, ...], Table]]:
    """Each table in an answer, with the indices and keys that lead to it."""
    if isinstance(value, Table):
        return [(place, value)]
    if isinstance(value, dict):
        return [found for key, item in value.items() for found in tables_in(item, (*place, key))]
    if isinstance(value, list) and not set(map(type, value)).isdisjoint((Table, dict, list)):
        return [found for index, item in enumerate(value) for found in tables_in(item, (*place, index))]
    return []
