import cv2
import numpy as np

from blocksight.vision.film import Film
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
