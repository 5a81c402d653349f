"""Hints, reviews and the computer's moves run in processes that give way to photos and frames.

In a thread, a search would hold Python's lock, for which a referee waits after every OpenCV call.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context, parent_process, reduction
from types import ModuleType
from typing import TypeVar

from blocksight.engine.errors import BlocksightError

NICENESS = 10

Result = TypeVar("Result")

# A game holds the module of its rules.
reduction.register(ModuleType, lambda module: (import_module, (module.__name__,)))


class Searchers:
    """Up to `most` processes, each started when it is first needed."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def run(self, work: Callable[[], Result]) -> Result:
        """`work` must pickle. Raises what it raises, and `busy` if its process was killed."""
        with self._lock:
            pool = self._pool or ProcessPoolExecutor(self._most, get_context("spawn"), _step_back)
            self._pool = pool
        try:
            return pool.submit(work).result()
        except BrokenExecutor:
            self._pool = None
            raise BlocksightError("busy", "The search was interrupted. Ask again.") from None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


def _step_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if sys.platform != "win32":
        os.nice(NICENESS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = parent_process()
    assert parent
    parent.join()
    os._exit(0)
