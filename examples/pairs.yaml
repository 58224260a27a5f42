title: Pairs with a given sum
statement: |
  Return a list of all the pairs `(a, b)` of values in `xs` with `a < b` and `a + b == target`, in any order.
reference: pairs.py
function: pairs_with_sum
inputs:
  xs: {type: list, of: {type: int, min: -10, max: 10}, length: {min: 0, max: 15}, distinct: true}
  target: {type: int, min: -10, max: 10}
driver: in_order
cases:
  - name: example
    args: {xs: [4, 1, 3, 2], target: 5}
    answer: [[1, 4], [2, 3]]
