"""Muon for convolutions (Jordan et al., 2024): momentum, with each update made orthogonal.

PyTorch's own takes only matrices, and works in bfloat16 even on CPUs that emulate it.
"""

from typing import Any

import torch
from torch import Tensor

from training.precision import in_half_precision

MOMENTUM = 0.93
WEIGHT_DECAY = 0.02
# The quintic that drives every singular value towards one.
NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: list[Any], lr: float) -> None:
        super().__init__(weights, {"lr": lr})

    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight.data))
                velocity.lerp_(weight.grad, 1 - MOMENTUM)
                step = weight.grad.lerp(velocity, MOMENTUM).flatten(1)
                update = in_half_precision(_orthogonal)(step)
                weight.data.mul_(1 - group["lr"] * WEIGHT_DECAY)
                weight.data.sub_(update.reshape(weight.shape), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix
