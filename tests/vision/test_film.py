import struct
from datetime import UTC, datetime

import cv2
import numpy as np
import pytest

from blocksight import BlocksightError
from blocksight.vision.film import Film, filmed_at
from tests.material import write_film


def numbered_frames(count, sharp):
    """Each frame's brightness is its number."""
    stripes = np.indices((64, 64, 3))[0] // 2 % 2 * 40.0
    frames = (stripes if number in sharp else cv2.blur(stripes, (9, 9)) for number in range(count))
    return [(frame + 4 * number).astype(np.uint8) for number, frame in enumerate(frames)]


def test_the_frames_chosen_are_sharp_and_far_apart(tmp_path):
    sharp = {*range(3, 7), *range(13, 17), *range(33, 37)}
    frames, trouble = Film(write_film(tmp_path / "a.avi", numbered_frames(40, sharp))).sharp_frames(
        4
    )
    numbers = [round((frame.mean() - 20) / 4) for frame in frames]
    assert [number // 10 for number in numbers] == [0, 1, 2, 3]
    assert (len(sharp.intersection(numbers)), trouble) == (3, None)


def test_a_cut_off_film_gives_what_it_has_and_says_where_it_ends(tmp_path):
    file = write_film(tmp_path / "a.avi", numbered_frames(50, range(50)))
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 5])
    frames, trouble = Film(file).sharp_frames(4)
    assert len(frames) >= 2
    assert "cut off at 0:02 of 0:05" in trouble.message


def mp4(file, frames, rate=10):
    film = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"mp4v"), rate, frames[0].shape[1::-1])
    for frame in frames:
        film.write(frame)
    film.release()
    return file


def overwrite(file, box, offset, *numbers):
    data = bytearray(file.read_bytes())
    struct.pack_into(f">{len(numbers)}I", data, data.rindex(box) + offset, *numbers)
    file.write_bytes(data)


def test_a_film_trimmed_as_a_phone_trims_is_whole(tmp_path):
    """Every frame stays in the file, and its edit list says to play 3 seconds of the 5."""
    file = mp4(tmp_path / "a.mp4", numbered_frames(50, range(50)))
    for box, offset in ((b"mvhd", 20), (b"tkhd", 24), (b"elst", 12)):
        overwrite(file, box, offset, 3000)
    assert len(list(Film(file).frames(0))) == 30


def test_a_film_says_when_it_was_taken(tmp_path):
    file = mp4(tmp_path / "a.mp4", numbered_frames(2, ()))
    assert filmed_at(file) is filmed_at(b"no film") is None
    when = datetime(2026, 3, 14, 20, 15, tzinfo=UTC)
    overwrite(file, b"mvhd", 8, int((when - datetime(1904, 1, 1, tzinfo=UTC)).total_seconds()))
    assert filmed_at(file) == filmed_at(file.read_bytes()) == when


def test_an_overlong_film_is_refused_before_it_is_played(tmp_path, monkeypatch):
    film = Film(mp4(tmp_path / "a.mp4", numbered_frames(1, ()) * 130, rate=1))
    monkeypatch.delattr(Film, "frames")
    with pytest.raises(BlocksightError, match="at most 120 seconds"):
        film.sharp_frames(4)


def test_8k_frames_are_shrunk_and_larger_ones_refused(tmp_path):
    def film(width):
        return Film(write_film(tmp_path / f"{width}.avi", [np.zeros((64, width, 3), np.uint8)]))

    assert film(7680).sharp_frames(1)[0][0].shape == (16, 1920, 3)
    with pytest.raises(BlocksightError, match="larger than 8K"):
        film(9000)
