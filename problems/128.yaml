title: Lasso by gradient descent
statement: |
  Fit a linear model with no bias by gradient descent on the Lasso loss

      ‖y − Xw‖² / (2N) + λ ‖w‖₁ / N

  where `X` has N rows and d columns. Working out the gradient is your task. For the absolute values,
  `np.sign` will help; take the slope at zero to be zero.

  Start with every weight at zero and take exactly `iterations` steps, which may be none. Each step
  subtracts `learning_rate` times the gradient over all the rows.

  Return `(weights, y_pred)`, of lengths d and N. Predict from the final weights before any rounding,
  then round every element to 6 decimals. Arrays arrive as Python lists, and λ ≥ 0.

  Adapted from https://datacrack.app/solve/128-lasso-regression-l1-regularization.
starter: |
  import numpy as np


  def lasso_regression(X, y, lambda_param, iterations, learning_rate):
      """Return (weights, y_pred), every element rounded to 6 decimals."""
      raise NotImplementedError

reference: ../reference/128.py
function: lasso_regression
dimensions:
  N: {min: 1, max: 300}
  d: {min: 1, max: 30}
inputs:
  X: {type: array, shape: [N, d], as: list}
  y: {type: array, shape: [N], as: list}
  lambda_param: {type: float, min: 0, max: 10}
  iterations: {type: count, min: 0, max: 3000}
  # The bound keeps the descent from diverging on this X.
  learning_rate: {type: float, min: 1e-7, max: "min(1, N / (norm(X, 2) ** 2 + 1e-9))"}
outputs: [weights, y_pred]

cases:
  - name: worked example
    args: {X: [[1, 1], [2, 3], [3, 5]], y: [2, 5, 8], lambda_param: 0.1, iterations: 1000, learning_rate: 0.01}
    answer:
      weights: [0.750874, 1.153808]
      y_pred: [1.904682, 4.963172, 8.021663]
  - name: two steps
    args: {X: [[1], [2]], y: [3, 5], lambda_param: 1, iterations: 2, learning_rate: 0.1}
  - name: no penalty
    args: {X: [[1, 0], [1, 2], [2, 1]], y: [1, 4, 3], lambda_param: 0, iterations: 10, learning_rate: 0.1}
  - name: negative weights
    hidden: true
    args: {X: [[1.3, -0.4], [-2.1, 0.9], [0.6, 1.7]], y: [-2.9, 5.3, 0.7], lambda_param: 0.8, iterations: 25, learning_rate: 0.07}
  - name: strong penalty
    hidden: true
    args: {X: [[2, -1, 0.5], [0.5, 3, -2]], y: [1.37, -0.83], lambda_param: 4.3, iterations: 17, learning_rate: 0.03}

mistakes:
  - function: soft_thresholding
    hint: >-
      This behaves like soft-thresholding, which is another way to fit a Lasso. Here the penalty's
      slope is simply one more part of the gradient.
  - function: stale_predictions
    hint: Your predictions come from the weights as they were before the last step.
  - function: predictions_from_rounded_weights
    hint: Your predictions come from weights that were already rounded. Round last.
  - function: ridge_penalty
    hint: Your penalty pulls harder on larger weights, as Ridge does. What is the slope of an absolute value?
  - function: penalty_not_averaged
    hint: Your penalty's pull does not weaken as samples are added. Look again at the loss.
  - function: one_step_short
    hint: Count the steps that your loop takes.
