title: The k-th smallest
statement: |
  Return the `k`-th smallest of `xs`, counting from 1 and counting repeats. Raise `ValueError` if `k` is 0.
  Do it without sorting.
reference: kth_smallest.py
function: kth_smallest
inputs:
  xs: {type: list, of: {type: int, min: -50, max: 50}, length: {min: 1, max: 40}}
  k: {type: int, min: 0, max: len(xs)}
raises: [ValueError]
forbid: [sorted, .sort, heapq, numpy]
solutions: [kth_smallest_by_counting.py]
cases:
  - name: example
    args: {xs: [7, 2, 9, 2], k: 3}
    answer: 7
  - name: no such place
    args: {xs: [1], k: 0}
    raises: ValueError
