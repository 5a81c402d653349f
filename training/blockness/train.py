"""Render the scenes and train the Block Ness nets: python -m training.blockness.train

Examples and checkpoints are kept in .cache/blockness, and a stopped run goes on from there.
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.detect import rectify, volume
from blocksight.vision.blockness.detect.light import COLD
from blocksight.vision.blockness.locate import MODELS, colour_planes
from training import fine_tuning
from training.blockness import losses, nets
from training.blockness.examples import Example, arch_labels, make_example, make_other_board
from training.blockness.surfaces import clouds
from training.export import export_net

CHECKPOINT_STEPS = 100
HOLE_CROP, HOLE_BATCH, ARCH_BATCH = 112, 12, 4
# Each step changes a layer by about this share of its size.
RATES = {"holes": 0.004, "features": 0.003, "arches": 0.01}
FEATURE_LOSS_WEIGHT = 0.5
BOARD_REPEATS = 3
# Of the examples: under a coloured lamp, and partly in a hard shadow.
LAMP_SHARE, SHADOW_SHARE = 0.3, 0.2

Losses = Callable[[Any, Any, np.random.Generator], dict[str, Any]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scenes", type=int, default=16000)
    parser.add_argument("--boards", type=int, default=1000, help="of Blokus, as what is no lake")
    parser.add_argument("--hole-steps", type=int, default=5000)
    parser.add_argument("--arch-steps", type=int, default=12000)
    parser.add_argument("--pace", type=float, default=1, help="less than 1 suits a short run")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=Path(".cache/blockness"))
    parser.add_argument("--start", type=Path, default=MODELS, help="the nets to go on from, if any")
    parser.add_argument("--out", type=Path, default=MODELS)
    args = parser.parse_args()
    for folder in (args.cache, args.out):
        folder.mkdir(parents=True, exist_ok=True)
    with Pool(args.threads) as pool:
        # Seeds below a million are left for tests and measurements.
        seeds = range(10**6, 10**6 + args.scenes)
        files = pool.map(partial(_example_file, args.cache, make_example), seeds, chunksize=4)
        seeds = range(9 * 10**6, 9 * 10**6 + args.boards)
        boards = pool.map(partial(_example_file, args.cache, make_other_board), seeds, chunksize=4)
    torch.set_num_threads(1)
    torch.manual_seed(args.seed)
    cv2.setNumThreads(1)
    lakes = [file for file in files if "arches" in np.load(file)]
    train(
        {"holes": nets.HoleNet()},
        _hole_losses,
        files + BOARD_REPEATS * boards,
        HOLE_BATCH,
        args.hole_steps,
        args,
    )
    pair = {"features": nets.FeatureNet(), "arches": nets.ArchNet()}
    train(pair, _arch_losses, lakes, ARCH_BATCH, args.arch_steps, args)


def _example_file(cache: Path, make: Callable[[int], Example], seed: int) -> Path:
    file = cache / f"{seed}.npz"
    if not file.exists():
        np.savez_compressed(file.with_suffix(".part.npz"), **make(seed))
        file.with_suffix(".part.npz").replace(file)
    return file


def train(
    named: dict[str, Any], losses_of: Losses, files: list[Path], batch: int, steps: int, args: Any
) -> None:
    """Train some nets together, on `batch` of the example `files` a step."""
    together = torch.nn.ModuleDict(named)
    for name, net in named.items():
        if (shipped := args.start / f"{name}.onnx").exists():
            fine_tuning.load_shipped(net, shipped, _input_shape(net))
        if isinstance(net, nets.UNet):
            net.to(memory_format=torch.channels_last)
    optimisers, done = (
        fine_tuning.scaled_optimisers([(net, RATES[name]) for name, net in named.items()]),
        0,
    )
    checkpoint = args.cache / f"{'-'.join(named)}-{args.seed}.pt"
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for owner, state in zip([together, *optimisers], states, strict=True):
            owner.load_state_dict(state)

    def learn(rng: np.random.Generator) -> dict[str, float]:
        torch.set_flush_denormal(True)
        found = losses_of(together, np.load(files[rng.integers(len(files))]), rng)
        (torch.stack([*found.values()]).sum() / batch).backward()
        return {name: value.item() for name, value in found.items()}

    recent: list[dict[str, float]] = []
    threads = ThreadPoolExecutor(args.threads)
    for step in range(done + 1, steps + 1):
        together.zero_grad()
        recent += threads.map(learn, np.random.default_rng([args.seed, step]).spawn(batch))
        torch.nn.utils.clip_grad_norm_(together.parameters(), 5)
        # Warm up, hold, then fall to nothing over the last two thirds.
        pace = min(step / 100, 1, 1.5 * (steps + 1 - step) / steps)
        fine_tuning.step(optimisers, args.pace * pace)
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            states = [each.state_dict() for each in [together, *optimisers]]
            torch.save([step, *states], checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            for name, net in named.items():
                _export(net, args.out / f"{name}.onnx")
            means = (f"{name} {np.mean([each[name] for each in recent]):.3f}" for name in recent[0])
            print(time.strftime("%X"), f"{step}/{steps}", *means, flush=True)
            recent.clear()


def _recolouring(rng: np.random.Generator) -> Floats:
    """With what the reader leaves of a warm or a cold lamp."""
    cast = np.exp(COLD * rng.normal(0, 0.2) * (rng.random() < LAMP_SHARE))
    return np.asarray((np.eye(3) + rng.normal(0, 0.05, (3, 3))) * cast * rng.uniform(0.8, 1.25))


def _recoloured(bgr: Floats, mixing: Floats, rng: np.random.Generator) -> Floats:
    mixed = cv2.transform(bgr.astype(np.float32), mixing)
    if rng.random() < SHADOW_SHARE:
        edge = clouds(rng, mixed.shape[1::-1], 2) / rng.uniform(0.02, 0.3)
        depth = rng.uniform(0.3, 0.9) * (1 - COLD * rng.uniform(0, 0.3))  # the sky lights shade
        mixed *= np.exp(-edge.clip(0, 1)[..., None] * depth)
    if rng.random() < LAMP_SHARE:  # a channel that the lamp starved comes back grainy
        grain = cv2.blur(rng.standard_normal(mixed.shape[:2], np.float32), (2, 2))
        mixed[..., rng.choice([0, 0, 2])] += grain * rng.uniform(0, 14)
    mixed = (mixed + rng.uniform(-14, 8)).clip(0, 255)
    return np.asarray(255 * cv2.pow(mixed / 255, np.exp(rng.normal(0, 0.08))), np.float32)


def _batch_of_one(planes: Floats) -> Any:
    return torch.from_numpy(planes)[None].float().contiguous(memory_format=torch.channels_last)


def _hole_losses(named: Any, example: Any, rng: np.random.Generator) -> dict[str, Any]:
    labels, half = example["holes"], HOLE_CROP // 2
    top, left = np.rint(rng.beta(2, 2, 2) * (np.array(labels.shape) - half)).astype(int)
    bgr = cv2.imdecode(example["photo"], cv2.IMREAD_COLOR)[2 * top :, 2 * left :]
    bgr = _recoloured(bgr[:HOLE_CROP, :HOLE_CROP], _recolouring(rng), rng)
    logits = named["holes"](_batch_of_one(colour_planes(bgr)))
    return losses.hole_losses(logits, _batch_of_one(labels[None, top:, left:][:, :half, :half]))


def _arch_losses(named: Any, file: Any, rng: np.random.Generator) -> dict[str, Any]:
    example = {name: file[name] for name in file if name not in ("photo", "holes")}
    mixing, labels = _recolouring(rng), example["features"].astype(np.float32)
    labels[..., volume.PAINT] = (labels[..., volume.PAINT] @ mixing.T).clip(
        0, 255 - labels[..., :1]
    )
    # The reader's idea of the camera is a little off.
    eye = example["eye"] * (1, 1, rng.normal(1, 0.015)) + rng.normal(0, rng.uniform(0, 0.5), 3)
    bgr = _recoloured(example["rectified"], mixing, rng)
    planes = rectify.net_input(bgr, eye * volume.PIXELS_PER_PITCH)
    logits = named["features"].logits(_batch_of_one(planes))
    places = volume.sample_places(eye, example["first"], example["is_open"].shape)
    grid = (places * volume.PIXELS_PER_PITCH + 0.5) * 2 / bgr.shape[1::-1] - 1
    samples = torch.nn.functional.grid_sample(
        nets.FeatureNet.maps(logits.contiguous()),
        torch.from_numpy(grid).float().reshape(1, len(grid), -1, 2),
        align_corners=False,
    )
    stacked = samples[0].transpose(0, 1).reshape(-1, *places.shape[1:4])
    viewing = torch.from_numpy(volume.viewing_planes(places))
    outputs = named["arches"](torch.cat([stacked, viewing])[None])[0]
    dense = losses.feature_losses(logits, torch.from_numpy(labels).permute(2, 0, 1)[None])
    return {
        **losses.arch_losses(outputs, *map(torch.from_numpy, arch_labels(example))),
        **{name: FEATURE_LOSS_WEIGHT * value for name, value in dense.items()},
    }


def _input_shape(net: Any) -> tuple[int, ...]:
    if isinstance(net, nets.UNet):
        return 1, net.down[0][0].in_channels, 64, 64
    return 1, len(volume.SAMPLE_OFFSETS) * volume.FEATURES + 3, volume.SLICES, 12, 12


def _export(net: Any, file: Path) -> None:
    shape = _input_shape(net)
    last = len(shape) - 1
    sizes = {"input": {last - 1: "height", last: "width"}, "output": {last - 1: "y", last: "x"}}
    export_net(net.eval(), shape, sizes, file)
    net.train()


if __name__ == "__main__":
    main()
