"""Clubs take turns at slow work, so that none can keep the others waiting."""

import threading
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from blocksight.engine.errors import BlocksightError

# The whole line is as long as that of so many clubs.
_FULL_LINES = 4


class Turns:
    """`places` jobs run at once, `share` of them for one club, which may have `length` in line."""

    def __init__(self, places: int, share: int, length: int) -> None:
        self._places, self._share, self._length = places, share, length
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[threading.Event]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, club: str) -> Iterator[None]:
        """Raises `busy` if the line is full."""
        called = threading.Event()
        with self._lock:
            own = self._running[club] + len(self._waiting.get(club, ()))
            everyones = sum(map(len, self._waiting.values()))
            if own >= self._length or everyones >= _FULL_LINES * self._length:
                raise BlocksightError("busy", "Busy: many are waiting. Retry in a few seconds.")
            self._waiting.setdefault(club, deque()).append(called)
            self._call_next()
        called.wait()
        try:
            yield
        finally:
            with self._lock:
                self._running -= Counter([club])
                self._call_next()

    def _call_next(self) -> None:
        """The club with least under way goes first, and then to the back of the line."""
        club = min(self._waiting, key=self._running.__getitem__, default=None)
        if club is None or self._running[club] >= self._share:
            return
        if self._running.total() < self._places:
            line = self._waiting.pop(club)
            line.popleft().set()
            self._running[club] += 1
            if line:
                self._waiting[club] = line
