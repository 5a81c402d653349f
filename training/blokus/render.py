"""Render the pools of training scenes: python -m training.blokus.render"""

from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from training.blokus.dataset import (
    Example,
    render_duo_example,
    render_example,
    render_low_example,
    render_messy_example,
    render_shard,
)

CACHE = Path(".cache/blokus")


@dataclass(frozen=True)
class Pool:
    folder: Path
    render: Callable[[int], Example]
    training: range
    validation: range = range(2)


ALL_BOARDS = Pool(CACHE / "scenes", render_example, range(2, 80))
DUO_BOARDS = Pool(CACHE / "duo-scenes", render_duo_example, range(2, 60))
LOW_BOARDS = Pool(CACHE / "low-scenes", render_low_example, range(1, 22), range(1))
MESSY_BOARDS = Pool(CACHE / "messy-scenes", render_messy_example, range(1, 41), range(1))


def render_scenes(pools: Iterable[Pool]) -> None:
    with ProcessPoolExecutor(2) as workers:
        for pool in pools:
            pool.folder.mkdir(parents=True, exist_ok=True)
            shards = [*pool.validation, *pool.training]
            list(workers.map(partial(render_shard, pool.folder, pool.render), shards))


if __name__ == "__main__":
    render_scenes([ALL_BOARDS, DUO_BOARDS, LOW_BOARDS, MESSY_BOARDS])
