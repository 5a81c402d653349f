"""The two small U-nets and their losses."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from blocksight.vision.blockness import plan
from blocksight.vision.blockness.plan import Part
from training.blockness.examples import HEIGHT_STEPS_PER_PITCH

Tensor = Any  # torch is not installed where types are checked


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> Any:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class UNet(nn.Module):
    """Each level halves the picture; the output is at the first level, half the input's size."""

    def __init__(
        self, inputs: int, outputs: int, widths: Sequence[int], depths: Sequence[int]
    ) -> None:
        super().__init__()
        before = [inputs, *widths[:-1]]
        kernels = [4] + [3] * (len(widths) - 1)
        self.down = nn.ModuleList(
            _conv(*sizes, stride=2) for sizes in zip(before, widths, kernels, strict=True)
        )
        self.blocks = nn.ModuleList(
            nn.ModuleList(_conv(width, width) for _ in range(depth))
            for width, depth in zip(widths, depths, strict=True)
        )
        self.up = nn.ModuleList(
            nn.ConvTranspose2d(coarse, fine, 2, 2) for fine, coarse in pairwise(widths)
        )
        self.merge = nn.ModuleList(_conv(width, width) for width in widths[:-1])
        self.out = nn.Conv2d(widths[0], outputs, 1)

    def forward(self, features: Tensor) -> Tensor:
        skips = []
        for down, blocks in zip(self.down, self.blocks, strict=True):
            features = down(features)
            for block in blocks:
                features = features + block(features)
            skips.append(features)
        for level in reversed(range(len(self.up))):
            features = skips[level] + self.up[level](features)
            features = features + self.merge[level](features)
        return self.out(features)


def hole_net() -> UNet:
    net = UNet(3, 1, widths=(8, 24, 32), depths=(0, 1, 2))
    nn.init.constant_(net.out.bias, -4)  # nearly every pixel is no hole
    return net


def arch_net() -> UNet:
    net = UNet(9, plan.OUTPUTS, widths=(24, 40, 64, 80), depths=(1, 2, 2, 2))
    with torch.no_grad():
        net.out.weight *= 0.2
        net.out.bias[plan.MARKS] = -4
        net.out.bias[plan.PAINT] = 0.5
        net.out.bias[plan.HEIGHT] = 1.5
    return net


def hole_losses(outputs: Tensor, labels: Tensor) -> dict[str, Tensor]:
    return {"holes": 20 * functional.binary_cross_entropy_with_logits(outputs, labels / 255)}


def arch_losses(outputs: Tensor, labels: Tensor) -> dict[str, Tensor]:
    outputs, truth = outputs.contiguous(), labels / 255
    plastic = 1 - truth[:, Part.BACKGROUND]
    area = plastic.sum() + 1
    # Heads and tails are few, and the tie-break hangs on them.
    part_weights = torch.tensor([1, 1, 1, 1, 1, 2, 2])[:, None, None]
    mark_weights = torch.tensor([3, 10, 10, 14, 14])[:, None, None]
    parts = -(outputs[:, plan.PARTS].log_softmax(1) * truth[:, plan.PARTS] * part_weights).sum(1)
    marks = functional.binary_cross_entropy_with_logits(
        outputs[:, plan.MARKS], truth[:, plan.MARKS], weight=mark_weights
    )
    paint = (outputs[:, plan.PAINT] * plastic[:, None] - truth[:, plan.PAINT]).abs()
    height = outputs[:, plan.HEIGHT] * plastic - labels[:, plan.HEIGHT] / HEIGHT_STEPS_PER_PITCH
    log_error = outputs[:, plan.HEIGHT_LOG_ERROR].clamp(-3, 2)
    laplace = height.abs() * torch.exp(-log_error) + log_error * plastic
    lines = [plan.RIM, plan.CORE]
    drawing = functional.binary_cross_entropy_with_logits(outputs[:, lines], truth[:, lines])
    return {
        "parts": 2 * parts.mean(),
        "marks": 3 * marks,
        "paint": 1.5 * paint.sum() / area,
        "height": 0.4 * laplace.sum() / area,
        "lines": 5 * drawing,
    }
