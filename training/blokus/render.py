"""Render the pool of training scenes: python -m training.blokus.render"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from training.blokus.dataset import render_shard

SCENES = Path(".cache/blokus/scenes")
VALIDATION_SHARDS, TRAINING_SHARDS = range(2), range(2, 80)


def render_scenes() -> None:
    SCENES.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(2) as workers:
        list(workers.map(partial(render_shard, SCENES), [*VALIDATION_SHARDS, *TRAINING_SHARDS]))


if __name__ == "__main__":
    render_scenes()
