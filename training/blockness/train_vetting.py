"""Train the vetting net on the arch net's maps: python -m training.blockness.train_vetting

Run it again whenever the arch net changes. A stopped run keeps the scenes that it has read.
"""

import argparse
from typing import Any

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from blocksight.vision.blockness.vetting import POINTS, SIGNS, VETTING_NET
from training.blockness.shards import load_shards
from training.blockness.vetting_examples import Candidates, make_candidates
from training.blockness.vetting_net import VettingNet
from training.export import export_net
from training.muon import Muon
from training.precision import in_half_precision

FIRST_SEED = 90_000_000  # the arch net must not have seen these scenes
BATCH, WARM_UP_STEPS = 1024, 50
NOISE = 0.2  # without it the net soon knows its examples by heart


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=1600)
    parser.add_argument("--steps", type=int, default=4000)
    args = parser.parse_args()
    seeds = range(FIRST_SEED, FIRST_SEED + args.scenes)
    net = train(load_shards("candidates", make_candidates, seeds), args.steps)
    export_net(net, (2, POINTS, SIGNS), {"signs": {0: "spans"}, "odds": {0: "spans"}}, VETTING_NET)


def train(scenes: list[Candidates], steps: int) -> Any:
    torch.manual_seed(0)
    signs, is_there, weights = (
        torch.from_numpy(np.concatenate([getattr(each, name) for each in scenes]))
        for name in ("signs", "is_there", "weights")
    )
    net = VettingNet()
    hidden = [each for each in net.parameters() if each.ndim == 2 and len(each) > 1]
    others = [each for each in net.parameters() if all(each is not h for h in hidden)]
    optimisers = [Muon(hidden, lr=0.01), torch.optim.AdamW(others, lr=0.003)]
    forward, noise = in_half_precision(net), torch.randn(16 * BATCH, POINTS, SIGNS)
    for step in range(steps):
        drawn = torch.randint(len(signs), (BATCH,))
        blur = NOISE * torch.rand(BATCH, 1, 1) * noise[torch.randint(len(noise), (BATCH,))]
        odds = forward(signs[drawn] + blur)[:, 0]
        net.zero_grad()
        binary_cross_entropy_with_logits(odds, is_there[drawn].float(), weights[drawn]).backward()
        pace = min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
    return net


if __name__ == "__main__":
    main()
