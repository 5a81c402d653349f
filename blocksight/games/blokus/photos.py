"""From photos and frames to records."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from blocksight.engine.blokus import VARIANTS, Variant
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.stand_ins import with_stand_ins_counted
from blocksight.games.blokus.overlay import draw_overlay
from blocksight.games.protocol import FrameObservation, Framing, PhotoReading, PhotoRequest
from blocksight.vision.blokus.find import Setup
from blocksight.vision.blokus.pictures import reading_steps
from blocksight.vision.blokus.reader import read_board
from blocksight.vision.blokus.tracking import Frame, look
from blocksight.vision.photo import Photo


def read(photos: Sequence[Photo], variant: Variant, request: PhotoRequest) -> PhotoReading:
    reading = read_board(photos, _setup(variant, request), request.corners, request.is_film)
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


def observe(
    photo: Photo,
    variant: Variant,
    request: PhotoRequest,
    record: Record | None,
    before: FrameObservation | None,
) -> FrameObservation:
    earlier = before.seen if record and before and before.game == variant.name else None
    assert earlier is None or isinstance(earlier, Frame)
    frame = look(photo, _setup(variant, request), record.position if record else None, earlier)
    return FrameObservation(frame.observation.variant.name, frame.outline, frame)


def _setup(variant: Variant, request: PhotoRequest) -> Setup:
    profile = request.profile
    palettes = {name: profile.sets[name] for name in VARIANTS if name in profile.sets}
    chosen = None if request.is_any_game else variant
    return Setup(chosen, profile.lens, palettes, request.is_another_game)
