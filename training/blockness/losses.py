"""How far each net's outputs are from the labels."""

from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss

from blocksight.vision.blockness.detect import volume
from training.blockness.examples import HEIGHT_STEPS_PER_PITCH

Tensor = Any  # torch is not installed where types are checked
# Losses over the volume are sums, divided by the number of feet in a usual game.
USUAL_FEET = 50


def hole_losses(logits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    return {"holes": 20 * binary_loss(logits, labels / 255)}


def feature_losses(logits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    logits, truth = logits.contiguous(), labels / 255
    plastic = 1 - truth[:, 0]
    area = plastic.sum() + 500
    # Heads and tails are few, and the tie-break hangs on them.
    part_weights = torch.tensor([1, 1, 1, 1, 1, 2, 2])[:, None, None]
    mark_weights = torch.tensor([3, 10, 10, 14, 14])[:, None, None]
    parts = -(logits[:, volume.PARTS].log_softmax(1) * truth[:, volume.PARTS] * part_weights).sum(1)
    marks = binary_loss(logits[:, volume.MARKS], truth[:, volume.MARKS], weight=mark_weights)
    paint = (logits[:, volume.PAINT] * plastic[:, None] - truth[:, volume.PAINT]).abs()
    height = logits[:, volume.HEIGHT] * plastic - labels[:, volume.HEIGHT] / HEIGHT_STEPS_PER_PITCH
    log_error = logits[:, volume.HEIGHT_LOG_ERROR].clamp(-3, 2)
    laplace = height.abs() * torch.exp(-log_error) + log_error * plastic
    return {
        "parts": 2 * parts.mean(),
        "marks": 3 * marks,
        "paint": 2 * paint.sum() / area,
        "height": 0.3 * laplace.sum() / area,
        "rims": 2 * binary_loss(logits[:, volume.RIM], truth[:, volume.RIM]),
    }


def arch_losses(logits: Tensor, labels: Tensor, weights: Tensor) -> dict[str, Tensor]:
    """All three are (channel, slice, row, column)."""
    choices = torch.cat([logits[volume.STARTS].flatten(0, 1), logits[volume.NO_FOOT, :1]])
    chosen = torch.cat([labels[volume.STARTS].flatten(0, 1), labels[volume.NO_FOOT, :1]])

    def choice(channels: slice) -> Tensor:
        return -(logits[channels].log_softmax(0) * labels[channels]).sum()

    def yes_or_no(channels: slice | int) -> Tensor:
        return binary_loss(logits[channels], labels[channels], weights[channels], reduction="sum")

    sums = {
        "starts": -(choices.log_softmax(0) * chosen).sum(),
        "goes on": yes_or_no(volume.GOES_ON),
        "shows": 0.1 * yes_or_no(volume.SHOWS),
        "carries": 1.5 * choice(volume.CARRIES),
        "ground": 0.2 * choice(volume.GROUND),
    }
    return {name: total / USUAL_FEET for name, total in sums.items()}
