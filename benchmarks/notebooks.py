"""Notebooks, large libraries and endless loops, each beside plain files. Each row is (work, figure)."""

import json

from lab import ALICE, ROOT, corpus, spec
from peers import mixed_class

IDLE = "import pandas as pd\nimport matplotlib.pyplot as plt\nfrom sklearn.linear_model import LinearRegression\n"
TRAINING = """
import numpy as np
rng = np.random.default_rng(0)
features, targets = rng.normal(size=(500, 8)), rng.normal(size=500)
weights, history = np.zeros(8), []
for epoch in range(2_000_000):
    errors = features @ weights - targets
    weights -= 0.001 * features.T @ errors / len(targets)
    history.append((errors**2).mean())
print("final loss", history[-1])
"""
OTHER_EXERCISE = '''def exercise_{0}(X, y, rate=0.1, steps=100):
    """Fits a line by gradient descent."""
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w -= rate * X.T @ (X @ w - y) / len(y)
    return w
'''
COURSE_CELLS = [
    "## Exercise {0}\nFit the model, and plot $\\hat y = Xw$.",
    OTHER_EXERCISE,
    "%%time\nw_{0} = exercise_{0}(X, y, steps=100_000)\nassert w_{0}.shape == (2,)",
    "plt.figure(figsize=(6, 4))\nplt.plot(X @ w_{0}, label='fit')\nplt.legend(); plt.show()",
    "model = LinearRegression().fit(X, y)\ndisplay(frame.describe())\nprint(f'{{model.score(X, y):.3f}}')",
]
USES = {
    "pandas": "import pandas as pd\ndef f(X):\n    return pd.Series(X[:, 0]).sum()\n",
    "torch": "import torch\ndef f(X):\n    return torch.as_tensor(X[:, 0]).sum()\n",
}
FIRST_COLUMN = """reference: first.py
function: f
dimensions: {N: {max: 50}}
inputs: {X: {type: array, shape: [N, 2], dtype: float}}
cases: [{name: example, args: {X: [[1, 2]]}}]
"""


def as_notebook(*cells):
    """With a stored plot under each cell that draws one."""
    plot = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "iVBORw0K" * 5000}}
    made = [
        {"cell_type": "markdown", "source": cell}
        if cell.startswith("## ")
        else {"cell_type": "code", "source": cell, "outputs": [plot] if "plt.show" in cell else []}
        for cell in cells
    ]
    return json.dumps({"nbformat": 4, "cells": made})


def course_notebook(solution):
    """Fifty cells, with the solution among nine other exercises."""
    start = [
        "!pip install -q seaborn\n%matplotlib inline\n%load_ext autoreload",
        "import numpy as np\n" + IDLE + "np.random.seed(0)\nplt.rcParams['figure.dpi'] = 90",
        "frame = pd.read_csv('houses.csv')\nX, y = frame[['area', 'rooms']].values, frame.price.values\nframe.head()",
    ]
    others = [cell.format(number) for number in range(9) for cell in COURSE_CELLS]
    return as_notebook(*start, *others[:20], solution, TRAINING, *others[20:])


def _class_seconds(lab, problem, make, sources, suffix=".py"):
    folder = f"class{next(lab.serial)}"
    for number, source in enumerate(sources):
        lab.write(f"{folder}/s{number:03}{suffix}", make(f"{source}\n# {folder} {number}\n"))
    return lab.seconds([lab.program("science", "grade"), problem, folder], (0, 1))


def notebooks(lab):
    grade, sources = lab.program("science", "grade"), [path.read_text() for path in mixed_class(200)]
    course = lab.write("course.ipynb", course_notebook(ALICE.read_text()))
    times = lab.race([grade, spec("129"), course], [grade, spec("129"), ALICE])
    yield "a course notebook of 50 cells; the plain file", "{:.3f} s; {:.3f} s".format(*times)
    classes = {
        "plain": (str, ".py"),
        "with idle imports of pandas, Matplotlib and scikit-learn": (lambda source: IDLE + source, ".py"),
        "as notebooks with a training cell": (lambda source: as_notebook(source, TRAINING), ".ipynb"),
        "as course notebooks of 50 cells": (course_notebook, ".ipynb"),
    }
    rounds = [
        [_class_seconds(lab, spec("129"), make, sources, suffix) for make, suffix in classes.values()] for _ in range(3)
    ]
    times = [sorted(column)[1] for column in zip(*rounds)]
    for name, seconds in zip(classes, times):
        yield f"a class of 200, a fifth wrong, {name}", f"{seconds:.2f} s ({seconds / times[0]:.2f} times plain)"


def libraries(lab):
    python, problem = lab.program("science", "python"), lab.write("first.yaml", FIRST_COLUMN)
    lab.run([python, "-m", "grader", problem, lab.write("first.py", "def f(X):\n    return X[:, 0].sum()\n")])
    for name, source in USES.items():
        (importing,) = lab.race([python, "-c", f"import os, {name}; os._exit(0)"], rounds=3)
        few, many = (_class_seconds(lab, problem, str, [source] * count) for count in (20, 200))
        each = (many - few) / 180
        figure = f"{many:.1f} s: {many - 200 * each:.1f} s to start and {1000 * each:.0f} ms a student"
        yield f"200 students who use {name}, whose import takes {importing:.2f} s", figure
    for example in sorted((ROOT / "examples").rglob("*.yaml")):
        if "requires" in example.read_text():
            command = [python, "-m", "grader", example, example.with_suffix(".py")]
            yield (
                f"`examples/{example.name}`: first run, cached",
                f"{lab.seconds(command):.1f} s, {lab.race(command, rounds=3)[0]:.2f} s",
            )


def endless_loops(lab):
    right = corpus("129", "right")[0].read_text()
    name = spec("129").read_text().partition("function:")[2].split()[0]
    loops = {
        "every input": f"def {name}(*arguments):\n    while True: pass\n",
        "a tenth of the inputs": f"{right}\nright = {name}\ndef {name}(first, *rest):\n"
        "    while len(first) % 10 == 3: pass\n    return right(first, *rest)\n",
    }
    for where, source in loops.items():
        (seconds,) = lab.race(lab.grade(spec("129"), lab.write("loop.py", source)), rounds=3, statuses=(1,))
        yield f"an endless loop on {where}, with a limit of 2 s", f"{seconds:.2f} s"
