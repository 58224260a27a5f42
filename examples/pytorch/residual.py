import torch
from torch import nn


class Residual(nn.Module):
    def __init__(self, width):
        super().__init__()
        self.linear = nn.Linear(width, width)

    def forward(self, x):
        return x + torch.tanh(self.linear(x))


def with_weights(Residual, weight, bias, x):
    block = Residual(len(bias))
    block.load_state_dict({"linear.weight": weight, "linear.bias": bias})
    output = block(x)
    output.sum().backward()
    return output, block.linear.weight.grad
