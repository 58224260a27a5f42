title: Gradients of the mean squared error
statement: |
  A linear model predicts `y_pred = Xw + b`, where `X` has N rows and d columns. Its loss is

      Σ (y_true − y_pred)² / N

  Work out the gradients of this loss with respect to `w` and `b`, and return `(dw, db)`: an array
  of length d and a float. Do not round. The arguments are NumPy arrays, of integers or of floats.

  Adapted from https://datacrack.app/solve/3-gradients-in-linear-regression. **That page has a
  misprint:** it gives `([-10, -14], -4)` for the worked example, and the right answer is
  `([6.0, 8.0], 2.0)`.
starter: |
  import numpy as np


  def compute_gradients(X, y_true, y_pred):
      """Return (dw, db), the gradients of the mean squared error."""
      raise NotImplementedError

reference: ../reference/3.py
function: compute_gradients
dimensions:
  N: {min: 1, max: 300}
  d: {min: 1, max: 30}
inputs:
  X: {type: array, shape: [N, d]}
  y_true: {type: array, shape: [N]}
  y_pred: {type: array, shape: [N]}
outputs: [dw, db]

cases:
  - name: worked example
    args: {X: [[1, 2], [3, 4], [5, 6]], y_true: [5, 11, 17], y_pred: [6.0, 12.0, 18.0]}
    answer: {dw: [6.0, 8.0], db: 2.0}
  - name: errors of both signs
    args: {X: [[1, -2], [0, 3], [4, 1]], y_true: [2, 0, -1], y_pred: [1.5, 2.0, -3.0]}
  - name: one sample
    args: {X: [[2.0, -0.5]], y_true: [1.0], y_pred: [4.0]}
  - name: square matrix
    hidden: true
    args: {X: [[3, -7], [2, 9]], y_true: [4.3, -1.9], y_pred: [-2.6, 0.7]}
  - name: more features than samples
    hidden: true
    args: {X: [[0.3, -1.7, 2.9], [4.1, 0.6, -3.3]], y_true: [7, -2], y_pred: [5.45, 1.15]}

mistakes:
  - function: misprint
    hint: >-
      You return the values that the published page prints for its example, and those are a misprint.
      Every prediction there is too high, so no gradient can be negative. Trust your own derivation.
  - function: without_two
    hint: Differentiating a square brings down a factor. Where did it go?
  - function: not_averaged
    hint: Your gradients grow with the number of samples, but the loss is a mean.
  - function: sign_flipped
    hint: Your gradients point downhill. Check the inner derivative in the chain rule.
