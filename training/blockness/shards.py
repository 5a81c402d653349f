"""Examples that depend on the arch net, made once for each version of it and kept in .cache."""

import hashlib
import pickle
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from blocksight.vision.blockness.view import ARCH_NET

SCENES_PER_SHARD = 100
Example = TypeVar("Example")


def cache_folder() -> Path:
    folder = Path(".cache/blockness", hashlib.sha256(ARCH_NET.read_bytes()).hexdigest()[:12])
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def load_shards(name: str, make: Callable[[int], Example | None], seeds: range) -> list[Example]:
    cache, found = cache_folder(), []
    with get_context("spawn").Pool(2) as pool:
        for first in seeds[::SCENES_PER_SHARD]:
            shard = cache / f"{name}-{first}.pickle"
            if not shard.exists():
                made = pool.map(make, range(first, first + SCENES_PER_SHARD), 2)
                shard.with_suffix(".part").write_bytes(pickle.dumps([e for e in made if e]))
                shard.with_suffix(".part").replace(shard)
            found += pickle.loads(shard.read_bytes())
            print(f"{len(found)} scenes", flush=True)
    return found
