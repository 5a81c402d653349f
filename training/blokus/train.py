"""Rebuild the shipped Blokus models, two at a time: python -m training.blokus.train

A stopped run goes on from its last checkpoint. Delete .cache/blokus to start afresh.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from training import fine_tuning
from training.blokus.dataset import load_shards
from training.blokus.lessons import LESSONS
from training.blokus.render import CACHE, render_scenes
from training.export import export_net
from training.muon import Muon
from training.precision import in_half_precision

SEED = 0
CHECKPOINT_STEPS = 1000
WARM_UP_STEPS = 100
MUON_RATE, ADAM_RATE, FINE_TUNING_RATE = 0.02, 0.004, 0.004
INPUT_SHAPE = 1, 3, 64, 64


def train(name: str) -> None:
    """Train one net, and ship the checkpoint that gets most whole validation boards right."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(SEED)
    lesson, checkpoint = LESSONS[name], CACHE / f"{name}.pt"
    pool = lesson.pool
    examples = list(load_shards(pool.folder, pool.training))
    boards = [one for one in load_shards(pool.folder, pool.validation) if one.labels is not None]
    net = lesson.new_net()
    if lesson.goes_on_from:
        fine_tuning.load_shipped(fine_tuning.without_norms(net), lesson.goes_on_from, INPUT_SHAPE)
        optimisers = fine_tuning.scaled_optimisers([(net, FINE_TUNING_RATE)])
    else:
        optimisers = _optimisers(net)
    forward = in_half_precision(net.to(memory_format=torch.channels_last))
    parts, done, best = [net, *optimisers], 0, 0
    if checkpoint.exists():
        done, best, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    def learn(rng: np.random.Generator) -> None:
        torch.set_flush_denormal(True)
        lesson.loss(forward, rng, examples).backward()

    threads = ThreadPoolExecutor(lesson.batches)
    for step in range(done + 1, lesson.steps + 1):
        pace = min(step / WARM_UP_STEPS, 1, 1.25 * (1.002 - step / lesson.steps))
        net.zero_grad()
        list(threads.map(learn, np.random.default_rng([SEED, step]).spawn(lesson.batches)))
        fine_tuning.step(optimisers, pace)
        if step % CHECKPOINT_STEPS == 0:
            with torch.no_grad():
                right = sum(lesson.gets_right(net.eval(), board) for board in boards)
            print(f"{name} step {step}: {right} of {len(boards)} boards right", flush=True)
            if right >= best - len(boards) // 50:  # within the noise, the later one is better
                best = max(best, right)
                _export(net, lesson.model_file)
            torch.save((step, best, [part.state_dict() for part in parts]), checkpoint)
            net.train()


def _optimisers(net: nn.Module) -> list[torch.optim.Optimizer]:
    hidden = [weight for weight in net.parameters() if weight.ndim == 4][:-1]
    others = [weight for weight in net.parameters() if all(weight is not h for h in hidden)]
    return [Muon(hidden, MUON_RATE), torch.optim.Adam(others, ADAM_RATE)]


def _export(net: nn.Module, file: Path) -> None:
    sizes = {"picture": {2: "height", 3: "width"}, "map": {2: "rows", 3: "columns"}}
    export_net(net, INPUT_SHAPE, sizes, file, opset=17)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=LESSONS, help="train just this net")
    only = parser.parse_args().only
    names = [only] if only else list(LESSONS)
    render_scenes({LESSONS[name].pool for name in names})
    with ProcessPoolExecutor(2, get_context("spawn")) as workers:
        for is_second in (False, True):  # a net that goes on from another waits for it
            list(
                workers.map(train, [n for n in names if bool(LESSONS[n].goes_on_from) == is_second])
            )


if __name__ == "__main__":
    main()
