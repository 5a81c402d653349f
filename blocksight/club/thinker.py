"""Where the computer thinks: in a process of its own, which gives way to photos and frames."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context, parent_process
from typing import Any

from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.games import coach_of
from blocksight.games.protocol import Placement
from blocksight.model.game import Game

NICENESS = 10


class Thinker:
    """One move at a time. The process starts with the first, and ends with this one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: ProcessPoolExecutor | None = None

    def move(self, game: Game, colour: str, seed: int) -> Placement | None:
        """At the colour's level. Raises what a hint raises, and `busy`."""
        hint, level = coach_of(game.name).hint, game.computer[colour]
        with self._lock:
            self._worker = self._worker or ProcessPoolExecutor(1, get_context("spawn"), _step_back)
            try:
                return self._worker.submit(hint, game.record, colour, game.seated, level, seed).result()
            except BrokenExecutor:
                self._worker = None
                raise BlocksightError("busy", "The computer was interrupted. Ask again.") from None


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
