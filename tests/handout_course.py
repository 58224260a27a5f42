"""A homework as an instructor might leave it. Each `leak_` word marks something that students must not get."""

import json

SPEC = """\
id: hw
title: Rides
reference: hw.ipynb
files: [rides.csv]
generated: {count: 20}
limits: {seconds: 0.5}
parts:
  - id: squash
    function: squash
    forbid: [math.tanh]
    inputs: {z: {type: float, min: -9, max: 9}}
    precondition: leak_precondition
    mistakes: [{function: leak_mistake, hint: Mind the sign.}]
    cases:
      - {name: one, args: {z: 1}}
      - {name: odd, hidden: true, args: {z: 3.141592653}}
      - {name: small, hidden: true, args: {z: -2}}
  - id: fare
    function: fare
    statement: Round nothing.
    inputs: {km: {type: float, min: 0, max: 9}, base: {type: float, min: 0, max: 9, optional: true}}
    cases: [{name: one, args: {km: 1}}]
  - id: spread
    variable: spread
  - id: why
    written: Why do long rides cost less for each km?
    points: 2
"""
SPREAD = "3.0912"


def text(source, **more):
    return {"cell_type": "markdown", "metadata": {}, "source": source} | more


def code(source, **metadata):
    output = {"output_type": "stream", "name": "stdout", "text": "leak_output"}
    return {"cell_type": "code", "metadata": metadata, "execution_count": 77, "outputs": [output], "source": source}


def raw(source):
    return {"cell_type": "raw", "metadata": {}, "source": source}


def ipynb(cells):
    metadata = {"widgets": {"state": "leak_widget"}, "colab": {"provenance": "leak_drive"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells})


CELLS = [
    text("# Rides\n\n<!-- leak_remark -->Call `cents(x)` to get a price. The rides are in `rides`."),
    code(
        "%load_ext autoreload\nimport math\nimport numpy as np\nimport otter\nfrom leak_module import nothing\n\n"
        "# The day's rides\nrides = np.loadtxt('rides.csv')\nBASE = 2.5\nleak_constant = 1.0",
        scrolled="leak_metadata",
    ),
    code(
        "def cents(x):\n    # to the nearest\n    return round(x * 100)\n\ndef leak_helper(z):\n    return math.exp(-z)"
    ),
    code("assert leak_helper(0) == 1"),
    text("## 1. Squashing\n\nWrite `squash`.", attachments={"leak_picture.png": {"image/png": "AAAA"}}),
    code("def squash(z):\n    return 'leak_draft'"),
    code("def squash_old(z, leak_old=0):\n    return 1 - 1 / (1 + math.exp(z))\n\nprint(squash_old(1))"),
    code("def attempt(leak_attempt):\n    return 0.5 + math.tanh(leak_attempt / 2) / 2\n\nprint(attempt(1))"),
    code(
        "%%time\n# leak_plan: divide\ndef squash(z):\n"
        '    """A number between 0 and 1."""\n    return leak_constant / (1 + leak_helper(z))\n    # leak_tail\n\n'
        "print('at one:', squash(1))"
    ),
    code(
        "# def squash(z):\n#     leak_commented\nprint('at four:', squash(4))\n"
        '"""\nleak_string = 1 / (1 + e ** -z)\n"""\n'
        "assert squash(0) == 0.5\nassert squash(-2) < 0.2, 'leak_small'\nleak_z = 3.141592653\nprint(squash(leak_z))"
    ),
    code("def leak_mistake(z):\n    return squash(-z)\n\ndef leak_precondition(z):\n    return z != 8"),
    text("**Solution:** leak_text\n\n## 2. Fares\n\nFirst write a helper `per_km`, and then `fare`."),
    code("def per_km(km, leak_asked=0):\n    return 1 + squash(km)"),
    code(
        'def fare(km, base=BASE):\n    """leak_docstring: cents(base + km * per_km(km) / 3)."""\n'
        "    return cents(base + km * per_km(km) / 3)"
    ),
    code("leak_copy = lambda: 0\nd = 2\nprint(cents(BASE + d * squash(d) / 3), 'leak_formula')"),
    code("print('leak_tagged')", tags=["private"]),
    code("print('fare:', fare(2))\nprint('leak_line')  # grade: private\n# grade: private\nprint('leak_rest')"),
    code("def unused_but_given(x):  # grade: given\n    return x"),
    code("%%writefile leak_written.py\nleak_file = 1"),
    code("def leak_broken(:"),
    text("## 3. Spread\n\nCompute `centred`, and from that `spread`.\n\n```python\nspread = leak_fenced\n```"),
    code("centred = rides - rides.mean() + 0 * len('leak_step')\nprint(centred)"),
    code("leak_try = rides.std()\nprint(rides.shape)"),
    code("leak_squares = centred**2\nspread = math.sqrt(leak_squares.mean())\nprint('spread:', spread)  # leak_value"),
    code("assert 3 < spread < 4, 'leak_bounds'\ntwice = spread\nassert twice > 3, 'leak_derived'"),
    code(f"print('leak_literal', {SPREAD})"),
    text("## 4. In words\n\nWhy do long rides cost less for each km? (2 points)\n\nleak_answer"),
    text("More of leak_answer.\n\n## The end\n\nHand in this notebook."),
    raw("leak_raw"),
    code("def another(leak_late):\n    return (1 + math.tanh(leak_late / 2)) / 2\n\nprint(another(1), squash(1))"),
]

SQUASH = "def squash(z):\n    return 1 / (1 + math.exp(-z))"
FARE = "def fare(km, base=BASE):\n    return cents(base + km * (1 + squash(km)) / 3)"


def write_course(here, cells=CELLS, spec=SPEC):
    here.write("course/hw.ipynb", ipynb(cells))
    here.write("course/rides.csv", "1\n2\n8\n")
    here.write("course/leak_module.py", "nothing = 0")
    return here.write("course/hw.yaml", spec)
