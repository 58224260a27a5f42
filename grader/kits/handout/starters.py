"""Which starter goes in the place of which solution, with the solution's docstrings where they are safe."""

import ast
import re
import textwrap

from grader.kits.handout.blocks import Block
from grader.kits.handout.code import is_telling
from grader.kits.handout.master import Master
from grader.kits.handout.omissions import Omission, Why
from grader.kits.handout.sorting import Sorting
from grader.kits.secrets import Answers, spelt
from grader.records.suite import Suite
from grader.source.notebooks.markers import first_line, scaffold

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
# A formula with fewer characters than this is as good as words.
_TELLING = 10


def starters_of(suite: Suite, sorting: Sorting, answers: Answers, *, is_stated: bool) -> dict[Block, str]:
    """Nothing if the notebook does not define the part. A starter that the spec states is kept as it is.

    The starter is empty for a variable that the given code assigns.
    """
    master = sorting.master
    functions, starter = suite.instructions.functions, suite.instructions.starter.strip("\n")
    homes = {name: master.homes[name] for name in functions if name in master.homes}
    if not homes:
        return {}
    if homes.get(functions[0]) in master.scaffolding:
        return {master.makers[functions[0]][-1]: ""}
    if is_stated or suite.instructions.subject == "variable" or len(homes) < len(functions):
        return {min(homes.values(), key=master.blocks.index): starter}
    found: dict[Block, str] = {}
    for outline in ast.parse(starter).body:
        name = getattr(outline, "name", functions[0])
        if name not in homes and name in sorting.present_names():  # a class's own exception, which is given
            continue
        home = homes.get(name, homes[functions[0]])
        is_class = name in homes and suite.instructions.subject == "class"
        marked = scaffold(home.cell.cell.text, home.statement) if is_class else None
        text = marked.rstrip() if marked else _documented(outline, starter, home, master, answers)
        found[home] = f"{found[home]}\n\n\n{text}" if home in found else text
    return found


def _documented(outline: ast.stmt, starter: str, home: Block, master: Master, answers: Answers) -> str:
    """One definition of the starter, with the docstrings of the solution."""
    lines = starter.split("\n")
    for node, docstring in reversed(_docstrings(outline, home, master, answers)):
        inner = node.body[0]
        lines.insert(first_line(inner) - 1, textwrap.indent(docstring, " " * inner.col_offset))
    end = (outline.end_lineno or 0) + len(lines) - starter.count("\n") - 1
    return "\n".join(lines[first_line(outline) - 1 : end])


def _docstrings(
    outline: ast.stmt, home: Block, master: Master, answers: Answers
) -> list[tuple[ast.FunctionDef | ast.ClassDef, str]]:
    """For each definition in the outline that lacks one, in order."""
    originals = {node.name: node for node in reversed(home.nodes) if isinstance(node, _DEFINITIONS)}
    formulas = [
        spelt(ast.unparse(node.value))
        for node in home.nodes
        if isinstance(node, ast.Return | ast.Assign | ast.AugAssign) and node.value
        if isinstance(node.value, ast.BinOp | ast.Call | ast.Compare | ast.IfExp | ast.ListComp | ast.Subscript)
    ]
    found = []
    for node in (node for node in ast.walk(outline) if isinstance(node, _DEFINITIONS)):
        text = ast.get_docstring(originals[node.name]) if node.name in originals else None
        if not text or ast.get_docstring(node) or node.body[0].lineno == node.lineno:
            continue
        if not _is_safe(text, formulas, answers):
            master.omissions.append(Omission(home.cell.number, originals[node.name].body[0].lineno, Why.COMMENT, text))
        else:
            prefix, end = "r" if "\\" in text else "", "\n" if "\n" in text or text.endswith(('"', "\\")) else ""
            found.append((node, f'{prefix}"""{text}{end}"""'))
    return found


def _is_safe(docstring: str, formulas: list[str], answers: Answers) -> bool:
    spelling = spelt(docstring)
    if '"""' in docstring or any(formula in spelling for formula in formulas if len(formula) > _TELLING):
        return False
    examples = [line.strip()[4:] for line in docstring.split("\n") if line.strip().startswith(">>> ")]
    if answers.first_in(docstring) or any(_is_hidden_call(example, answers) for example in examples):
        return False
    return not is_telling(re.sub(r"(?m)^\s*>>>.*(\n.+)*", "", docstring), answers)


def _is_hidden_call(example: str, answers: Answers) -> bool:
    try:
        nodes = list(ast.walk(ast.parse(example)))
    except SyntaxError:
        return False
    return any(case.is_called_in(nodes) for case in answers.cases)
