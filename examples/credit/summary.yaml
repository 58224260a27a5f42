title: Median and deviations
statement: |
  Write `summary(xs)`, which returns the median of a list of whole numbers, and a list of each number's distance from
  that median. The median of an even count is the mean of the middle two.
reference: summary.py
function: summary
inputs:
  xs: {type: list, of: {type: int, min: -50, max: 50}, length: {min: 1, max: 30}}
outputs: {median: 1, distances: 2}
generated: {points: 6}
cases:
  - name: example
    args: {xs: [7, 1, 3]}
    answer: {median: 3, distances: [4, 2, 0]}
  - name: one number
    args: {xs: [5]}
  - name: even count
    args: {xs: [8, 2, 4, 20]}
  - name: negative numbers
    hidden: true
    args: {xs: [-9, 4, -2, -30, 11]}
