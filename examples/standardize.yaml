title: Standardize columns
statement: |
  Return `X` with each column's mean subtracted, and divided by the column's standard deviation
  (the population one) plus `epsilon`.
reference: standardize.py
function: standardize
dimensions:
  N: {min: 1, max: 200}
  d: {min: 1, max: 10}
inputs:
  X: {type: array, shape: [N, d]}
  epsilon: {type: float, min: 0.001, max: 1}
cases:
  - name: example
    args: {X: [[1, 10], [3, 10]], epsilon: 1}
    answer: [[-0.5, 0], [0.5, 0]]
