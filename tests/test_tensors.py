"""Tensors as inputs. These are skipped without PyTorch."""

import importlib.util
import subprocess
import sys

import pytest
from library_problems import Problem
from support import ROOT, statuses

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="PyTorch is not installed")
TOP = "import math\nimport torch\nimport torch.nn.functional as F\n"
GRADIENT = "x.requires_grad_()\ny = {}\n(y**2).sum().backward()\nreturn y, x.grad".format
PROBLEMS = {
    "log_softmax": Problem(
        """
        dimensions: {N: {max: 6}, C: {max: 20}}
        inputs: {x: {type: array, shape: [N, C], as: torch}}
        cases: [{name: example, args: {x: [[0, 0]]}, answer: [[-0.693147, -0.693147]]}]
        """,
        "return F.log_softmax(x, dim=1)",
        top=TOP,
        right={
            "logsumexp": "return x - x.logsumexp(1, keepdim=True)",
            "in_place": "x -= x.max(1, keepdim=True).values\nreturn x - x.exp().sum(1, keepdim=True).log()",
            "double": "return x.double().requires_grad_().softmax(1).log()",
        },
        wrong={
            "overflows": "return (x.exp() / x.exp().sum(1, keepdim=True)).log()",
            "other_axis": "return F.log_softmax(x, dim=0)",
            "epsilon": "return (x.softmax(1) + 1e-9).log()",
            "half": "return F.log_softmax(x, dim=1).half()",
            "four_decimals": "return F.log_softmax(x, dim=1).round(decimals=4)",
        },
    ),
    "loss": Problem(
        """
        dimensions: {N: {max: 200}, d: {max: 8}, C: {min: 2, max: 5}}
        inputs:
          x: {type: array, shape: [N, d], min: -10, max: 10, as: torch}
          w: {type: array, shape: [d, C], min: -3, max: 3, as: torch}
          y: {type: array, shape: [N], dtype: int, min: 0, max: C - 1, as: torch}
        outputs: [loss, gradient]
        cases: [{name: example, args: {x: [[1]], w: [[0, 0]], y: [1]}, answer: [0.693147, [[0.5, -0.5]]]}]
        """,
        "loss = F.cross_entropy(x @ w.requires_grad_(), y)\nloss.backward()\nreturn loss, w.grad",
        top=TOP,
        right={
            "by_hand": """
                z = x @ w
                return (z.logsumexp(1) - z[range(len(y)), y]).mean().item(), x.T @ (z.softmax(1) - F.one_hot(y, w.shape[1])) / len(y)
            """,
            "row_by_row": """
                w, loss = w.clone().requires_grad_(), 0
                for row, label in zip(x.flip(0), y.flip(0)):
                    z = (row[:, None] * w).sum(0)
                    loss = loss + (z.logsumexp(0) - z[label]) / len(y)
                return loss, torch.autograd.grad(loss, w)[0]
            """,
            "double": "w = w.double().requires_grad_()\nloss = F.cross_entropy(x.double() @ w, y)\nloss.backward()\nreturn loss, w.grad",
        },
        wrong={
            "summed": "loss = F.cross_entropy(x @ w.requires_grad_(), y, reduction='sum')\nloss.backward()\nreturn loss, w.grad",
            "softmax_twice": "loss = F.cross_entropy((x @ w.requires_grad_()).softmax(1), y)\nloss.backward()\nreturn loss, w.grad",
            "smoothed": "loss = F.cross_entropy(x @ w.requires_grad_(), y, label_smoothing=1e-4)\nloss.backward()\nreturn loss, w.grad",
        },
    ),
    "layer_norm": Problem(
        """
        dimensions: {N: {max: 4}, d: {min: 2, max: 30}}
        inputs: {x: {type: array, shape: [N, d], as: torch}, w: {type: array, shape: [d, d], as: torch}}
        cases: [{name: example, args: {x: [[1, 3]], w: [[1, 2], [1, 4]]}}]
        """,
        "return F.layer_norm(x, x.shape[1:]) @ w",
        top=TOP,
        right={
            "by_hand": "return torch.einsum('nd,de->ne', (x - x.mean(1, True)) / (x.var(1, unbiased=False, keepdim=True) + 1e-5).sqrt(), w)",
            "double": "return F.layer_norm(x.double(), x.shape[1:]) @ w.double()",
            "summed": "c = x - x.sum(1, True) / x.shape[1]\nreturn ((c * (c.pow(2).mean(1, True) + 1e-5).rsqrt())[:, :, None] * w).sum(1)",
        },
        wrong={
            "unbiased": "return (x - x.mean(1, True)) / (x.var(1, keepdim=True) + 1e-5).sqrt() @ w",
            "other_epsilon": "return F.layer_norm(x, x.shape[1:], eps=1e-6) @ w",
        },
    ),
    "cancelling_gradient": Problem(
        """
        dimensions: {N: {max: 5}, d: {min: 2, max: 4}}
        inputs:
          x: {type: array, shape: [N, d], min: -5, max: 5, as: torch}
          w: &row {type: array, shape: [d], min: -2, max: 2, as: torch}
          b: *row
        generated: {count: 60}
        cases: [{name: example, args: {x: [[3, 2.8], [2.5, 0.2], [0.8, 0.9]], w: [0.8, 1.3], b: [0.2, 0.1]}}]
        """,
        GRADIENT("(x - x.mean(1, True)) / (x.var(1, False, True) + 1e-5).sqrt() * w + b"),
        top=TOP,
        right={"built_in": GRADIENT("F.layer_norm(x, x.shape[1:], w, b)")},
        wrong={
            "other_epsilon": GRADIENT("F.layer_norm(x, x.shape[1:], w, b, eps=1e-6)"),
            "detached": GRADIENT("(x - x.mean(1, True).detach()) / (x.var(1, False, True) + 1e-5).sqrt() * w + b"),
        },
    ),
    "large_scores": Problem(
        """
        dimensions: {T: {max: 5}, d: {max: 6}}
        inputs: {q: &rows {type: array, shape: [T, d], as: torch}, k: *rows, v: *rows}
        generated: {count: 60}
        cases:
          - {name: tied, args: {q: [[85, 83], [97, 90]], k: [[93, 86], [93, 86]], v: [[1, 1], [1, 1]]}}
          - {name: lopsided, args: {q: [[90], [91]], k: [[95], [95.1]], v: [[1], [1]]}}
        """,
        "return F.scaled_dot_product_attention(q[None, None], k[None, None], v[None, None], scale=1)[0, 0]",
        top=TOP,
        right={"logsumexp": "s = q @ k.T\nreturn (s - s.logsumexp(1, True)).exp() @ v"},
        wrong={
            "overflows": "w = (q @ k.T).exp()\nreturn w @ v / w.sum(1, True)",
            "a_little_off": "return (q @ k.T).softmax(1) @ v * 1.0002",
        },
    ),
    "threshold": Problem(
        """
        dimensions: {N: {max: 20}}
        inputs: {p: {type: array, shape: [N], min: 0, max: 1, as: torch}, t: {type: float, min: 0, max: 1}}
        cases: [{name: example, args: {p: [0.5, 0.75], t: 0.5}, answer: 1}]
        """,
        "return (p > t).sum()",
        top=TOP,
        right={"loop": "return sum(each > t for each in p.tolist())"},
        wrong={"at_the_edge": "return (p >= t).sum()", "rare": "return ((p > t) & (p != 0.8125)).sum()"},
    ),
    "mask": Problem(
        """
        dimensions: {N: {max: 8}}
        inputs: {x: {type: array, shape: [N], as: torch}, mask: {type: array, shape: [N], as: torch, dtype: bool}}
        generated: {count: 40}
        cases: [{name: example, args: {x: [1, 2], mask: [true, false]}, answer: 2}]
        """,
        "return x[~mask].sum()",
        top=TOP,
        right={"filled": "return x.masked_fill(mask, 0).sum()"},
        wrong={"all_masked": "return x.sum() if mask.all() else x[~mask].sum()"},
    ),
    "double": Problem(
        """
        inputs: {x: {type: array, shape: [3], dtype: float64, as: torch}}
        generated: {count: 40}
        cases: [{name: example, args: {x: [1, 2, 3]}}]
        """,
        "return x @ x",
        top=TOP,
        right={"summed": "assert x.dtype == torch.float64\nreturn (x**2).sum()"},
        wrong={"single": "return x.float() @ x.float()"},
    ),
}


@pytest.mark.parametrize("name", PROBLEMS)
def test_right_programs_pass_and_wrong_ones_fail(here, name):
    PROBLEMS[name].grade(here)


def test_the_example_of_a_module_with_given_weights(here):
    spec = ROOT / "examples/pytorch/residual.yaml"
    run = here.run("check", spec)
    assert (run.status, run.out.count("?")) == (0, 0), run.text
    forwards = {
        "by_hand": "(x @ self.linear.weight.T + self.linear.bias).mul(2).sigmoid() * 2 - 1 + x",
        "transposed": "x + (x @ self.linear.weight + self.linear.bias).tanh()",
        "no_skip": "self.linear(x).tanh()",
    }
    top = "import torch\nclass Residual(torch.nn.Module):\n    def __init__(self, d):\n        super().__init__()\n        self.linear = torch.nn.Linear(d, d)\n"
    sources = {name: f"{top}    def forward(self, x):\n        return {each}\n" for name, each in forwards.items()}
    results = here.submit_all(sources, spec=spec)
    assert statuses(results) == {"by_hand": "passed", "transposed": "failed", "no_skip": "failed"}
    example = results["no_skip"]["counterexample"]
    *lines, call = example["call"].split("\n")
    pasted = sources["no_skip"] + "\n".join(lines) + f"\nprint([each.tolist() for each in {call}])"
    assert lines[0] == "import torch"
    assert subprocess.check_output([sys.executable, "-c", pasted], text=True).strip() == str(example["got"])
