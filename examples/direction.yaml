title: First principal direction
statement: |
  Return a unit vector `v` that makes the length of `Xv` as large as it can be. Either sign will do.
reference: direction.py
function: principal_direction
dimensions:
  N: {min: 2, max: 50}
  d: {min: 2, max: 6}
inputs:
  X: {type: array, shape: [N, d], min: -10, max: 10}
precondition: has_one_direction
checker: same_up_to_sign
cases:
  - name: example
    args: {X: [[3, 4], [6, 8]]}
    answer: [0.6, 0.8]
