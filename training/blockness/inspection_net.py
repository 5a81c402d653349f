"""The net behind vision/blockness/inspection.py."""

from typing import Any

import torch
from torch import nn

from vision.blockness.inspection import (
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
FINE, COARSE, WIDE = 32, 48, 80
END_TRUTHS = 8


def _conv(inputs: int, outputs: int, kernel: Any, stride: Any = 1, padding: Any = (1, 0)) -> Any:
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class InspectionNet(nn.Module):
    """Gives the rise and the log of its error, then the log odds of each of the truths."""

    def __init__(self) -> None:
        super().__init__()
        self.cells = _conv(MAPS + COLOURS + FACTS + 1, FINE, 1, padding=0)
        self.patches = _conv(FINE, COARSE, (4, 3), (2, 1))
        self.rows = _conv(COARSE, WIDE, (3, CELLS - 2))
        self.places = nn.Parameter(torch.zeros(WIDE, ROWS // 2, 1))
        self.near = _conv(WIDE, WIDE, (3, 1))
        self.pooled = _conv(WIDE, WIDE, (4, 1), (2, 1))
        self.far = _conv(WIDE, WIDE, (3, 1))
        self.squeezed = _conv(WIDE, 16, 1, padding=0)
        self.whole = nn.Sequential(
            nn.Linear(16 * ROWS // 4 + 2 * WIDE, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU()
        )
        self.out = nn.Linear(128, 3 + END_TRUTHS)
        self.out_along = nn.Conv2d(WIDE, 1, 1)

    def forward(self, strips: Tensor) -> Tensor:
        maps, colours, facts = strips.split([CELLS * MAPS, CELLS * COLOURS, FACTS], dim=2)
        maps = maps.reshape(-1, ROWS, CELLS, MAPS)
        colours = colours.reshape(-1, ROWS, CELLS, COLOURS)
        facts = facts[:, :, None].expand(-1, -1, CELLS, -1)
        above = torch.tanh((facts[..., :1] - maps[..., HEIGHT_MAP, None]) * (1.5 / STEPS_PER_PITCH))
        cells = torch.cat([maps, colours, facts, above * maps[..., PLASTIC_MAP, None]], dim=3)
        rows = self.rows(self.patches(self.cells(cells.permute(0, 3, 1, 2)))) + self.places
        rows = rows + self.near(rows)
        pooled = self.pooled(rows)
        pooled = pooled + self.far(pooled)
        summary = [self.squeezed(pooled).flatten(1), pooled.mean((2, 3)), pooled.amax((2, 3))]
        verdicts = self.out(self.whole(torch.cat(summary, dim=1)))
        return torch.cat([verdicts, self.out_along(rows).flatten(1)], dim=1)
