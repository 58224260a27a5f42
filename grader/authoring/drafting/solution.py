"""The instructor's file as it is written: which definition is the exercise, and what its code says."""

import ast
import re
from pathlib import Path

from grader.errors import GradeError, suggestion
from grader.source import definitions
from grader.source.clues import clues
from grader.source.notebooks.in_place import read_program
from grader.source.reference_lines import is_notebook

Definition = ast.FunctionDef | ast.ClassDef


class Solution:
    def __init__(self, path: Path, name: str | None) -> None:
        self.path, self.tree = path, _parsed(path)
        self.definition = _exercise(self.tree, path, name)
        self.name, self.is_class = self.definition.name, isinstance(self.definition, ast.ClassDef)
        self.statements = definitions.needed(self.tree.body, [self.name])
        self.nodes = [node for statement in self.statements for node in ast.walk(statement)]
        self.clues = clues(self.statements)
        self.docstring = ast.get_docstring(self.definition) or ""
        self.docstrings = [ast.get_docstring(node) or "" for node in self.nodes if isinstance(node, Definition)]
        code = "\n".join(ast.unparse(each) for each in self.statements if not _is_import(each))
        self.code = re.sub(r'(?s)""".*?"""', "", code)
        self.raise_lines = {
            line
            for node in self.nodes
            if isinstance(node, ast.Raise)
            for line in range(node.lineno, (node.end_lineno or 0) + 1)
        }

    @property
    def answering_lines(self) -> set[int]:
        """The lines that return or assign in a branch, which valid inputs should reach."""
        branches = [[*node.body, *node.orelse] for node in self.nodes if isinstance(node, ast.If)]
        return {each.lineno for body in branches for each in body if isinstance(each, ast.Return | ast.Assign)}

    @property
    def mismatch_lines(self) -> set[int]:
        """Those that return at once because two lengths differ."""
        guards = [node for node in self.nodes if isinstance(node, ast.If) and isinstance(node.body[0], ast.Return)]
        return {each.body[0].lineno for each in guards if re.search(r"len\(.*\) != len\(", ast.unparse(each.test))}

    def has(self, pattern: str, name: str = "") -> bool:
        """Whether the code matches. In the pattern, `§` stands for the parameter of that name."""
        return bool(re.search(pattern.replace("§", rf"(?<![\w.])(?:self\._?)?{name}\b"), self.code))

    def says(self, pattern: str) -> bool:
        """Whether the exercise's name or its docstrings match."""
        return bool(re.search(pattern, " ".join([self.name.replace("_", " "), *self.docstrings]), re.IGNORECASE))

    def says_of(self, name: str, words: str) -> bool:
        """Whether the words are said of this parameter, or of none in particular."""
        parameters = "|".join(node.arg for node in self.nodes if isinstance(node, ast.arg))
        said_of = rf"`? (is|are|must be) (\w+ )?({words})"
        if self.says(rf"\b({parameters}){said_of}") and not self.says(rf"\band `?({parameters}){said_of}"):
            return self.says(rf"\b{re.escape(name)}{said_of}")
        return self.says(rf"\b({words})\b")

    def words_for(self, name: str) -> list[str]:
        """The strings that a variable or a field is compared with, or that a table has for it to look up."""
        tables = {ast.unparse(node.targets[0]): node.value for node in self.nodes if isinstance(node, ast.Assign)}
        found: list[ast.expr | None] = []
        for node in self.nodes:
            subject, others = _looked_up(node)
            if subject and re.fullmatch(rf"(self\._?)?{re.escape(name)}|.*\['{re.escape(name)}'\]", subject):
                for other in (tables.get(ast.unparse(each), each) for each in others):
                    found += other.keys if isinstance(other, ast.Dict) else getattr(other, "elts", [other])
        words = (each.value for each in found if isinstance(each, ast.Constant))
        return list(dict.fromkeys(word for word in words if isinstance(word, str) and word))


def is_named(name: str, words: str) -> bool:
    """Whether a word of the name, or its singular, is one of these."""
    return any(re.fullmatch(rf"({words.replace(' ', '|')})s?\d?", word) for word in name.lower().split("_"))


def _looked_up(node: ast.AST) -> tuple[str, list[ast.expr]]:
    """What is being compared or looked up, and with or in what."""
    match node:
        case ast.Compare(left=left, comparators=others):
            return ast.unparse(left), others
        case ast.Subscript(value=table, slice=key) | ast.Call(func=ast.Attribute(table, "get"), args=[key, *_]):
            return ast.unparse(key), [table]
        case ast.Match(subject=subject):
            return ast.unparse(subject), [each.value for each in ast.walk(node) if isinstance(each, ast.MatchValue)]
    return "", []


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _parsed(path: Path) -> ast.Module:
    if is_notebook(path):  # parsed again, so that no two cells share a line number
        return ast.parse("\n".join(ast.unparse(statement) for _, statement in read_program(path).statements))
    try:
        return ast.parse(path.read_bytes(), str(path))
    except (SyntaxError, ValueError) as error:
        raise GradeError(f"{path} is not valid Python: {error}") from None


def _exercise(tree: ast.Module, path: Path, name: str | None) -> Definition:
    """The one that is named, or else the one that no other uses."""
    defined = {each.name: each for each in tree.body if isinstance(each, Definition)}
    if name:
        if name not in defined:
            raise GradeError(f"{path} defines no function or class `{name}`; {suggestion(name, defined)}")
        return defined[name]
    if not defined:
        raise GradeError(f"{path} defines no function or class; for a program that reads input, see docs/programs.md")
    public = {key: each for key, each in defined.items() if not re.match(r"_|[Tt]est|(main|demo)$", key)}
    helpers = {used for key, each in public.items() for used in definitions.used_names(each) - {key}}
    choices = [key for key in public if key not in helpers]
    if len(choices) != 1:
        raise GradeError(f"say which function of {path} is the exercise, with --function: {', '.join(defined)}")
    return defined[choices[0]]
