"""The queues in front of slow work. They bound memory however many phones send at once.

Uploads, referees and searches each have their own, so that a referee waits for neither of the
others.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO, TypeVar

from PIL import Image

from blocksight.engine.errors import BlocksightError
from blocksight.vision.film import is_film
from blocksight.vision.photo import decode_cost_bytes
from blocksight.webui.searchers import Searchers
from blocksight.webui.turns import Turns

# A club's uploads waiting or being read: two classrooms' worth. One still arriving has no place.
QUEUE_LENGTH = 64
# How many run at once: in all, and for one club. A read uses more than one core already, so a
# club's second one only fills the gaps. The places beyond are there for the other clubs.
READERS, REFEREES, SEARCHES = (3, 2), (6, 2), (3, 2)
# A 4K frame, or a phone's photo as it is decoded. A larger picture waits among the uploads.
FRAME_BYTES = 80_000_000
# What decoding may take at one time. The rest of the 1 GB is the program, its models, and the
# files that the readers hold.
DECODE_BUDGET_BYTES = 710_000_000
# The C allocator keeps smaller blocks for the thread that freed them, and returns larger ones.
PILLOW_BLOCK_BYTES = 64 << 20
# The decoder and the frames that are compared, at 4K.
FILM_BYTES = 600_000_000

Result = TypeVar("Result")


class _Workers:
    """The same few threads do all decoding, since the allocator keeps memory per thread."""

    def __init__(self, places: int, share: int, length: int) -> None:
        self._turns, self.threads = Turns(places, share, length), ThreadPoolExecutor(places)

    def run(self, club: str, work: Callable[[], Result]) -> Result:
        with self._turns.turn(club):
            return self.threads.submit(work).result()


class DecodeQueue:
    """`sender` names the club on whose behalf the calling thread works."""

    def __init__(
        self,
        sender: Callable[[], str] = str,
        queue_length: int = QUEUE_LENGTH,
        budget_bytes: int = DECODE_BUDGET_BYTES,
    ) -> None:
        Image.core.set_block_size(PILLOW_BLOCK_BYTES)  # type: ignore[attr-defined]
        self._sender = sender
        self._readers = _Workers(*READERS, queue_length)
        self._referees = _Workers(*REFEREES, queue_length)
        self._searches, self._searchers = Turns(*SEARCHES, queue_length), Searchers(SEARCHES[0])
        self._budget_bytes = budget_bytes
        self._free_bytes = budget_bytes
        self._memory_freed = threading.Condition()

    def run(self, work: Callable[[], Result]) -> Result:
        """Do work on pictures of a known, small size, in turn with the uploads. Raises `busy`."""
        return self._readers.run(self._sender(), work)

    def decode(self, upload: IO[bytes], work: Callable[[bytes], Result]) -> Result:
        """Hand an upload's bytes to `work` once there is memory to decode them."""
        return self.decode_all([upload], lambda files: work(files[0]))

    def decode_all(
        self, uploads: Sequence[IO[bytes]], work: Callable[[list[bytes]], Result]
    ) -> Result:
        """The same for several, which are decoded one after another."""

        def when_there_is_room() -> Result:
            files = [upload.read() for upload in uploads]
            with self._memory(
                max(FILM_BYTES if is_film(f) else decode_cost_bytes(f) for f in files)
            ):
                return work(files)

        return self.run(when_there_is_room)

    def look(self, upload: IO[bytes], work: Callable[[bytes], Result]) -> Result:
        """`decode`, for a referee's frame or photo."""

        def if_small() -> list[Result]:
            data = upload.read()
            upload.seek(0)
            return [work(data)] if decode_cost_bytes(data) <= FRAME_BYTES else []

        done = self._referees.run(self._sender(), if_small)
        return done[0] if done else self.decode(upload, work)

    def search(self, work: Callable[[], Result]) -> Result:
        """Do a long search in another process, so `work` must pickle. Raises `busy`."""
        with self._searches.turn(self._sender()):
            return self._searchers.run(work)

    def close(self) -> None:
        self._searchers.close()
        for workers in (self._readers, self._referees):
            workers.threads.shutdown(cancel_futures=True)

    @contextmanager
    def _memory(self, cost_bytes: int) -> Iterator[None]:
        if cost_bytes > self._budget_bytes:
            raise BlocksightError(
                "too-large",
                "This file needs too much memory to open here. "
                "Send a smaller one; for a photo, an ordinary JPEG of any size will do.",
            )
        with self._memory_freed:
            self._memory_freed.wait_for(lambda: self._free_bytes >= cost_bytes)
            self._free_bytes -= cost_bytes
        try:
            yield
        finally:
            with self._memory_freed:
                self._free_bytes += cost_bytes
                self._memory_freed.notify_all()
