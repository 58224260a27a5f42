"""Recognises a statement again without holding its text."""

import ast

from grader.system.digest import sha256


def fingerprint(statement: ast.stmt) -> bytes:
    """The same whatever its layout and comments, and in each version of Python, which may add fields that are empty."""
    words = []
    for node in ast.walk(statement):
        words.append(type(node).__name__)
        for field, value in ast.iter_fields(node):
            if value is not None and value != []:
                words += [field, *map(_word, value if isinstance(value, list) else [value])]
    return sha256("\0".join(words).encode())[:8]


def _word(value: object) -> str:
    if isinstance(value, ast.AST):
        return ""
    return hex(value) if type(value) is int else ascii(value)  # Python refuses to write a long integer in tens
