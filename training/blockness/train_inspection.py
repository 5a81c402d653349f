"""Train the inspection net: python -m training.blockness.train_inspection

Run it again whenever the arch net changes. A stopped run goes on from its last checkpoint.
"""

import argparse
import copy
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from blocksight.vision.blockness.inspection import (
    CELLS,
    COLOURS,
    INSPECTION_NET,
    MAPS,
    ROW_VALUES,
    ROWS,
)
from training.blockness.inspection_examples import Inspected, make_inspected
from training.blockness.inspection_net import END_TRUTHS, InspectionNet
from training.blockness.shards import cache_folder, load_shards
from training.export import export_net
from training.muon import Muon
from training.precision import in_half_precision

# Neither the arch net nor the vetting net may have seen these scenes.
FIRST_SEED, FIRST_SHARP_SEED = 92_000_000, 93_000_000
BATCH, WARM_UP_STEPS, CHECKPOINT_STEPS = 192, 50, 1000
# This share of the examples comes with its maps blanked, so that the net learns to use the photo.
PHOTO_ONLY = 0.12
MAP_NOISE = 30.0  # of 255
MAX_RISE = 1.0  # pitches; any further and the arch is outside the strips


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=4800, help="half of them are sharp")
    parser.add_argument("--steps", type=int, default=11000)
    parser.add_argument("--out", type=Path, default=INSPECTION_NET)
    args = parser.parse_args()
    plain, sharp = (range(at, at + args.scenes // 2) for at in (FIRST_SEED, FIRST_SHARP_SEED))
    scenes = load_shards("inspected", make_inspected, plain)
    scenes += load_shards("inspected-sharp", partial(make_inspected, is_sharp=True), sharp)
    train(scenes, args.steps, args.out)


def train(scenes: list[Inspected], steps: int, out: Path) -> None:
    torch.manual_seed(0)
    strips = [each for scene in scenes for each in scene.strips]
    labels = [
        torch.from_numpy(np.concatenate(each))
        for each in zip(*((s.truths, s.weights, s.rises) for s in scenes), strict=True)
    ]
    net = InspectionNet().to(memory_format=torch.channels_last)
    hidden = [w for name, w in net.named_parameters() if _is_hidden(name, w)]
    others = [each for each in net.parameters() if all(each is not h for h in hidden)]
    optimisers = [Muon(hidden, lr=0.012), torch.optim.AdamW(others, lr=0.003)]
    checkpoint, done = cache_folder() / "inspection.pt", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for owner, state in zip([net, *optimisers], states, strict=True):
            owner.load_state_dict(state)
    forward, recent = in_half_precision(net), torch.zeros(4)
    for step in range(done + 1, steps + 1):
        torch.manual_seed(step)
        drawn = torch.randint(len(strips), (BATCH,))
        batch = torch.from_numpy(np.stack([strips[at] for at in drawn.tolist()])).float()
        losses = _losses(forward(_varied(batch)), *(each[drawn] for each in labels))
        net.zero_grad()
        losses.sum().backward()
        pace = min(step / WARM_UP_STEPS, 1, 1.25 * (steps + 1 - step) / steps)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
        recent += losses.detach() / CHECKPOINT_STEPS
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save([step, *(each.state_dict() for each in [net, *optimisers])], checkpoint)
            axes = {"strips": {0: "spans"}, "findings": {0: "spans"}}
            export_net(copy.deepcopy(net).eval(), (2, ROWS, ROW_VALUES), axes, out)
            print(f"{time.strftime('%X')} {step}/{steps} {recent.numpy().round(3)}", flush=True)
            recent.zero_()


def _is_hidden(name: str, weights: Any) -> bool:
    return weights.ndim in (2, 4) and not name.startswith(("out", "facts", "above"))


def _losses(said: Any, truths: Any, weights: Any, rises: Any) -> Any:
    """Of the arch's odds, its ends, the plastic along it and its height."""
    wrongness = binary_cross_entropy_with_logits(said[:, 2:], truths.float(), reduction="none")
    own, ends, along = wrongness.split([1, END_TRUTHS, ROWS // 2], dim=1)
    is_near = rises.abs() < MAX_RISE
    log_errors = said[is_near, 1].clamp(-4, 1)
    laplace = (said[is_near, 0] - rises[is_near]).abs() * torch.exp(-log_errors) + log_errors
    own = own[:, 0] * weights.clamp(max=3)
    return torch.stack([own.mean(), ends.mean(), 0.7 * along.mean(), 0.15 * laplace.sum() / BATCH])


def _varied(strips: Any) -> Any:
    """In other light and with other grain. The colours' order is no clue here, so it varies too."""
    maps, colours = strips[..., : CELLS * MAPS], strips[..., CELLS * MAPS :][..., : CELLS * COLOURS]
    count = len(strips)
    mixing = torch.eye(3)[torch.rand(count, 3).argsort()] + 0.08 * torch.randn(count, 3, 3)
    mixing *= torch.exp(0.2 * torch.randn(count, 1, 1))
    mixed = (colours.reshape(count, -1, 3) @ mixing).reshape(colours.shape)
    mixed.addcmul_(6 * torch.rand(count, 1, 1) ** 2, torch.randn(colours.shape[1:]))
    colours.copy_(mixed.add_(8 * torch.randn(count, 1, 1)).clamp_(0, 255))
    maps.addcmul_(MAP_NOISE * torch.rand(count, 1, 1) ** 2, torch.randn(maps.shape[1:]))
    maps[: int(PHOTO_ONLY * count)] = 0
    return strips


if __name__ == "__main__":
    main()
