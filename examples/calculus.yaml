title: Slopes and areas
statement: |
  Write `slope(f, x, h)`, the central difference `(f(x + h) - f(x - h)) / 2h`, and `area(f, a, b)`,
  the area of the one trapezoid under `f` from `a` to `b`.
starter: |
  def slope(f, x, h):
      pass


  def area(f, a, b):
      pass
reference: calculus.py
function: [slope, area]
inputs:
  name: {type: choice, options: [sin, exp, atan]}
  x: {type: float, min: -3, max: 3}
  h: {type: float, min: 0.01, max: 1}
outputs: [slope, area]
driver: on_a_function
cases:
  - name: example
    args: {name: exp, x: 0, h: 1}
    answer: {slope: 1.175201, area: 1.859141}
