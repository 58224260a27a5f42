"""What a call is taken to do, by its name. Where this errs, it errs towards running a statement."""

# How the names of methods that change their object begin.
_CHANGES_OWNER = (
    *("add", "append", "extend", "insert", "remove", "pop", "clear", "update", "set", "discard", "reverse", "rotate"),
    *("fit", "partial_fit", "train", "eval", "step", "backward", "load", "register", "reset", "zero", "resize"),
)
_ARE_NOT_CHANGES = {"add_prefix", "add_suffix", "set_index", "reset_index", "evaluate"}
# Methods that a notebook calls only to show their result, or to log.
_SHOWS = {
    *("head", "tail", "describe", "info", "sample", "corr", "mean", "sum", "min", "max", "std", "count", "unique"),
    *("value_counts", "plot", "hist", "boxplot", "scatter", "predict", "predict_proba", "score", "transform", "get"),
    *("keys", "values", "items", "index", "item", "tolist", "debug", "warning"),
}
_CHANGES_ARGUMENTS = ("shuffle", "heap", "insort", "fill_diagonal", "copyto", "put", "setattr", "delattr", "setitem")
KEEPS_ARGUMENTS = ("append", "add", "insert", "register", "set")
# Functions that keep nothing of their arguments, and change none.
ONLY_READ = {
    *("len", "print", "display", "range", "int", "float", "bool", "str", "repr", "format", "round", "abs", "sum"),
    *("isinstance", "type", "any", "all"),
}
# Functions that draw their arguments, and change none.
PLOTS = {"plot", "scatter", "imshow", "hist", "bar", "contour", "contourf", "semilogy", "loglog", "title"}
_GIVE_NEW_VALUES = ONLY_READ | _SHOWS - {"get", "values", "items"} | {"deepcopy", "clone", "astype", "array", "dot"}
# What these give is used up, or moves on, whenever it is used.
GIVE_STREAMS = {
    *("iter", "zip", "enumerate", "map", "filter", "reversed", "open", "reader", "DictReader", "cycle", "chain"),
    *("default_rng", "RandomState", "Random", "Generator"),
}
# How the names begin by which code may read a file, write one, or take random numbers.
READS_FILES = (
    "open",
    "read",
    "load",
    "genfromtxt",
    "fromfile",
    "exists",
    "isfile",
    "is_file",
    "listdir",
    "glob",
    "connect",
)
WRITES_FILES = (
    "open",
    "write",
    "save",
    "dump",
    "to_",
    "tofile",
    "remove",
    "unlink",
    "rename",
    "copy",
    "move",
    "extract",
    "connect",
)
DRAWS = ("rand", "normal", "sample", "shuffle", "choice", "rvs", "nn")


def changes_owner(method: str, *, is_for_effect: bool) -> bool:
    if is_for_effect:
        return method not in _SHOWS
    return _is_in_place(method) or (method.startswith(_CHANGES_OWNER) and method not in _ARE_NOT_CHANGES)


def changes_arguments(function: str) -> bool:
    return _is_in_place(function) or function.startswith(_CHANGES_ARGUMENTS) or function == "next"


def _is_in_place(name: str) -> bool:
    """As PyTorch marks it."""
    return name.endswith("_") and not name.endswith("__")


def gives_a_new_value(function: str) -> bool:
    return function in _GIVE_NEW_VALUES
