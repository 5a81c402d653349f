"""From photos and frames to records."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from blocksight.engine.blockness.record import Record
from blocksight.engine.verdict import Advice
from blocksight.games.blockness.overlay import draw_overlay, search_steps
from blocksight.games.protocol import FrameObservation, Framing, PhotoReading, PhotoRequest
from blocksight.vision.blockness import tracking
from blocksight.vision.blockness.infer.position import Known
from blocksight.vision.blockness.reader import Lake, numbered, view_all
from blocksight.vision.photo import Photo

NAME = "blockness"
OTHER_SET = Advice(
    "other-set", "This is not the lake that the profile was calibrated on, so its kit is not used."
)


def read(photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
    """The request's corners are not used: a lake is found by its holes."""
    kit, views = request.profile.sets.get(NAME), view_all(photos, request.is_film)
    lake = numbered(list(views.values()), kit)
    record = lake.record(lake.infer(Known(lake.kit, request.options.left_over)))
    camera = tuple(tuple(row) for row in lake.projection.tolist())
    first = replace(lake.views[0].photo, original=None)
    return PhotoReading(
        NAME,
        record,
        Framing(lake.corners, camera, (OTHER_SET,) if kit and not lake.kit else ()),
        list(views),
        overlay=partial(draw_overlay, first, lake.projection),
        steps=partial(search_steps, first),
    )


def observe(
    photo: Photo, request: PhotoRequest, record: Record | None, before: FrameObservation | None
) -> FrameObservation:
    frame = tracking.look(photo, request.profile.sets.get(NAME))
    lake = Lake([tracking.aligned(frame.view, record)], record.kit) if record else frame.lake
    return FrameObservation(NAME, lake.corners, frame)
