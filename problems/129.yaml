title: Regularized loss
statement: |
  A linear model with no bias predicts `Xw`, where `X` has N rows and d columns. Work out its loss
  in two parts.

  - The **base loss** is Σ (y − Xw)² / (2N).
  - The **penalty** is λ Σ w² / (2N) when `reg_type` is `'l2'`, and λ Σ |w| / N when it is `'l1'`.

  Return `(base_loss, penalty, total_loss)`. Add the two parts before any rounding, then round each
  of the three to 6 decimals. Arrays arrive as Python lists, and λ ≥ 0.

  Adapted from https://datacrack.app/solve/129-regularized-loss-function.
starter: |
  import numpy as np


  def compute_regularized_loss(X, y, weights, reg_type, lambda_param):
      """Return (base_loss, penalty, total_loss), each rounded to 6 decimals."""
      raise NotImplementedError

reference: ../reference/129.py
function: compute_regularized_loss
dimensions:
  N: {min: 1, max: 300}
  d: {min: 1, max: 30}
inputs:
  X: {type: array, shape: [N, d], as: list}
  y: {type: array, shape: [N], as: list}
  weights: {type: array, shape: [d], as: list}
  reg_type: {type: choice, options: [l1, l2]}
  lambda_param: {type: float, min: 0, max: 100}
outputs: [base_loss, penalty, total_loss]

cases:
  - name: worked example
    args: {X: [[1, 2], [3, 4], [5, 6]], y: [5, 11, 17], weights: [1.0, 2.0], reg_type: l2, lambda_param: 0.1}
    answer: [0.0, 0.083333, 0.083333]
  - name: l1 with residuals
    args: {X: [[1, 0], [2, 1], [0, 3]], y: [1, 2, 4], weights: [0.5, -1.5], reg_type: l1, lambda_param: 0.4}
  - name: no penalty
    args: {X: [[2], [-1]], y: [1.5, 3], weights: [2], reg_type: l2, lambda_param: 0}
  - name: l2 with residuals
    hidden: true
    args: {X: [[0.7, -3.1], [4.2, 1.9], [-2.6, 0.3]], y: [2, -7, 4], weights: [-1.3, 0.8], reg_type: l2, lambda_param: 2.5}
  - name: more features than samples
    hidden: true
    args: {X: [[3, -1, 7], [2, 5, -4]], y: [6.25, -1.75], weights: [0.35, 0, -1.15], reg_type: l1, lambda_param: 1.7}

mistakes:
  - function: plain_mean_squared_error
    hint: Your base loss is the plain mean squared error. Compare its denominator with the statement's.
  - function: penalty_not_averaged
    hint: Your penalty does not shrink as samples are added. In this problem it should.
  - function: penalties_swapped
    hint: Check which penalty goes with 'l1' and which with 'l2'.
  - function: l1_halved
    hint: The two penalties have different denominators. Look again at the one for 'l1'.
  - function: l1_signed
    hint: In your 'l1' penalty, a negative weight cancels a positive one. Should it?
