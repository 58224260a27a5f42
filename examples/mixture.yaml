title: Moments of mixtures
statement: |
  Each row of `weights` gives the probability of each entry of `values`. Return, for each row, the expected value of
  `values ** power`. If `values` is a single number, every entry has that value. `power` is 1 by default.
reference: mixture.py
function: moments
dimensions:
  N: {max: 20}
  K: {max: 5}
  W: K + 1
inputs:
  weights: {type: array, shape: [N, W], structure: probabilities}
  values: {type: any_of, options: [{type: float}, {type: array, shape: [W]}]}
  power: {type: int, min: 1, max: 3, optional: true}
cases:
  - name: example
    args: {weights: [[0.25, 0.75]], values: [2, 4], power: 2}
    answer: [13]
  - name: one value, and the default power
    args: {weights: [[0.5, 0.5]], values: 3}
    answer: [3]
