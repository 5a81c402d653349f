"""Working through many photos: on every core, in order, and with a progress bar."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from blocksight.cli.flags import expanded
from blocksight.engine.errors import BlocksightError
from blocksight.reading.folders import photos_in

# Each worker may hold a decoded photo, and more than this wait on Python's lock anyway.
MAX_WORKERS = 8
PROGRESS_FROM_PHOTOS = 4

Job = TypeVar("Job")
Done = TypeVar("Done")


def photo_files(
    names: Iterable[str], with_films: bool = False
) -> list[str | tuple[str, BlocksightError]]:
    """With each folder replaced by its photos, or by its name and what is wrong with it."""
    files: list[str | tuple[str, BlocksightError]] = []
    for name in expanded(names):
        try:
            is_folder = name and Path(name).is_dir()
            files += map(str, photos_in(Path(name), with_films)) if is_folder else [name]
        except BlocksightError as error:
            files.append((name, error))
    return files


def in_order(work: Callable[[Job], Done], jobs: Sequence[Job]) -> Iterator[Done]:
    """Never far ahead of what has been taken, so that memory stays flat."""
    from tqdm import tqdm

    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    is_quiet = len(jobs) < PROGRESS_FROM_PHOTOS or not sys.stderr.isatty()
    started: deque[Future[Done]] = deque()
    with (
        ThreadPoolExecutor(workers) as pool,
        tqdm(total=len(jobs), unit="photo", leave=False, disable=is_quiet) as bar,
    ):
        for number in range(len(jobs)):
            while len(started) <= 2 * workers and number + len(started) < len(jobs):
                started.append(pool.submit(work, jobs[number + len(started)]))
            done = started.popleft().result()
            bar.clear()  # so that the answer is not printed into the bar
            yield done
            bar.update()
            bar.refresh()
