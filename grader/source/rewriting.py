"""The base of every rewriting of code that makes it report, or behave otherwise, as it runs."""

import ast
import math
import time

# The global by which rewritten code reaches its runtime. Underscores at both ends keep a class from renaming it.
RUNTIME = "__runtime__"


class Endless(BaseException):
    """A rewritten run does not end. It is not an Exception, so that the solution cannot catch it."""


class Rewriter(ast.NodeTransformer):
    """Changes code so that it calls the methods of a runtime as it runs."""

    _deadline, _turns = math.inf, 0

    def runtime(self) -> object:
        """The object whose methods the rewritten code calls."""
        return self

    def allow(self, seconds: float) -> None:
        """From now, a `while` loop that is still going after this much CPU time raises Endless."""
        self._deadline = time.process_time() + seconds

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(self.call("count_turn", node)), node))
        return node

    def count_turn(self) -> None:
        self._turns += 1
        if self._turns % 1000 == 0 and time.process_time() > self._deadline:
            raise Endless

    def call(self, method: str, place: ast.expr | ast.stmt, *arguments: ast.expr | int | str) -> ast.expr:
        """Code that calls the method, to stand at that place."""
        function = ast.Attribute(ast.Name(RUNTIME, ast.Load()), method, ast.Load())
        given = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
        return ast.copy_location(ast.Call(function, given, []), place)

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        """A pattern cannot hold a call."""
        return node


def called_name(function: ast.expr) -> str:
    """The `exp` of both `exp` and `np.exp`."""
    return getattr(function, "id", None) or getattr(function, "attr", "")
