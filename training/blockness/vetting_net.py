"""The net behind vision/blockness/vetting.py."""

from typing import Any

import torch
from torch import nn

from blocksight.vision.blockness.vetting import END_POINTS, SIGNS

Tensor = Any  # torch is not installed where types are checked


def _layers(inputs: int, width: int) -> Any:
    return nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU())


class VettingNet(nn.Module):
    """Both ends go through one part and are pooled, so it cannot matter which is the first."""

    def __init__(self) -> None:
        super().__init__()
        self.end = _layers(END_POINTS * SIGNS, 96)
        self.bar = _layers(SIGNS, 32)
        self.verdict = nn.Sequential(_layers(2 * 96 + 2 * 32, 64), nn.Linear(64, 1))

    def forward(self, signs: Tensor) -> Tensor:
        signs = 3 * (signs - 0.25)
        ends = self.end(signs[:, : 2 * END_POINTS].reshape(-1, 2, END_POINTS * SIGNS))
        bar = self.bar(signs[:, 2 * END_POINTS :])
        return self.verdict(torch.cat([ends.mean(1), ends.amax(1), bar.mean(1), bar.amax(1)], 1))
