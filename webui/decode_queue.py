"""The queue in front of the reader, which bounds memory however many phones send at once."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO, TypeVar

from PIL import Image

from blocksight.engine.errors import BlocksightError
from blocksight.vision.film import is_film
from blocksight.vision.photo import decode_cost_bytes

# Uploads waiting or being read: two classrooms' worth. One that is still arriving has no place.
QUEUE_LENGTH = 64
# Each read uses more than one core already; a second one only fills the gaps.
READERS = 2
# What decoding may take at one time. The rest of the 1 GB is the program, its models, and the
# files that the readers hold.
DECODE_BUDGET_BYTES = 710_000_000
# The C allocator keeps smaller blocks for the thread that freed them, and returns larger ones.
PILLOW_BLOCK_BYTES = 64 << 20
# The decoder and the frames that are compared, at 4K.
FILM_BYTES = 600_000_000

Result = TypeVar("Result")


class DecodeQueue:
    def __init__(
        self, queue_length: int = QUEUE_LENGTH, budget_bytes: int = DECODE_BUDGET_BYTES
    ) -> None:
        Image.core.set_block_size(PILLOW_BLOCK_BYTES)  # type: ignore[attr-defined]
        self._queue_length = queue_length
        self._places = threading.BoundedSemaphore(queue_length)
        # The same few threads do all decoding, since the allocator keeps memory per thread.
        self._readers = ThreadPoolExecutor(READERS, thread_name_prefix="reader")
        self._budget_bytes = budget_bytes
        self._free_bytes = budget_bytes
        self._memory_freed = threading.Condition()

    def run(self, work: Callable[[], Result]) -> Result:
        """Do work on pictures of a known, small size, in turn with the uploads. Raises `busy`."""
        if not self._places.acquire(blocking=False):
            raise BlocksightError(
                "busy", f"Busy: {self._queue_length} photos are waiting. Retry in a few seconds."
            )
        try:
            return self._readers.submit(work).result()
        finally:
            self._places.release()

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
        return self.decode(upload, work)

    def think(self, work: Callable[[], Result]) -> Result:
        """Do a long search."""
        return work()

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)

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
