title: A residual block
statement: |
  Write `Residual(width)`, a `torch.nn.Module` with one layer, `self.linear`, an `nn.Linear` from `width` to `width`.
  Given a batch `x`, it returns `x + tanh(linear(x))`. Gradients must flow to the layer's weights.
starter: |
  import torch
  from torch import nn


  class Residual(nn.Module):
      def __init__(self, width):
          raise NotImplementedError

      def forward(self, x):
          raise NotImplementedError
reference: residual.py
function: Residual
driver: with_weights
requires: [torch]
dimensions:
  N: {max: 8}
  d: {max: 6}
inputs:
  weight: {type: array, shape: [d, d], min: -2, max: 2, as: torch}
  bias: {type: array, shape: [d], min: -2, max: 2, as: torch}
  x: {type: array, shape: [N, d], min: -3, max: 3, as: torch}
outputs: [output, gradient]
cases:
  - name: example
    args: {weight: [[0]], bias: [0], x: [[2]]}
    answer: {output: [[2]], gradient: [[2]]}
