"""How much one address may ask of a server, and how many live tables the server follows."""

import math
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address, ip_network
from time import monotonic, time
from typing import NamedTuple

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from blocksight.engine.errors import BlocksightError


class Rate(NamedTuple):
    most: str
    refusal: str


# A school has one address, so these leave room for a few classes at once.
NEW_CLUBS = Rate("100 per hour", "Too many clubs were begun from your network")
UPLOADS = Rate("2000 per hour", "Too many files were sent from your network")
WRONG_CODES = Rate(
    "30 per 10 minutes", "Too many wrong codes were typed, but the QR code still works"
)
ALL_WRONG_CODES = WRONG_CODES._replace(most="300 per 10 minutes")
# Each holds one of the server's threads.
UPLOADS_AT_ONCE = 100
LIVE_TABLES, LIVE_TABLES_OF_A_CLUB = 40, 12
# A table counts as live for so long after a frame.
LIVE_SECONDS = 60
# One subscriber gets this many leading bits of an IPv6 address, and can choose the rest.
_IPV6_NETWORK_BITS = 64


class RateError(BlocksightError):
    def __init__(self, message: str, seconds: float) -> None:
        self.seconds = max(1, math.ceil(seconds))
        minutes = math.ceil(self.seconds / 60)
        wait = f"{minutes} minutes" if minutes > 1 else "a minute"
        super().__init__("rate-limited", f"{message}. Try again in {wait}.")


class CrowdedError(RateError):
    """Refused without waiting for the body, which would take yet another thread."""


def network_of(address: str | None) -> str:
    try:
        parsed = ip_address(address or "")
    except ValueError:
        return "unknown"
    if parsed.version == 4:
        return str(parsed)
    return str(parsed.ipv4_mapped or ip_network((int(parsed), _IPV6_NETWORK_BITS), strict=False))


class Rates:
    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())
        self._lock, self._guessing = threading.Lock(), threading.Lock()
        self._under_way: Counter[str] = Counter()
        self._frame_at: dict[tuple[str, str], float] = {}

    def spend(self, rate: Rate, network: str) -> None:
        """Raises `rate-limited`."""
        if not self._limiter.hit(parse(rate.most), rate.refusal, network):
            raise self._refusal(rate, network)

    @contextmanager
    def guess(self, network: str) -> Iterator[None]:
        """Counts if the block fails. Past the limit it does not run, even for the right code."""
        budgets = (WRONG_CODES, network), (ALL_WRONG_CODES, "all")
        with self._guessing:
            for rate, whose in budgets:
                if not self._limiter.test(parse(rate.most), rate.refusal, whose):
                    raise self._refusal(rate, whose)
            try:
                yield
            except BlocksightError:
                for budget in budgets:
                    self.spend(*budget)
                raise

    @contextmanager
    def under_way(self, network: str) -> Iterator[None]:
        with self._lock:
            if self._under_way[network] >= UPLOADS_AT_ONCE:
                raise CrowdedError("Too many uploads from your network are under way", 1)
            self._under_way[network] += 1
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= Counter([network])

    def follow(self, club_id: str, table_id: str) -> None:
        """Count a frame. Raises `too-many-tables` if it would begin one live table too many."""
        with self._lock:
            now = monotonic()
            live = {table: at for table, at in self._frame_at.items() if now - at < LIVE_SECONDS}
            own = sum(club == club_id for club, _ in live)
            is_full = own >= LIVE_TABLES_OF_A_CLUB or len(live) >= LIVE_TABLES
            if is_full and (club_id, table_id) not in live:
                raise BlocksightError(
                    "too-many-tables",
                    f"This server follows {LIVE_TABLES} live cameras at once, and "
                    f"{LIVE_TABLES_OF_A_CLUB} of one club. Take a photo after each move instead.",
                )
            self._frame_at = live | {(club_id, table_id): now}

    def _refusal(self, rate: Rate, network: str) -> RateError:
        window = self._limiter.get_window_stats(parse(rate.most), rate.refusal, network)
        return RateError(rate.refusal, window.reset_time - time())
