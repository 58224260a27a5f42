"""A handout's first cell sets up its checks. It is ours, so it is no part of a submission."""

import ast

FUNCTION = "set_up_grade_checks"


def is_set_up(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(name=name) | ast.Expr(value=ast.Call(func=ast.Name(id=name))):
            return name == FUNCTION
    return False
