"""Makes the DataFrames, Series and tensors that users' code is given. Until then they are plain data.

`literals.py` writes the same objects as Python.
"""

from importlib import import_module
from typing import Any

from grader.values.data import SeriesArgument, TableArgument, TensorArgument, with_nan


def delivered(value: Any) -> Any:
    """The value with a new object for each table, Series and tensor in it."""
    match value:
        case TableArgument():
            pandas, columns = import_module("pandas"), value.with_nan()
            for name, dtype in value.dtypes.items():
                columns[name] = pandas.Series(columns[name], index=value.labels, dtype=dtype)
            return pandas.DataFrame(columns, index=value.labels)
        case SeriesArgument():
            cells = with_nan(value.contents.tolist()) if value.contents.dtype == object else value.contents
            return import_module("pandas").Series(cells, index=value.labels, copy=True)
        case TensorArgument():
            torch = import_module("torch")
            return torch.tensor(value.contents, dtype=getattr(torch, value.dtype))
        case list() | tuple():
            return type(value)(map(delivered, value))
        case dict():
            return {key: delivered(item) for key, item in value.items()}
    return value
