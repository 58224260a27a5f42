title: Moving average
statement: |
  Return the mean of every `width` neighbouring values of `xs`, from left to right, as a list.
starter: |
  def moving_average(xs, width):
      raise NotImplementedError

reference: example.py
function: moving_average
dimensions:
  N: {min: 1, max: 50}
inputs:
  xs: {type: list, of: {type: float, min: -100, max: 100}, length: N}
  width: {type: int, min: 1, max: N}

cases:
  - name: example
    args: {xs: [1, 2, 6, 4], width: 2}
    answer: [1.5, 4, 5]
  - name: one window
    hidden: true
    args: {xs: [3, -1, 7], width: 3}
