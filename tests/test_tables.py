"""Tables as inputs and answers, and the `order` of an answer."""

import subprocess
import sys
from dataclasses import replace
from itertools import permutations
from random import Random

import pandas as pd
import pytest
from library_problems import Problem
from msgspec import MsgspecError, msgpack
from table_problems import ARGS, PROBLEMS, rides

from grader.values import plain, unpack, wire
from grader.values.compare import accepts
from grader.values.literals import literal
from grader.values.matching import matches


@pytest.mark.parametrize("name", PROBLEMS)
def test_right_programs_pass_and_wrong_ones_fail(here, name):
    PROBLEMS[name].grade(here)


def reason(result):
    return result["counterexample"]["reason"]


def marked(result, role):
    (table,) = (each for each in result["counterexample"]["tables"] if each["role"] == role)
    return [text for row in (table["heading"], *table["rows"]) for text, differs in row if differs]


def test_a_report_says_what_is_wrong_with_a_table(here):
    wrong = {
        "as_index": (
            "rides.groupby('city', as_index=False).km.sum()",
            "a Series labelled by `city` is expected; `city` should be the index",
        ),
        "bare": ("rides.groupby('city').km.sum().tolist()", "the values are right, but not their row labels"),
        "backwards": ("rides.groupby('city').km.sum()[::-1]", "right but for its order"),
        "short": (
            "rides.groupby('city').km.sum().drop('Oslo', errors='ignore')",
            "a Series of 0 rows, where a Series of 1 row is",
        ),
        "one_cell": ("rides.groupby('city').km.sum() + (rides.groupby('city').size() > 6)", "wrong answer"),
        "number": ("rides.km.sum()", "returns a number, where a Series labelled by `city` is expected"),
        "markup": ("pd.Series([1], ['<b>\\x1b[2J']).to_frame('[red]\\n::error::<i>')", "a DataFrame with the columns"),
    }
    bodies = {name: f"return {each}" for name, (each, _) in wrong.items()}
    spec = rides("exact") + "generated: {count: 60}\nmistakes: [{function: spare, hint: Every row counts.}]"
    hooks = "def spare(rides):\n    return rides.groupby('city').km.sum() + (rides.groupby('city').size() > 6)"
    problem = Problem(spec, "return rides.groupby('city').km.sum()", {}, bodies, hooks=hooks)
    results = problem.grade(here, "--html", "pages", "--junit", "junit.xml")
    assert {
        name: reason(results[name]) for name, (_, words) in wrong.items() if words not in reason(results[name])
    } == {}
    example = results["one_cell"]["counterexample"]
    assert len(example["arguments"]["rides"]["km"]) == 7 and "Every row counts." in results["one_cell"]["hints"]
    (right,), (mine,) = marked(results["one_cell"], "expected"), marked(results["one_cell"], "got")
    assert float(mine) == pytest.approx(float(right) + 1)
    page = (here.path / "pages/students/markup.html").read_text()
    assert "&lt;i&gt;*</mark>" in page and "<i>" not in page and "<b>\\x1b" not in page
    assert "result, expected (* differs)" in (here.path / "junit.xml").read_text()
    shown = here.run("course", "class/markup.py").out
    assert "[red]\\n::error::<i>*" in shown and "\x1b" not in shown


def test_the_pasted_code_makes_the_same_input(here):
    seen = "[rides.index.tolist(), list(map(str, rides.dtypes)), str(rides.to_dict('list')), s.index.tolist()]"
    spec = """
        dimensions: {N: {max: 9}}
        inputs:
          rides: {type: table, rows: N, columns: {a: {type: str, missing: true}, b: {type: int, missing: true}}}
          s: {type: array, shape: [N], as: series}
        generated: {count: 100}
        cases: [{name: example, args: {rides: {a: [x], b: [1]}, s: [1]}}]
    """
    wrong = {"odd": f"return {seen} if rides.a.isna().all() and rides.index[0] else 0"}
    example = Problem(spec, "return 0", {}, wrong).grade(here)["odd"]["counterexample"]
    *lines, call = example["call"].split("\n")
    code = f"def f(rides, s):\n    return {seen}\n" + "\n".join(lines) + f"\nprint({call})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(example["got"])
    assert example["row_labels"] == {"rides": example["got"][0], "s": example["got"][0]}


def test_hooks_and_bounds_get_dataframes(here):
    spec = """
        inputs:
          t: {type: table, columns: {x: {type: int, min: 0, max: 9}}}
          top: {type: int, min: 0, max: t.x.max()}
          label: {type: custom, strategy: labels}
        precondition: has_a_positive
        checker: is_a_largest
        order: any
        generated: {count: 30}
        cases: [{name: example, args: {t: {x: [1, 1]}, top: 1, label: 0}}]
    """
    hooks = """
        from hypothesis import strategies as st
        def labels(t): return st.sampled_from(t.index.tolist())
        def has_a_positive(t, top, label): return t.x.gt(0).any()
        def is_a_largest(got, expected, t, top, label): return t.x[got["row"]] == t.x.max() and got["x"] == expected["x"]
    """
    answer = "return pd.Series({{'row': {}, 'x': t.x[label]}})".format
    right, wrong = {"last": answer("t.x[::-1].idxmax()")}, {"least": answer("t.x.idxmin()")}
    Problem(spec, answer("t.x.idxmax()"), right, wrong, hooks=hooks).grade(here)


LIST = "inputs: {xs: {type: list, of: {type: int, min: 0, max: 6}}}\ngenerated: {count: 40}\n"
LIST += "cases: [{name: example, args: {xs: [3, 1, 3]}}]\n"


def test_any_order_keeps_rows_whole_and_counts_repeats(here):
    rows = "[(x // 3 * 0.1{}, x) for x in {}]".format
    right = {"sorted": f"return {rows('', 'sorted(xs)')}", "noisy": f"return {rows(' - x * 1e-9', 'xs[::-1]')}"}
    wrong = {
        "once": f"return {rows('', 'set(xs)')}",
        "other_repeats": f"return {rows('', '[*set(xs), *xs[:1] * (len(xs) - len(set(xs)))]')}",
        "split": "return list(zip(sorted(x // 3 * 0.1 for x in xs), xs))",
        "turned": "return [(x, x // 3 * 0.1) for x in xs]",
    }
    Problem(LIST + "order: any", f"return {rows('', 'xs')}", right, wrong, top="").grade(here)


def test_exact_order_holds_for_a_dict_and_outputs_keep_their_places(here):
    counts = "{{x: xs.count(x) for x in {}}}".format
    spec, wrong = LIST + "order: exact", {"unsorted": f"return {counts('xs')}"}
    right = {"pairs": "return dict(sorted((x, xs.count(x)) for x in xs))"}
    results = Problem(spec, f"return {counts('sorted(xs)')}", right, wrong, top="").grade(here)
    assert reason(results["unsorted"]) == "returns a dict with the right items in another order"
    right, wrong = {"pairs": "return xs[::-1], len(xs)"}, {"unsorted": "return len(xs), xs"}
    Problem(LIST + "order: any\noutputs: [a, b]", "return xs, len(xs)", right, wrong, top="").grade(here)


def test_matching_agrees_with_trying_every_order():
    random = Random(0)
    for _ in range(400):
        count = random.randint(1, 5)
        got, low = ([[random.randint(0, 3), random.randint(0, 2)] for _ in range(count)] for _ in range(2))
        low = [[a - random.randint(0, 2), b - random.randint(0, 2)] for a, b in low]
        high = [[a + random.randint(1, 3), b + random.randint(1, 3)] for a, b in low]
        most = max(sum(map(accepts, order, low, high)) for order in permutations(got))
        found = matches(got, low, high)
        assert len(set(found.values())) == len(found) == most
        assert all(accepts(got[item], low[place], high[place]) for place, item in found.items())


@pytest.mark.parametrize(
    "fields",
    [[["a"], [], [[1, 2]], False], [[{}], [], [[1]], False], [None, [None], [[{}, 1]], False], [None, 3, [], False]],
)
def test_a_malformed_table_from_a_worker_is_unreadable(fields):
    with pytest.raises((ValueError, TypeError, MsgspecError)):
        unpack(msgpack.encode(msgpack.Ext(wire.TABLE, msgpack.encode(fields))))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("order: any\n", "", "add `order: exact` if the statement gives an order"),
        ("[2, 15, 12]", "[2, 15]", "has 3 rows, but only 2 in `km`"),
        ("[2, 15, 12]", "[2, 15, 99]", "has a value in `km` that holds 99.0, outside"),
        ("km: [2,", "kms: [2,", "the column `kms`, which is not declared; did you mean `km`"),
        (", km: [2, 15, 12]", "", "lacks the column `km`"),
        ("[Oslo, Lyon, Oslo]", "[Oslo, null, Oslo]", "declare that column with `missing: true`"),
        (ARGS, "rides: [{city: Oslo, km: 2}]", "should map each column to a list"),
        ("type: float, min: 0, max: 50", "type: list, of: {type: int}", "`km` must hold single values"),
        ("type: float, min: 0, max: 50", "type: date", "str, choice, not `date`; give dates as a `choice` of strings"),
        ("type: table", "type: pd.DataFrame", "write `type: table`"),
        ("type: table", "type: series", "write `type: array` with `as: series`"),
        ("type: table", "type: tensor", "write `type: array` with `as: torch`"),
        ("missing: true", "unique: true", "add a `precondition` that returns `table['km'].is_unique`"),
        ("missing: true", "optional: true", "write `missing: true`"),
        (
            "type: table",
            "type: table\n    missing: true",
            "only a table's column, or an array with `as: series`, can be",
        ),
        ("order:", "  s: {type: array, shape: [2, 2], as: series}\norder:", "a Series has one size"),
        ("order:", "  s: {type: array, shape: [2], dtype: float32}\norder:", "only for `as: torch`"),
        ("Oslo: 7", "Oslo: 8", "but the reference gives pd.Series([15.0, 7.0], index=['Lyon', 'Oslo'])"),
    ],
)
def test_a_fault_in_the_spec_is_named(here, old, new, message):
    problem = PROBLEMS["group_mean"]
    run = here.run("show", replace(problem, spec=problem.spec.replace(old, new)).write(here))
    assert run.status == 2 and message in run.text, run.text


def test_check_and_show_say_what_is_graded_in_the_rows(here):
    body = "return rides.sort_values('city', kind='stable'), rides.city.value_counts()"
    spec = Problem(rides("exact") + "generated: {count: 40}", body, {}, {}).write(here)
    text = here.run("check", spec).text
    assert "left out because their answer depends on the order of tied rows" in text
    assert "kind='stable')` puts rows with equal values in some order" in text
    assert "the answer's row labels, such as" in text
    text = here.run("show", spec).text
    assert (
        "The order of the rows or items of your answer counts" in text and "(the index) of your answer count." in text
    )


def test_a_kits_suite_is_judged_without_importing_any_library(here):
    problem = PROBLEMS["fill_by_group"]
    assert (
        here.run(
            "kit", replace(problem, spec=problem.spec + "generated: {count: 30}").write(here), "--out", "kit"
        ).status
        == 0
    )
    here.write("right.py", problem.program(problem.right["mapped"]))
    here.write("wrong.py", problem.program(problem.wrong["then_zero"]))
    code = (
        "import sys, grader\nresults = [grader.grade('kit', name)[0] for name in ('right.py', 'wrong.py')]\n"
        "print([r.status for r in results], len(results[1].counterexample.tables), {'numpy', 'pandas', 'torch'} & set(sys.modules))"
    )
    assert here.run("-c", code, command=[sys.executable]).out.strip() == "['passed', 'failed'] 3 set()"


def test_tables_in_a_tuple_keep_their_places_when_their_rows_need_not(here):
    ends = "low, high = rides.groupby('city').km.min(), rides.groupby('city').km.max()\nreturn "
    right, wrong = {"turned": ends + "low[::-1], high[::-1]"}, {"swapped": ends + "high, low"}
    Problem(rides("any") + "generated: {count: 20}", ends + "low, high", right, wrong).grade(here)


@pytest.mark.parametrize("order", ["any", "exact"])
def test_false_and_true_are_0_and_1_in_a_cell(here, order):
    answer = "return pd.get_dummies(rides.city, dtype={}), (rides.km > 9).astype({}){}".format
    right = {"swapped": answer("int", "bool", ""), "floats": answer("float", "'boolean'", "")}
    wrong = {
        "doubled": "return pd.get_dummies(rides.city) * 2, rides.km > 9",
        "negated": "return pd.get_dummies(rides.city), ~(rides.km > 9)",
        "text": answer("bool", "str", ""),
    }
    (right if order == "any" else wrong)["backwards"] = answer("int", "bool", "[::-1]")
    spec = rides(order) + "outputs: [cities, long]\ngenerated: {count: 20}"
    Problem(spec, answer("bool", "int", ""), right, wrong).grade(here)


def test_a_report_shows_gaps_and_kinds_and_no_float_noise(here):
    days = "s = pd.Series(np.arange(30) * 0.1, pd.date_range('2024-01-01', periods=30))\nreturn "
    wrong = {
        "gap": days + "s.iloc[[0, 29]]",
        "one": days + "s.mask(s == 1.5, 1.5000012)",
        "backwards": days + "s[::-1]",
        "text": days + "s.set_axis(s.index.strftime('%Y-%m-%d'))",
    }
    results = Problem(LIST + "order: exact", days + "s", {}, wrong).grade(here, "--html", "pages")

    def values(name, which):
        return " ".join(row[1][0] for row in results[name]["counterexample"]["tables"][which]["rows"])

    assert values("gap", 0) == "0.0 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9"
    assert values("one", 1) == "1.0 1.1 1.2 1.3 1.4 1.5000012 1.6 1.7 1.8 1.9"
    assert values("backwards", 1) == "2.9 2.8 2.7 2.6 2.5 2.4 2.3 2.2 2.1 2.0"
    assert results["one"]["counterexample"]["tables"][1]["gaps"] == [0, 10]
    assert (here.path / "pages/students/one.html").read_text().count("<code>…</code>") == 8
    assert [line.split() for line in here.run("course", "class/gap.py").out.splitlines()].count(["…", "…"]) == 1
    assert "text, where a date is expected" in reason(results["text"])


def test_dates_and_intervals_are_written_as_python():
    day, hour = pd.Timestamp("2024-01-31"), pd.Timedelta("1h")
    cells = [day, day + hour, hour, pd.Period("2024Q1"), pd.Interval(0, 2.5), pd.Interval(0, float("inf"), "left")]
    table = plain(pd.Series([*cells, pd.Interval(day, day + hour, "both"), pd.Interval(hour, 2 * hour, "neither")]))
    assert literal(table).startswith("pd.Series([pd.Timestamp('2024-01-31'), ")
    assert plain(eval(literal(table))) == table


def test_a_series_with_missing_values_and_masks(here):
    spec = """
        dimensions: {N: {max: 12}}
        inputs:
          s: {type: array, shape: [N], as: series, dtype: int, min: 1, max: 50, missing: true}
          keep: {type: array, shape: [N], as: series, dtype: bool}
          drop: {type: array, shape: [N], dtype: bool}
        order: exact
        generated: {count: 60}
        cases: [{name: example, args: {s: [1, null, 3], keep: [yes, yes, no], drop: [0, 0, 1]}, answer: [1, -1]}]
    """
    right = {
        "filled_first": "assert s.dtype == (float if s.hasnans else int)\nreturn s.fillna(-1).loc[keep].loc[~drop[keep]]"
    }
    wrong = {
        "only_gaps": "return s[keep & ~drop].fillna(-1) * (1 if s.count() else 2)",
        "no_drop": "return s[keep].fillna(-1)",
    }
    example = Problem(spec, "return s[keep & ~drop].fillna(-1)", right, wrong).grade(here)["only_gaps"][
        "counterexample"
    ]
    assert example["arguments"] == {"s": [None], "keep": [True], "drop": [False]}
    assert "pd.Series([float('nan')]" in example["call"]
