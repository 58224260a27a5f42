"""Which code and text of a notebook go out, decided without a sandbox. `leak` marks what must stay behind."""

import json

import pytest
from handout_course import code, ipynb, text

from grader.kits.handout.handout import make_handout
from grader.kits.secrets import Answers, Value
from grader.records.suite import Instructions, Limits, Suite
from grader.spec.reader import read_specs

QUESTION = "Why is it so?"


def handed_out(tmp_path, cells, value="falls"):
    """The handout's cells and its remarks, for the hidden variable `x` and a written question."""
    (tmp_path / "hw.ipynb").write_text(ipynb([code(each) if isinstance(each, str) else each for each in cells]))
    parts = f"[{{id: x, variable: x}}, {{id: why, written: '{QUESTION}'}}]"
    (tmp_path / "hw.yaml").write_text(f"reference: hw.ipynb\npoints: 1\nparts: {parts}")
    problems = [spec.problem for spec in read_specs(tmp_path / "hw.yaml")]
    instructions = Instructions(["x"], [], "x = ...\n", None, [], Limits(1, 1, 1), 1, subject="variable")
    suite = Suite("hw.x", "x", "", instructions, [], 4, 0, [], [], [], 0, False, {}, [], False, True)
    made = make_handout(tmp_path / "hw.ipynb", problems, [suite], Answers([], [Value("x", value)]), "SET UP")
    sources = ["".join(cell["source"]) for cell in json.loads(made.data)["cells"]]
    return [each for each in sources if each not in ("SET UP", "%check hw.x")], "\n".join(made.remarks)


@pytest.mark.parametrize("marker", ["", " # SOLUTION"])
@pytest.mark.parametrize(
    "test",
    [
        "print('Correct!' if x.lower().startswith('fall') else 'Try again')",
        "print(x.endswith('lls'))",
        "# it should fall\nif x[0] == 'f':\n    print('yes')",
        "match x[:4]:\n    case 'fall':\n        print('yes')",
        "print(abs(x - 3.2))",
        "print({'fall': 'yes'}[x[:4]])",
        "replies = {'falls': 'yes'}\nprint(replies[x])",
        "wanted = 'falls'\nassert x == wanted",
        "def marked(given):\n    return given[0] == 'f'\n\nprint(marked(x))",
        "short = x[:4]\nprint(short in ['fall'])",
    ],
)
def test_code_that_tests_a_hidden_variable_stays_behind(tmp_path, test, marker):
    harmless = "print(x)\nassert isinstance(x, str)"
    cells, remarks = handed_out(tmp_path, [f"x = 'falls'{marker}", text("Try it."), test, harmless])
    assert cells == ["x = ...", "Try it.", harmless] and "may tell a variable's value" in remarks


LOOP = "x = 0.5\nfor each in data:\n    step = {}\n    x += step"


@pytest.mark.parametrize(
    ("written", "given"),
    [
        (LOOP.format("each * each / 7 # SOLUTION"), LOOP.format("...")),
        ("x = 0\n# BEGIN SOLUTION\nfor leak in data:\n    x = x + leak\n# END SOLUTION", "x = 0\n# Write your code here."),
        ("x = 0\n# BEGIN SOLUTION\nx = sum(data)\n# END SOLUTION", "x = 0\n# Write your code here."),
        ("# BEGIN SOLUTION\nx = 0\nx += sum(data)\n# END SOLUTION", "x = ..."),
        ("scale = max(data) # SOLUTION\nx = data[0] / scale", "scale = ...\nx = data[0] / scale"),
        ("x = sum(\n    data * 2\n) # SOLUTION", "x = ..."),
    ],
)  # fmt: skip
def test_the_code_around_a_marked_solution_goes_out(tmp_path, written, given):
    cells, _ = handed_out(tmp_path, ["data = [3, 1, 4]", "x = 'leak_draft'", written])
    assert cells == ["data = [3, 1, 4]", given]


def test_a_seed_is_no_mark_of_a_solution(tmp_path):
    assert handed_out(tmp_path, ["seed = 1 # SEED\nx = seed + len('leak')"])[0] == ["x = ..."]


@pytest.mark.parametrize(
    ("words", "goes_out"),
    [
        ("Start from `init` below.", True),
        ("Take the sum of `init`.", True),
        ("Compute `init` first.", False),
        ("Let `init` be the first two.", False),
    ],
)
def test_a_value_that_the_text_gives_goes_out_with_what_it_is_made_from(tmp_path, words, goes_out):
    start = "init = list(range(9))[: K + 1]"
    cells, _ = handed_out(tmp_path, ["K = 3", text(f"{words} Set `x`."), start, "x = sum(init)"])
    assert [each for each in cells if "`" not in each] == (["K = 3", start, "x = ..."] if goes_out else ["x = ..."])


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (["_Type your answer here, replacing this text._", "**SOLUTION**: leak"], ["Now hand it in."]),
        (["**Answer:** leak", "Because leak."], ["Now hand it in."]),
        (["**Solution:**", "leak"], []),
        (["leak"], []),
    ],
)
def test_a_labelled_cell_is_the_whole_answer(tmp_path, answer, kept):
    cells, _ = handed_out(tmp_path, ["x = 1", *map(text, [QUESTION, *answer, "Now hand it in."])])
    assert "\n\n".join(cells[1:]) == "\n\n".join([QUESTION, "*Write your answer here.*", *kept])
