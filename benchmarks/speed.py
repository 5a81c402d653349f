"""How long one photo takes, and how that grows with many: python -m benchmarks.speed PHOTO"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import cv2

from benchmarks.memory import megabytes
from blocksight import read_photo
from blocksight.vision.photo import load_photo

ROUNDS = 15


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def from_the_shell(photo: str, count: int) -> tuple[float, float]:
    """Seconds and peak megabytes of one command that reads the photo so many times."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "blocksight", "read", "--json", *[photo] * count]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - started, megabytes(usage.ru_maxrss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    photo = parser.parse_args().photo
    # First, while this process is small: a child starts with its parent's peak.
    for count in (1, 20, 200):
        took, peak = from_the_shell(photo, count)
        print(f"blocksight read, {count:3} photos{took:8.2f} s{peak:6.0f} MB")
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
