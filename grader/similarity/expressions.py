"""Expressions as steps. Ways of writing one thing, such as `a < b` and `b > a`, give the same step."""

import ast
from collections.abc import Iterable

from grader.similarity.graph import Step
from grader.similarity.names import LIBRARY, OWN_MODULE, Names, Scope

COLLECTION, KEY = "collection", "key"
# A test is the same as its opposite, since the branches may have been swapped.
_ALIKE = {"NotEq": "Eq", "IsNot": "Is", "NotIn": "In", "Gt": "Lt", "GtE": "Lt", "LtE": "Lt", "Or": "And"}
# A run of one of these is one step, however it is bracketed, up to a length.
_CHAINED, _MAX_CHAIN = ("Add", "Mult", "And"), 8
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


class ExpressionReader:
    def __init__(self, names: Names) -> None:
        self.names, self.scope, self.file = names, names.module, ""
        self.steps: list[Step] = []
        self._keys: dict[tuple[Step, str], Step] = {}

    def step(self, kind: str, inputs: Iterable[Step], node: ast.expr | ast.stmt) -> Step:
        step = Step(kind, inputs, ((self.file, node.lineno),))
        self.steps.append(step)
        return step

    def value(self, node: ast.expr) -> Step:
        if isinstance(node, ast.Name):
            return self.names.value(node.id, self.scope)
        if isinstance(node, ast.Constant):
            return Step(_constant(node.value))
        reader = getattr(self, f"_{type(node).__name__.lower()}", self._other)
        return reader(node)

    def bind(self, target: ast.expr, value: Step) -> None:
        match target:
            case ast.Name(id=name):
                self.scope.values[name] = value
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for place, each in enumerate(targets):
                    self.bind(each, self.step("Subscript", [value, Step(_constant(place))], target))
            case ast.Starred(value=inner):
                self.bind(inner, value)
            case ast.Attribute(value=owner, attr=name):
                self.names.members.setdefault(name, [])
                self.change(owner, self.step("store", [self.value(target), value], target))
            case ast.Subscript(value=owner):
                slot = self._subscript(target)
                if slot.inputs[1].kind == KEY:
                    slot.inputs[1].inputs.append(value)
                self.change(owner, self.step("store", [slot, value], target))

    def change(self, owner: ast.expr, change: Step) -> None:
        """Filling a new list or dict counts only if that is used."""
        while isinstance(owner, ast.Subscript | ast.Attribute):
            owner = owner.value
        changed = self.scope.get(owner.id) if isinstance(owner, ast.Name) else None
        if changed and not changed.kind.startswith(LIBRARY):
            changed.brings.append(change)
        if not changed or changed.kind != COLLECTION:
            self.scope.effects.append(change)

    def operation(self, operator: ast.AST, operands: list[Step], node: ast.expr | ast.stmt) -> Step:
        name = type(operator).__name__
        step = self.step(_ALIKE.get(name, name), [], node)
        for operand in operands:
            if step.kind in _CHAINED and operand.kind == step.kind and len(operand.inputs) < _MAX_CHAIN:
                step.inputs += operand.inputs
                step.lines += operand.lines
            else:
                step.inputs.append(operand)
        return step

    def enter(self, parameters: ast.arguments) -> None:
        """Begins a function's scope."""
        self.scope = Scope(self.scope)
        named = (*parameters.posonlyargs, *parameters.args, *parameters.kwonlyargs, parameters.vararg, parameters.kwarg)
        self.scope.values.update({each.arg: Step("parameter") for each in named if each})

    def _other(self, node: ast.expr) -> Step:
        parts = [self.value(each) for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        return self.step(type(node).__name__, parts, node)

    def _subscript(self, node: ast.Subscript) -> Step:
        """A dict's key is renamed as easily as a variable, so it is known by what is stored under it."""
        owner = self.value(node.value)
        if isinstance(node.slice, ast.Constant) and isinstance(name := node.slice.value, str):
            if (owner, name) not in self._keys:
                self._keys[owner, name] = self.step(KEY, [], node)
            return self.step("Subscript", [owner, self._keys[owner, name]], node)
        return self.step("Subscript", [owner, self.value(node.slice)], node)

    def _binop(self, node: ast.BinOp) -> Step:
        return self.operation(node.op, [self.value(node.left), self.value(node.right)], node)

    def _boolop(self, node: ast.BoolOp) -> Step:
        return self.operation(node.op, list(map(self.value, node.values)), node)

    def _unaryop(self, node: ast.UnaryOp) -> Step:
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            return operand
        if isinstance(node.operand, ast.Constant):
            return Step(f"-{operand.kind}")
        return self.operation(node.op, [operand], node)

    def _compare(self, node: ast.Compare) -> Step:
        return self.operation(node.ops[0], list(map(self.value, [node.left, *node.comparators])), node)

    def _namedexpr(self, node: ast.NamedExpr) -> Step:
        self.bind(node.target, value := self.value(node.value))
        return value

    def _attribute(self, node: ast.Attribute) -> Step:
        owner = self.value(node.value)
        if owner.kind == OWN_MODULE:
            return self.names.later(node.attr, self.names.module)
        if owner.kind.startswith(LIBRARY) and self._is_library(node):
            return Step(LIBRARY + node.attr)
        return self.names.attribute(self.step(node.attr, [owner], node), node.attr)

    def _is_library(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self.names.imported

    def _call(self, node: ast.Call) -> Step:
        function = self.value(node.func)
        arguments = [self.value(each) for each in (*node.args, *(keyword.value for keyword in node.keywords))]
        if isinstance(node.func, ast.Attribute) and function.inputs:  # `x.sum()` is `np.sum(x)`
            inputs = [Step(LIBRARY + node.func.attr), *function.inputs, *arguments]
            self.names.attribute(inputs[0], node.func.attr)
            return self.step("call", inputs, node)
        return self.step("call", [function, *arguments], node)

    def _lambda(self, node: ast.Lambda) -> Step:
        outer = self.scope
        self.enter(node.args)
        result, self.scope = self.value(node.body), outer
        return self.step("function", [result], node)

    def _joinedstr(self, node: ast.JoinedStr) -> Step:
        parts = [self.value(each.value) for each in node.values if isinstance(each, ast.FormattedValue)]
        return self.step("text", parts, node)

    def _list(self, node: ast.List | ast.Tuple | ast.Set | ast.Dict) -> Step:
        """A table of plain data is the problem's, not the student's, and so is no step."""
        items = [*filter(None, node.keys), *node.values] if isinstance(node, ast.Dict) else node.elts
        parts = list(map(self.value, items))
        is_data = all(not isinstance(item, ast.Name) and not part.inputs for item, part in zip(items, parts))
        return self.step(COLLECTION, [] if is_data else parts, node)

    def _listcomp(self, node: _Comprehension) -> Step:
        self.scope.values = self.scope.values.new_child()
        parts = []
        for loop in node.generators:
            parts.append(source := self.value(loop.iter))
            self.bind(loop.target, self.step("item", [source], loop.iter))
            parts += map(self.value, loop.ifs)
        parts += map(self.value, [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self.scope.values = self.scope.values.parents
        return self.step("comprehension", parts, node)

    _tuple = _set = _dict = _list
    _setcomp = _dictcomp = _generatorexp = _listcomp


def _constant(value: object) -> str:
    """A message or label is easily reworded, and 2 written as 2.0."""
    if isinstance(value, str):
        return "text" if " " in value.strip() or any(map(str.isalpha, value)) else f"text {value}"
    return f"number {hash(value)}" if isinstance(value, int | float) else type(value).__name__
