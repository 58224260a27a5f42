"""pandas: a Series or DataFrame becomes a Table, whatever its dtypes."""

import datetime
import math
from importlib import import_module
from typing import Any

from grader.values.data import Opaque, Packing, Table, TextForm
from grader.values.libraries import standard
from grader.values.tables import counts_from_zero


def simplify(value: Any, packing: Packing) -> Any:
    """An index or an extension array is a list."""
    pandas = import_module("pandas")
    if value is pandas.NA or value is pandas.NaT:
        return math.nan
    if not isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return standard.simplify(value, packing)
    packing.check_fits(max(len(value), int(value.size)))
    if not isinstance(value, pandas.DataFrame | pandas.Series):
        return value.tolist()
    return Opaque(type(value).__name__) if packing.keep_types else _table(value, pandas)


def _table(value: Any, pandas: Any) -> Table:
    index, is_series = value.index, isinstance(value, pandas.Series)
    is_default = index.nlevels == 1 and index.name is None and counts_from_zero(index.tolist())
    levels = [] if is_default else [None if name is None else str(name) for name in index.names]
    lists = [index.get_level_values(level).tolist() for level in range(len(levels))]
    lists += [value.tolist()] if is_series else [column.tolist() for _, column in value.items()]
    rows = [[_cell(each[row], pandas) for each in lists] for row in range(len(value))]
    if is_series:
        return Table(None, levels, rows)
    names = [_cell(name, pandas) for name in value.columns.tolist()]
    is_unnamed = isinstance(value.columns, pandas.RangeIndex) and value.columns.name is None
    return Table(names, levels, rows, is_matrix=is_unnamed and counts_from_zero(names))


def _cell(value: Any, pandas: Any) -> Any:
    """Every kind of missing value is None."""
    if type(value) in (float, int, str, bool):
        return value if value == value else None
    if isinstance(value, tuple):
        return tuple(_cell(each, pandas) for each in value)
    if pandas.isna(value) is True:
        return None
    if isinstance(value, datetime.date):
        return TextForm("date", str(pandas.Timestamp(value)).removesuffix(" 00:00:00"))
    if isinstance(value, datetime.timedelta):
        return TextForm("duration", str(pandas.Timedelta(value)))
    if isinstance(value, pandas.Period):
        return TextForm("period", str(value))
    if isinstance(value, pandas.Interval):
        ends = ", ".join(str(end).removesuffix(".0") for end in (value.left, value.right))
        return TextForm("interval", f"{'[' if value.closed_left else '('}{ends}{']' if value.closed_right else ')'}")
    return value
