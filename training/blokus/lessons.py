"""For each net: the loss on a batch, and whether it gets a whole board right."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, smooth_l1_loss

from blocksight.vision.arrays import Floats
from blocksight.vision.blokus import nets
from training.blokus import crops, networks
from training.blokus.dataset import GREEN, HAND, PAPER, UNSURE, Example
from training.blokus.render import ALL_BOARDS, DUO_BOARDS, LOW_BOARDS, MESSY_BOARDS, Pool
from training.blokus.scene import DUO_SIZE

# Duo has two colours fewer, so its stand-in and hand come two channels sooner.
DUO_MISSING_COLOURS = 2
# Close up, a tiled floor is an empty board. Shown often, it makes the nets doubt real ones.
OTHER_GRID_CHANCE = 0.2
# Paper is rarer on tables than in the renders.
PAPER_WEIGHT = 0.5


@dataclass(frozen=True)
class Lesson:
    model_file: Path
    steps: int
    new_net: Callable[[], nn.Module]
    loss: Callable[[nn.Module, Generator, Sequence[Example]], Tensor]
    gets_right: Callable[[nn.Module, Example], bool]
    pool: Pool = ALL_BOARDS
    goes_on_from: Path | None = None
    batches: int = 1
    """In a step, side by side."""


def _batch(pictures: Sequence[Floats]) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).contiguous(memory_format=torch.channels_last)


def _draw(rng: Generator, examples: Sequence[Example], count: int) -> list[Example]:
    drawn = (examples[index] for index in rng.integers(len(examples), size=10 * count))
    kept = (one for one in drawn if one.labels is not None or rng.random() < OTHER_GRID_CHANCE)
    return list(islice(kept, count))


def _locator_loss(net: nn.Module, rng: Generator, examples: Sequence[Example]) -> Tensor:
    shown = [crop for one in _draw(rng, examples, 8) for crop in crops.locator_crops(rng, one, 2)]
    heat = torch.from_numpy(np.stack([heat for _, heat in shown]))
    logits = net(_batch([picture for picture, _ in shown]))[:, 0]
    return binary_cross_entropy_with_logits(logits, heat.clamp(min=0), (heat >= 0).float())


def _finds_most_centres(net: nn.Module, example: Example) -> bool:
    zoom = 14 / example.camera.cell_pixels(example.size)
    bgr = cv2.resize(example.bgr(), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    height, width = (side - side % nets.LOCATOR_SIZE_MULTIPLE for side in bgr.shape[:2])
    picture = nets.net_input(bgr[:height, :width], nets.highlight_of(bgr))
    heat = net(_batch([picture]))[0, 0].sigmoid().numpy()
    at = (crops.seen_centres(example) + 0.5) * zoom / nets.LOCATOR_STRIDE - 0.5
    return bool((cv2.remap(heat, at.astype(np.float32), None, cv2.INTER_LINEAR) > 0.4).mean() > 0.9)


def _classifier_loss(net: nn.Module, rng: Generator, examples: Sequence[Example]) -> Tensor:
    shown = [crop for one in _draw(rng, examples, 8) for crop in crops.cell_crops(rng, one, 2)]
    output = net(_batch([crop.picture for crop in shown]))
    labels = torch.from_numpy(np.stack([crop.labels for crop in shown]))
    duo = torch.tensor([crop.size == DUO_SIZE for crop in shown])[:, None, None]
    on_board = labels != crops.OFF_BOARD
    visible = (labels != HAND) & (labels != UNSURE)
    loss = binary_cross_entropy_with_logits(
        output[:, nets.ON_BOARD], on_board.float(), reduction="sum"
    )
    for channels, kinds, asked in (
        (nets.CLASSIC_KINDS, labels, ~duo),
        (nets.DUO_KINDS, _as_duo_kinds(labels), duo),
    ):
        loss = loss + _kind_loss(output[:, channels], torch.where(asked, kinds, UNSURE), labels)
    offsets = torch.from_numpy(np.stack([crop.offsets for crop in shown]))
    misses = smooth_l1_loss(output[:, nets.CENTRE_OFFSET], offsets, reduction="none", beta=0.1)
    return (loss + 0.5 * (misses.sum(1) * (on_board & visible)).sum()) / labels.numel()


def _duo_loss(net: nn.Module, rng: Generator, examples: Sequence[Example]) -> Tensor:
    shown = [crops.board_crop(rng, one) for one in _draw(rng, examples, 6)]
    labels = torch.from_numpy(np.stack([crop.labels for crop in shown]))
    output = net(_batch([crop.picture for crop in shown]))
    return _kind_loss(output, _as_duo_kinds(labels), labels) / labels.numel()


def _clutter_loss(net: nn.Module, rng: Generator, examples: Sequence[Example]) -> Tensor:
    shown = [crop for one in _draw(rng, examples, 8) for crop in crops.cell_crops(rng, one, 2)]
    labels = torch.from_numpy(np.stack([crop.labels for crop in shown]))
    kinds = torch.where(labels < 0, UNSURE, (labels - GREEN).clamp(min=0))
    return cross_entropy(net(_batch([crop.picture for crop in shown])), kinds, ignore_index=UNSURE)


def _sees_the_clutter(net: nn.Module, example: Example) -> bool:
    """On all but a hundredth of the cells."""
    assert example.labels is not None
    kinds = net(_batch([crops.whole_board(example)]))[0, :, 1:-1, 1:-1].argmax(0).numpy()
    return bool(((kinds > 0) != (example.labels > GREEN))[example.labels >= 0].mean() < 0.01)


def _as_duo_kinds(labels: Tensor) -> Tensor:
    return labels - DUO_MISSING_COLOURS * (labels >= PAPER)


def _kind_loss(logits: Tensor, kinds: Tensor, labels: Tensor) -> Tensor:
    costs = cross_entropy(logits, kinds.clamp(min=UNSURE), ignore_index=UNSURE, reduction="none")
    return (costs * torch.where(labels == PAPER, PAPER_WEIGHT, 1)).sum()


def _reads_either_board(net: nn.Module, example: Example) -> bool:
    channels = nets.DUO_KINDS if example.size == DUO_SIZE else nets.CLASSIC_KINDS
    return _reads_every_cell(net, example, channels)


def _reads_every_cell(net: nn.Module, example: Example, channels: slice = slice(None)) -> bool:
    assert example.labels is not None
    kinds = net(_batch([crops.whole_board(example)]))[0, channels, 1:-1, 1:-1].argmax(0).numpy()
    game = (example.labels >= 0) & (example.labels < PAPER)
    return bool((kinds == example.labels)[game].all())


# The longest first, so that the other two share the second core.
LESSONS = {
    "classifier": Lesson(
        nets.CLASSIFIER, 30_000, networks.classifier, _classifier_loss, _reads_either_board
    ),
    "duo": Lesson(
        nets.DUO_CLASSIFIER,
        24_000,
        networks.duo_classifier,
        _duo_loss,
        _reads_every_cell,
        DUO_BOARDS,
    ),
    "locator": Lesson(nets.LOCATOR, 10_000, networks.Locator, _locator_loss, _finds_most_centres),
    "clutter": Lesson(
        nets.CLUTTER,
        10_000,
        networks.clutter_net,
        _clutter_loss,
        _sees_the_clutter,
        MESSY_BOARDS,
        batches=2,
    ),
    "low": Lesson(
        nets.LOW_CLASSIFIER,
        20_000,
        networks.classifier,
        _classifier_loss,
        _reads_either_board,
        LOW_BOARDS,
        goes_on_from=nets.CLASSIFIER,
    ),
}
