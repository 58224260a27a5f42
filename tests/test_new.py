"""grade new: the drafts themselves, made in this process, and then a few through the command."""

import json
import sys
from pathlib import Path

import pytest
import yaml

from grader.authoring.drafting.draft import MARK, flow
from grader.authoring.drafting.drafter import drafted
from grader.authoring.drafting.solution import Solution
from grader.spec.nodes import parse

NP = "import numpy as np\n"
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture
def draft(tmp_path, monkeypatch):
    def text(source):
        monkeypatch.setitem(sys.modules, "reference", None)  # so that the drafter's module is removed afterwards
        (tmp_path / "f.py").write_text(source)
        return drafted(Solution(tmp_path / "f.py", None), "f.py", Path(tmp_path)).text()

    return text


def at(spec, path):
    for key in path.split("."):
        spec = spec.get(key) if spec else None
    return spec


DRAFTS = {
    "computed example": (NP + "def f(x, w):\n    return x @ w\nf(np.ones((3, 2)), np.zeros(2))", {"inputs.x.shape": ["N", "M"], "inputs.w.shape": ["M"]}),
    "sizes equal by chance": (NP + "def f(a, b):\n    return a @ b\nf(np.array([[1., 2], [3, 4]]), np.array([[5., 6], [7, 8]]))", {"inputs.a.shape": ["N", "M"], "inputs.b.shape": ["M", "K"]}),
    "fixed size": ("def f(m):\n    return m[0][0] * m[1][1] - m[0][1] * m[1][0]\nf([[1, 2], [3, 4]])", {"inputs.m.shape": [2, 2]}),
    "square": ("def f(m):\n    return sum(m[i][i] for i in range(len(m)))\nf([[1, 2], [3, 4]])", {"inputs.m.shape": ["N", "N"], "inputs.m.dtype": "int"}),
    "zipped": ("def f(a, b):\n    return sum(x * y for x, y in zip(a, b)) + sum(a) + sum(b)\nf([1, 2], [4, 5])", {"inputs.a.length": "N", "inputs.b.length": "N"}),
    "kernel": (NP + "def f(image, kernel):\n    h, w = kernel.shape\n    return (image[:h, :w] * kernel).sum()\nf(np.arange(9).reshape(3, 3), np.array([[1, 2], [0, 1]]))", {"dimensions.N.min": 3, "dimensions.K.max": 3}),
    "rounding": ("def f(z):\n    return round(z / 7, 4)\nf(0.5)", {"decimals": 4}),
    "rounding on the way": ("def f(z):\n    return round(z, 2) / 7\nf(0.5)", {"decimals": None}),
    "annotation over example": ("def f(z: float):\n    return max(z, 0)\nf(2)", {"inputs.z.type": "float", "inputs.z.min": -100}),
    "binary labels": (NP + "def f(a, b):\n    return np.logical_and(a, b).sum()\nf(np.array([1, 0, 1]), np.array([1, 1, 0]))", {"inputs.b.dtype": "int", "inputs.b.min": 0, "inputs.b.max": 1}),
    "classes and probabilities": (NP + "def f(p, y):\n    return -np.log(p[np.arange(len(y)), y]).mean()\nf(np.array([[.7, .2, .1], [.1, .8, .1]]), np.array([0, 1]))", {"inputs.p.structure": "probabilities", "inputs.y.max": "M - 1"}),
    "none by default": ("def f(x, width=None):\n    return x * (width or 1)\nf(3)", {"inputs.width.options": [None], "inputs.width.optional": True}),
    "empty example": ("def f(xs: list[int]):\n    return [2 * x for x in xs]\nf([])", {"inputs.xs.length.min": 0, "inputs.xs.of.type": "int"}),
    "fails when empty": ("def f(xs):\n    return max(xs)\nf([1, 2])", {"inputs.xs.length.min": 1, "raises": None}),
    "index": ("def f(xs, i):\n    return xs[i]\nf([4, 5, 6], 1)", {"inputs.i.max": "len(xs) - 1"}),
    "never ends at 0": ("def f(n):\n    c = 0\n    while n != 1:\n        n, c = n // 2, c + 1\n    return c", {"inputs.n.min": 1}),
    "a branch for negatives": ("def f(amount):\n    if 0 > amount:\n        return -1\n    return amount * 2\nf(5)", {"inputs.amount.min": -10}),
    "doctest and alphabet": ('V = {"I": 1, "V": 5}\ndef f(s):\n    """\n    >>> f("VI")\n    6\n    """\n    return sum(V[c] for c in s)', {"inputs.s.alphabet": "IV"}),
    "options": ("def f(x, mode='up'):\n    return x + 1 if mode == 'up' else x - 1 if mode == 'down' else x\nf(1)", {"inputs.mode.options": ["up", "down"]}),
    "no example": (NP + "def f(A, b):\n    return np.linalg.solve(A, b)", {"inputs.A.structure": "invertible", "inputs.b.shape": ["N"]}),
    "main guard": ("def f(r):\n    return r['a'] * 2\nif __name__ == '__main__':\n    f({'a': 1.5, 'b': 'x'})", {"inputs.r.fields.b.type": "str"}),
    "one list indexes another": ("def f(a, b):\n    return a[b.index(max(b))]\nf([4, 5, 6], [3, 2, 1])", {"inputs.a.length": "N", "inputs.b.length": "N"}),
    "a count above the labels": (NP + "def f(a, b, n):\n    return np.eye(n)[a] + np.eye(n)[b]\nf(np.array([0, 2]), np.array([1, 1]), 3)", {"inputs.n.min": "max([0, *a, *b]) + 1"}),
    "sorted, said of one": ('def f(xs, ys):\n    "xs is strictly increasing."\n    return [x * y for x, y in zip(xs, ys)]\nf([2, 3], [4, 5])', {"inputs.xs.sorted": True, "inputs.xs.distinct": True, "inputs.ys.sorted": None}),
    "none when empty": ("def f(xs):\n    last = None\n    for last in xs:\n        pass\n    return last\nf([2, 3])", {"inputs.xs.length.min": 1}),
    "an accident is no answer": ("def f(a, b):\n    return 1 // (a % 7 - b % 7)\nf(1, 2)\nf(20, 3)\nf(3, 20)", {"raises": None}),
    "class": (
        "class Till:\n    def __init__(self, cash):\n        self.cash, self.log = cash, []\n    def pay(self, amount):\n        if amount > self.cash:\n            raise ValueError\n        self.cash -= amount\nt = Till(50)\nt.pay(5)\nt.cash",
        {"class": "Till", "methods.pay.amount.min": 0, "methods.cash": {}, "methods.log": None, "raises": ["ValueError"]},
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", DRAFTS)
def test_a_draft_declares_what_the_solution_shows(draft, name):
    source, wanted = DRAFTS[name]
    spec = yaml.safe_load(draft(source))
    assert {path: at(spec, path) for path in wanted} == wanted


def test_a_raise_becomes_cases_outside_the_inputs(draft):
    spec = yaml.safe_load(draft("def f(age):\n    if age < 0:\n        raise ValueError\n    return age * 2\nf(3)"))
    assert spec["inputs"]["age"]["min"] == 0
    assert [(case["args"], case.get("raises")) for case in spec["cases"]] == [({"age": 3}, None), ({"age": -1}, "ValueError")]  # fmt: skip


def test_only_what_is_unsettled_is_marked(draft):
    assert MARK not in draft("def f(x):\n    return x + 1\nf(1)")
    assert f"{MARK} the file has no example" in draft("def f(x):\n    return x + 1")
    text = draft("def f(t):\n    h, m = t.split(':')\n    return int(h) * 60 + int(m)\nf('12:45')")
    assert f"{MARK} the solution needs text of a certain form" in text


def test_text_is_read_back_as_it_was():
    texts = ["1e3", "09", "no", "a\nb", "null", "a, b", "# c", ""]
    assert parse(flow(texts).encode()).untyped() == texts


def test_a_notebook_gives_a_draft_that_tells_right_from_wrong(here):
    cells = ["%matplotlib inline", "def half(z):\n    return round(z / 3, 2)", "while True: pass", "half(2)"]
    code = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
    here.write("half.ipynb", json.dumps({"cells": code, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}))
    assert here.run("new", "p/half.yaml", "--from", "half.ipynb").status == 0
    here.write("right.py", "def half(z):\n    return z / 3")
    here.write("wrong.py", "def half(z):\n    return int(z) / 3")
    assert [here.run("p/half.yaml", name).status for name in ("right.py", "wrong.py")] == [0, 1]


def test_lists_that_mix_numbers_and_lists_make_a_suite(here):
    here.write("f.py", "def f(xs):\n    return sum(f(x) if isinstance(x, list) else x for x in xs)\nf([1, [2, 3], []])")
    assert here.run("new", "f.py").status == 0


def test_lengths_that_the_solution_compares_sometimes_differ(here):
    body = "    return [sum(x * y for x, y in zip(row, b)) for row in a]\nf([[1, 2], [3, 4]], [1, 2])"
    here.write("f.py", f"def f(a, b):\n    if len(a[0]) != len(b):\n        return -1\n{body}")
    here.write("unchecked.py", f"def f(a, b):\n{body}")
    assert (here.run("new", "f.py").status, here.run("f.yaml", "unchecked.py").status) == (0, 1)


def test_a_draft_that_makes_no_suite_says_so(here):
    here.write("f.py", "def f(x):\n    return object()\nf(1)")
    run = here.run("new", "f.py")
    assert run.status == 2 and "needs your edit" in run.text
    assert (here.path / "f.yaml").read_text().startswith(MARK)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import os\ndef f(x):\n    os._exit(0)\nf(1)", "ended Python"),
        ("import absent\ndef f(x):\n    return absent.g(x)", "`import absent` raised ModuleNotFoundError"),
        ("def f(g):\n    return g(1)\nf(abs)", "write a `driver`"),
    ],
    ids=["exit", "import", "callable"],
)
def test_a_solution_that_cannot_be_tried_writes_nothing(here, source, words):
    here.write("f.py", source)
    run = here.run("new", "f.py")
    assert run.status == 2 and words in run.text and not (here.path / "f.yaml").exists()
