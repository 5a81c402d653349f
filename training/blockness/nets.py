"""The three nets: one finds holes, one describes the rectified photo, and one finds arches."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import torch
from torch import nn
from torch.nn.functional import conv2d, pad, relu

from blocksight.vision.blockness.detect import volume

Tensor = Any  # torch is not installed where types are checked
WIDTH, COLUMN_WIDTH, MAP_WIDTH = 32, 8, 96
# A residual branch starts this quiet, which lets a net train without normalisation.
BRANCH_GAIN = 0.5


def _conv(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> Any:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2), nn.ReLU())


class _Conv3d(nn.Conv3d):
    """Trained as a flat layer over stacked slices, which is several times as quick."""

    def forward(self, points: Tensor) -> Tensor:
        if not self.training:
            return super().forward(points)
        depth, spare = self.kernel_size[0], self.padding[0]
        slices = pad(points[0].permute(1, 2, 3, 0), (0, 0, 0, 0, 0, 0, spare, spare))
        count = len(slices) + 1 - depth
        stacked = torch.cat([slices[at : at + count] for at in range(depth)], 3)
        weight = self.weight.transpose(1, 2).flatten(1, 2)
        flat = conv2d(stacked.permute(0, 3, 1, 2), weight, self.bias, padding=self.padding[1:])
        return flat.transpose(0, 1)[None]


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

    def logits(self, features: Tensor) -> Tensor:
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


class HoleNet(UNet):
    def __init__(self) -> None:
        super().__init__(3, 1, widths=(8, 24, 32), depths=(0, 1, 2))
        nn.init.constant_(self.out.bias, -4)  # nearly every pixel is no hole

    def forward(self, picture: Tensor) -> Tensor:
        return self.logits(picture)


class FeatureNet(UNet):
    def __init__(self) -> None:
        super().__init__(9, volume.FEATURES, widths=(24, 40, 64, 80), depths=(1, 2, 2, 2))
        with torch.no_grad():
            self.out.weight *= 0.2

    @staticmethod
    def maps(logits: Tensor) -> Tensor:
        chances = logits[:, volume.PARTS].softmax(1), logits[:, volume.MARKS].sigmoid()
        measures, rest = logits[:, volume.PAINT.start : volume.RIM], logits[:, volume.RIM :]
        return torch.cat([*chances, measures, rest.tanh()], 1)

    def forward(self, picture: Tensor) -> Tensor:
        return self.maps(self.logits(picture))


class _Columns(nn.Module):
    """Looks down each whole column and far across the lake, more cheaply than a 3D layer."""

    def __init__(self) -> None:
        super().__init__()
        self.narrow = _Conv3d(WIDTH, COLUMN_WIDTH, 1)
        self.gather = _Conv3d(COLUMN_WIDTH, MAP_WIDTH, (volume.SLICES, 1, 1))
        self.across = nn.ModuleList(
            nn.Conv2d(MAP_WIDTH, MAP_WIDTH, 3, padding=reach, dilation=reach) for reach in (1, 2)
        )
        self.spread = nn.Conv2d(MAP_WIDTH, COLUMN_WIDTH * volume.SLICES, 1)
        self.widen = _Conv3d(COLUMN_WIDTH, WIDTH, 1)

    def forward(self, points: Tensor) -> Tensor:
        narrow = self.narrow(relu(points))
        lake = self.gather(narrow).squeeze(2)
        for conv in self.across:
            lake = lake + BRANCH_GAIN * conv(relu(lake))
        return self.widen(self.spread(relu(lake)).reshape_as(narrow))


class ArchNet(nn.Module):
    """Takes the sampled maps, offset by offset, and then `volume.viewing_planes`."""

    def __init__(self) -> None:
        super().__init__()
        offsets = len(volume.SAMPLE_OFFSETS)
        self.take = _Conv3d(offsets * (volume.FEATURES + 1) + 3, 2 * WIDTH, 1)
        self.mix = _Conv3d(2 * WIDTH, WIDTH, 1)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.ReLU(), _Conv3d(WIDTH, WIDTH, 3, padding=1))
            if kind == "3"
            else _Columns()
            for kind in "33C3C3C3"
        )
        self.think = _Conv3d(WIDTH, 2 * WIDTH, 1)
        self.out = _Conv3d(2 * WIDTH, volume.CHANNELS, 1)
        with torch.no_grad():
            for layer in self.modules():
                if isinstance(layer, nn.Conv2d | nn.Conv3d) and layer is not self.out:
                    nn.init.kaiming_normal_(layer.weight, nonlinearity="linear")
            self.out.bias[volume.STARTS] = -5

    def forward(self, samples: Tensor) -> Tensor:
        heights, planes = samples[:, -3:-2], [samples[:, -3:-2] / 3 - 1, samples[:, -2:]]
        for first in range(0, volume.FEATURES * len(volume.SAMPLE_OFFSETS), volume.FEATURES):
            maps = samples[:, first : first + volume.FEATURES]
            # Whether the plastic seen there is at this point, in front of it or behind it.
            gap, plastic = maps[:, volume.HEIGHT : volume.HEIGHT + 1] - heights, 2 - 2 * maps[:, :1]
            planes += [2 * maps[:, : volume.HEIGHT], maps[:, volume.HEIGHT + 1 :]]
            planes += [plastic * gap.tanh(), plastic * (-3 * gap * gap).exp()]
        points = self.mix(relu(self.take(torch.cat(planes, 1))))
        for block in self.blocks:
            points = points + BRANCH_GAIN * block(points)
        return self.out(relu(self.think(relu(points))))
