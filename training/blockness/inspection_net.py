"""The net behind vision/blockness/inspection.py."""

from typing import Any

import torch
from torch import nn

from blocksight.vision.blockness.inspection import (
    CELLS,
    COLOURS,
    FACTS,
    HEIGHT_MAP,
    MAPS,
    PLASTIC_MAP,
    ROWS,
    STEPS_PER_PITCH,
)

Tensor = Any  # torch is not installed where types are checked
FINE, COARSE, WIDE = 32, 32, 80
END_TRUTHS = 8
BYTE_MIDDLE, BYTE_SPREAD = 96, 64


def _conv(inputs: int, outputs: int, across: int, along: int, stride: int = 1) -> Any:
    padding = 0, (along - 1) // 2
    conv = nn.Conv2d(inputs, outputs, (across, along), (1, stride), padding, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class InspectionNet(nn.Module):
    """Gives the rise and the log of its error, then the log odds of each of the truths."""

    def __init__(self) -> None:
        super().__init__()
        # One layer in parts, which is far quicker than joining their inputs.
        self.maps, self.colours, self.facts, self.above = (
            nn.Linear(inputs, FINE, bias=inputs == FACTS) for inputs in (MAPS, COLOURS, FACTS, 1)
        )
        self.patches = _conv(FINE, COARSE, 3, 4, stride=2)
        self.rows = _conv(COARSE, WIDE, CELLS - 2, 3)
        self.places = nn.Parameter(torch.zeros(WIDE, 1, ROWS // 2))
        self.near = _conv(WIDE, WIDE, 1, 3)
        self.pooled = _conv(WIDE, WIDE, 1, 4, stride=2)
        self.far = _conv(WIDE, WIDE, 1, 3)
        self.squeezed = _conv(WIDE, 16, 1, 1)
        self.whole = nn.Sequential(
            nn.Linear(16 * ROWS // 4 + 2 * WIDE, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        )
        self.out = nn.Linear(128, 3 + END_TRUTHS)
        self.out_along = nn.Conv2d(WIDE, 1, 1)

    def forward(self, strips: Tensor) -> Tensor:
        maps, colours, facts = strips.split([CELLS * MAPS, CELLS * COLOURS, FACTS], dim=2)
        # With the long way last: convolutions are slow on narrow pictures.
        maps = maps.reshape(-1, ROWS, CELLS, MAPS).transpose(1, 2).contiguous()
        colours = colours.reshape(-1, ROWS, CELLS, COLOURS).transpose(1, 2).contiguous()
        facts = facts[:, None]
        above = torch.tanh((facts[..., :1] - maps[..., HEIGHT_MAP, None]) * (1.5 / STEPS_PER_PITCH))
        cells = self.maps(maps / BYTE_SPREAD) + self.colours((colours - BYTE_MIDDLE) / BYTE_SPREAD)
        cells = cells + self.above(above * maps[..., PLASTIC_MAP, None] / 255)
        cells = cells + self.facts((facts - BYTE_MIDDLE) / BYTE_SPREAD)
        rows = self.rows(self.patches(cells.relu().permute(0, 3, 1, 2))) + self.places
        rows = rows + self.near(rows)
        pooled = self.pooled(rows)
        pooled = pooled + self.far(pooled)
        summary = [self.squeezed(pooled).flatten(1), pooled.mean((2, 3)), pooled.amax((2, 3))]
        verdicts = self.out(self.whole(torch.cat(summary, dim=1)))
        return torch.cat([verdicts, self.out_along(rows).flatten(1)], dim=1)
