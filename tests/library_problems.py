"""A problem on pandas or PyTorch, with right and wrong programs for it, each written as the body of `f`."""

import textwrap
from dataclasses import dataclass

import yaml
from support import statuses


@dataclass
class Problem:
    spec: str
    reference: str
    right: dict
    wrong: dict
    top: str = "import numpy as np\nimport pandas as pd\n"
    # More of the reference's module, such as its precondition.
    hooks: str = ""

    def program(self, body):
        parameters = ", ".join(yaml.safe_load(textwrap.dedent(self.spec))["inputs"])
        return f"{self.top}def f({parameters}):\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n"

    def write(self, here):
        spec = "reference: f.py\nfunction: f\n" + textwrap.dedent(self.spec)
        return here.problem(spec, self.program(self.reference) + textwrap.dedent(self.hooks), "f")

    def grade(self, here, *arguments):
        """Asserts that each program gets its verdict, and gives the results."""
        sources = {name: self.program(body) for name, body in (self.right | self.wrong).items()}
        results = here.submit_all(sources, *arguments, spec=self.write(here))
        wanted = dict.fromkeys(self.right, "passed") | dict.fromkeys(self.wrong, "failed")
        odd = {name: results[name]["counterexample"] for name in results if results[name]["status"] != wanted[name]}
        assert statuses(results) == wanted, odd or here.run("check", "course").text
        return results
