"""pandas: a Series or DataFrame is judged by its labels, and a default index carries no meaning."""

import math
from importlib import import_module
from typing import Any

from grader.values.data import Either, Opaque, Packing
from grader.values.libraries import standard


def simplify(value: Any, packing: Packing) -> Any:
    """A dict by label, or a list if there are no labels. A DataFrame is a dict of its columns."""
    pandas = import_module("pandas")
    if value is pandas.NA or value is pandas.NaT:
        return math.nan
    if not isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index | pandas.api.extensions.ExtensionArray):
        return standard.simplify(value, packing)
    packing.check_fits(max(len(value), int(value.size)))
    if isinstance(value, pandas.Series):
        return _labelled(value.index, value.tolist(), "Series")
    if not isinstance(value, pandas.DataFrame):
        return value.tolist()
    if _is_default(value.columns):
        return _labelled(value.index, [row for _, row in value.astype(object).iterrows()], "DataFrame")
    return _by_label(value.columns, [column for _, column in value.items()], "DataFrame")


def has_labelled_rows(value: Any) -> bool:
    """Whether it is a Series or DataFrame whose rows are judged by label, and so in any order."""
    is_table = type(value).__module__.startswith("pandas") and hasattr(value, "iloc")
    return is_table and not _counts_from_zero(value.index)


def _is_default(index: Any) -> bool:
    return isinstance(index, import_module("pandas").RangeIndex) and index.name is None and _counts_from_zero(index)


def _counts_from_zero(index: Any) -> bool:
    return len(index) == 0 or (index.dtype.kind in "iu" and index.tolist() == list(range(len(index))))


def _labelled(index: Any, items: list[Any], kind: str) -> Any:
    by_label = _by_label(index, items, kind)
    if not _counts_from_zero(index):
        return by_label
    # The labels are the positions, so a list and a dict say the same.
    return Either(items, by_label) if _is_default(index) else Either(by_label, items)


def _by_label(index: Any, items: list[Any], kind: str) -> Any:
    by_label = dict(zip(map(_label, index.tolist()), items))
    return by_label if len(by_label) == len(items) else Opaque(f"{kind} with repeated labels")


def _label(label: Any) -> Any:
    """A missing label is None, since NaN as a key would equal no other."""
    if isinstance(label, tuple):
        return tuple(map(_label, label))
    return None if import_module("pandas").isna(label) is True else label
