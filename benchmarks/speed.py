"""How long one photo takes, and how that grows with many: python -m benchmarks.speed PHOTO"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2

from benchmarks.memory import megabytes
from blocksight import read_photo
from blocksight.vision.photo import load_photo

ROUNDS = 15


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def from_the_shell(photo: str, count: int, verb: str) -> tuple[float, float]:
    """Seconds and peak megabytes of one command on a folder of so many different copies."""
    with TemporaryDirectory() as folder:
        for number in range(count):
            Path(folder, f"{number}.jpg").write_bytes(Path(photo).read_bytes() + bytes(number))
        command = [sys.executable, "-m", "blocksight", verb, "--json", folder]
        started = time.perf_counter()
        environment = {**os.environ, "BLOCKSIGHT_DATA": str(Path(folder, "data"))}
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        _, _, usage = os.wait4(process.pid, 0)
        return time.perf_counter() - started, megabytes(usage.ru_maxrss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--counts", type=int, nargs="*", default=(1, 20, 200), help="of photos")
    args = parser.parse_args()
    photo = args.photo
    # First, while this process is small: a child starts with its parent's peak.
    for verb, count in product(("read", "add"), args.counts):
        took, peak = from_the_shell(photo, count, verb)
        print(f"blocksight {verb:4}, {count:3} photos{took:8.2f} s{peak:6.0f} MB")
    works: dict[str, Callable[[], object]] = {
        "cv2.imread": lambda: cv2.imread(photo),
        "our decode alone": lambda: load_photo(photo),
        "read_photo, warm": lambda: read_photo(photo).to_dict(),
    }
    rounds = [[seconds(work) for work in works.values()] for _ in range(ROUNDS + 1)][1:]
    medians = [median(column) for column in zip(*rounds, strict=True)]
    for name, took in zip(works, medians, strict=True):
        print(f"{name:27}{1000 * took:8.0f} ms{took / medians[0]:5.2f} of imread")


if __name__ == "__main__":
    main()
