"""Cutting a JPEG into two that can be decoded side by side.

Most of the time of reading a phone's photo goes on undoing its compression, which has to start at
the top unless the file has restart markers. Many phones write one after each row of blocks.
"""

import math
import re
import struct
from itertools import islice

BASELINE_FRAME, RESTART_INTERVAL, SCAN = 0xC0, 0xDD, 0xDA
# Restart markers count from 0 to 7 over and over, and a scan must begin with a 0.
LAST_RESTART, RESTARTS_IN_A_ROUND, END = re.compile(b"\xff\xd7"), 8, b"\xff\xd9"
BLOCK_PIXELS = 8


def halves(jpeg: bytes) -> tuple[bytes, bytes] | None:
    """The upper and lower part, or None if the file cannot be cut."""
    segments, at = {}, 2
    while SCAN not in segments:
        if jpeg[at : at + 1] != b"\xff" or at + 24 > len(jpeg):
            return None
        marker, length = struct.unpack_from(">BH", jpeg, at + 1)
        segments[marker], at = at + 4, at + 2 + length
    if not {BASELINE_FRAME, RESTART_INTERVAL} <= segments.keys() or jpeg[segments[SCAN]] != 3:
        return None
    frame = segments[BASELINE_FRAME]
    height, width = struct.unpack_from(">HH", jpeg, frame + 1)
    (interval,) = struct.unpack_from(">H", jpeg, segments[RESTART_INTERVAL])
    samplings = [divmod(both, 16) for both in jpeg[frame + 7 : frame + 14 : 3]]
    across, down = (BLOCK_PIXELS * max(1, *axis) for axis in zip(*samplings, strict=True))
    in_a_row, in_a_round = -(-width // across), RESTARTS_IN_A_ROUND * max(1, interval)
    # A cut lies where a round of markers and a row of blocks end together.
    rows_apart = math.lcm(in_a_row, in_a_round) // in_a_row
    rows = round(height / down / 2 / rows_apart) * rows_apart
    if not (interval and 0 < rows * down < height):
        return None
    # A pattern finds these twice as fast as `bytes.find`.
    rounds = islice(LAST_RESTART.finditer(jpeg, at), rows * in_a_row // in_a_round - 1, None)
    if not (cut := next(rounds, None)):
        return None

    def part(part_height: int, *rest: bytes | memoryview) -> bytes:
        return b"".join([jpeg[: frame + 1], part_height.to_bytes(2), jpeg[frame + 3 : at], *rest])

    scan = memoryview(jpeg)
    upper = part(rows * down, scan[at : cut.start()], END)
    return upper, part(height - rows * down, scan[cut.end() :])
