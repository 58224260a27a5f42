"""A file for each input type. Every class here that has a `tag` can be named as a spec's `type`."""

from importlib import import_module

from grader.inputs.base import Input


def all_types() -> list[type[Input]]:
    import pkgutil  # a fork server imports only the types that it needs, and never calls this

    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return [
        each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Input) and each.__module__ == module.__name__
    ]
