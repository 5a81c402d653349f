"""Render the scenes and train the hole and arch nets: python -m training.blockness.train

Examples and checkpoints are kept in .cache/blockness, and a stopped run goes on from there.
"""

import argparse
import copy
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness import plan
from training.blockness import nets
from training.blockness.examples import Example, make_examples
from training.blockness.warm_start import load_shipped
from training.export import export_net
from training.muon import Muon
from training.precision import in_half_precision

SCENES_PER_SHARD = 100
CHECKPOINT_STEPS = 500
# This share of the arch net's crops is the most tangled of a few: that is where it errs.
TANGLE_SHARE, PLACES_TRIED = 0.7, 3
MODELS = Path(plan.__file__).parent


@dataclass(frozen=True)
class Recipe:
    name: str
    build: Callable[[], Any]
    losses: Callable[[Any, Any], dict[str, Any]]
    planes: int
    crop: int
    batch: int


HOLES = Recipe("holes", nets.hole_net, nets.hole_losses, planes=3, crop=112, batch=16)
ARCHES = Recipe("arches", nets.arch_net, nets.arch_losses, planes=9, crop=160, batch=6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scenes", type=int, default=4000)
    parser.add_argument("--hole-steps", type=int, default=3000)
    parser.add_argument("--arch-steps", type=int, default=26000)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=Path(".cache/blockness"))
    parser.add_argument("--out", type=Path, default=MODELS)
    parser.add_argument(
        "--go-on-from", type=Path, metavar="ARCHES.onnx", help="train only that net"
    )
    args = parser.parse_args()
    args.cache.mkdir(parents=True, exist_ok=True)
    pairs = load_examples(args.seed, args.scenes, args.cache, args.threads)
    torch.set_num_threads(args.threads)
    cv2.setNumThreads(1)
    if not args.go_on_from:
        train(
            HOLES, [holes for holes, _ in pairs], args.hole_steps, args.seed, args.cache, args.out
        )
    plans = [arches for _, arches in pairs if arches]
    train(ARCHES, plans, args.arch_steps, args.seed, args.cache, args.out, args.go_on_from)


def load_examples(
    seed: int, scenes: int, cache: Path, processes: int
) -> list[tuple[Example, Example | None]]:
    pairs = []
    with Pool(processes) as pool:
        for first in range(0, scenes, SCENES_PER_SHARD):
            # Seeds below a million are left for tests and measurements.
            seeds = range(
                seed * 10**6 + first, seed * 10**6 + min(first + SCENES_PER_SHARD, scenes)
            )
            shard = cache / f"scenes-{seeds.start}-{seeds.stop}.pickle"
            if not shard.exists():
                part = shard.with_suffix(".part")
                part.write_bytes(pickle.dumps(pool.map(make_examples, seeds, chunksize=2)))
                part.replace(shard)
            pairs += pickle.loads(shard.read_bytes())
            print(f"{time.strftime('%X')} {len(pairs)} scenes", flush=True)
    return pairs


def train(
    recipe: Recipe,
    examples: list[Example],
    steps: int,
    seed: int,
    cache: Path,
    out: Path,
    start: Path | None = None,
) -> None:
    torch.manual_seed(seed)
    net = recipe.build().to(memory_format=torch.channels_last)
    optimisers, forward = _optimisers(net), in_half_precision(net)
    checkpoint, done = cache / f"{recipe.name}.pt", 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for owner, state in zip([net, *optimisers], states, strict=True):
            owner.load_state_dict(state)
    elif start:
        batches = [_batch(recipe, examples, np.random.default_rng([seed, 0, n])) for n in range(8)]
        load_shipped(net, start, torch.cat([inputs for inputs, _ in batches]))
    recent: dict[str, float] = {}
    for step in range(done + 1, steps + 1):
        inputs, labels = _batch(recipe, examples, np.random.default_rng([seed, step]))
        losses = recipe.losses(forward(inputs), labels)
        net.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 5)
        # Warm up, hold, then fall to nothing over the last half.
        pace = min(step / 50, 1, 2 * (steps + 1 - step) / steps)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
        recent = {k: 0.98 * recent.get(k, v.item()) + 0.02 * v.item() for k, v in losses.items()}
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save([step, *(each.state_dict() for each in [net, *optimisers])], checkpoint)
            _export(recipe, net, out)
            shown = " ".join(f"{name} {value:.3f}" for name, value in recent.items())
            print(f"{time.strftime('%X')} {recipe.name} {step}/{steps} {shown}", flush=True)


def _optimisers(net: Any) -> list[Any]:
    kernels: list[Any] = []
    others: list[Any] = []
    for name, weights in net.named_parameters():
        (kernels if weights.ndim == 4 and not name.startswith("out") else others).append(weights)
    return [Muon(kernels, lr=0.015), torch.optim.AdamW(others, lr=0.004, weight_decay=0)]


def _batch(recipe: Recipe, examples: list[Example], rng: np.random.Generator) -> tuple[Any, Any]:
    crops = [
        _crop(recipe, examples[i], rng) for i in rng.integers(len(examples), size=recipe.batch)
    ]
    inputs, labels = (torch.from_numpy(np.stack(each)) for each in zip(*crops, strict=True))
    return inputs.contiguous(memory_format=torch.channels_last), labels.float()


def _crop(recipe: Recipe, example: Example, rng: np.random.Generator) -> tuple[Floats, Floats]:
    side = recipe.crop
    spare = (np.array(example.bgr.shape[:2]) - side).clip(0)
    # Mostly from the middle, where the lake is; by whole pitches, to keep the holes' phase.
    pitches = np.rint(rng.beta(2, 2, (PLACES_TRIED, 2)) * spare / plan.PIXELS_PER_PITCH)
    places = pitches.astype(int) * plan.PIXELS_PER_PITCH
    top, left = places[0]
    if recipe is ARCHES and rng.random() < TANGLE_SHARE:
        rims = example.labels[..., plan.RIM]
        top, left = max(
            places, key=lambda at: rims[at[0] // 2 :, at[1] // 2 :][: side // 2, : side // 2].sum()
        )
    bgr = np.zeros((side, side, 3), np.float32)
    labels = np.zeros((side // 2, side // 2, example.labels.shape[2]), np.float32)
    labels[..., 0] = 255 * (recipe is ARCHES)
    for whole, crop, scale in ((example.bgr, bgr, 1), (example.labels, labels, 2)):
        window = whole[top // scale :, left // scale :][: len(crop), : len(crop)]
        crop[: window.shape[0], : window.shape[1]] = window
    mixing = (np.eye(3) + rng.normal(0, 0.05, (3, 3))) * rng.uniform(0.8, 1.2)
    bgr = (cv2.transform(bgr, mixing) + rng.uniform(-12, 12)).clip(0, 255)
    if recipe is HOLES:
        return plan.colour_planes(bgr), labels.transpose(2, 0, 1)
    paint = labels[..., plan.PAINT] @ mixing.T
    labels[..., plan.PAINT] = paint.clip(0, 255 - labels[..., :1])
    return plan.net_input(bgr, example.nadir - (left, top, 0)), labels.transpose(2, 0, 1)


def _export(recipe: Recipe, net: Any, out: Path) -> None:
    sizes = {"picture": {2: "height", 3: "width"}, "maps": {2: "rows", 3: "columns"}}
    file = out / f"{recipe.name}.onnx"
    export_net(copy.deepcopy(net).eval(), (1, recipe.planes, 64, 64), sizes, file)


if __name__ == "__main__":
    main()
