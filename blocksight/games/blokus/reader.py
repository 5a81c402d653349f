"""From photos to a record."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from blocksight.engine.blokus import VARIANTS
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.stand_ins import with_stand_ins_counted
from blocksight.games.blokus.overlay import draw_overlay
from blocksight.games.protocol import PhotoReading, PhotoRequest
from blocksight.model.framing import Framing
from blocksight.vision.arrays import Bgr
from blocksight.vision.blokus.find import Setup
from blocksight.vision.blokus.pictures import reading_steps, search_picture
from blocksight.vision.blokus.reader import read_board
from blocksight.vision.photo import Photo


def read(name: str, photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
    reading = read_board(photos, setup_for(name, request), request.corners, request.is_film)
    board, paper = reading.observation, reading.stand_ins
    record = Record(
        reading.position, (), board.tile_names, reading.doubtful & ~paper, paper, reading.suspects
    )
    # An answer keeps its view, so let go of the file.
    view = replace(board.view, photo=replace(board.view.photo, original=None))
    return PhotoReading(
        board.variant.name,
        with_stand_ins_counted(record),
        Framing(board.corners, advice=reading.advice),
        reading.used,
        overlay=partial(draw_overlay, view),
        steps=partial(reading_steps, reading),
    )


def is_plainly_shown(photo: Photo) -> bool:
    return False


def search_steps(photo: Photo) -> dict[str, Bgr]:
    return {"2-cell-centres": search_picture(photo)}


def setup_for(name: str, request: PhotoRequest) -> Setup:
    profile = request.profile
    palettes = {each: profile.sets[each] for each in VARIANTS if each in profile.sets}
    chosen = None if request.is_any_game else VARIANTS[name]
    return Setup(chosen, profile.lens, palettes, request.is_another_game)
