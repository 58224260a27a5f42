"""The names that a program gains when it is made into a function."""

# The function that runs it all. In a notebook that calls one for each cell.
PROGRAM = "__program__"
# What stands for `from module import *`, which no function may hold.
IMPORT_ALL = "__import_all__"


def cell_function(number: int) -> str:
    return f"{PROGRAM}{number}__"


def is_program_function(name: str) -> bool:
    return name.startswith(PROGRAM)
