"""From photos to a record."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from blocksight.engine.verdict import Advice
from blocksight.games.blockness import overlay
from blocksight.games.protocol import PhotoReading, PhotoRequest
from blocksight.model.framing import Framing
from blocksight.vision.blockness.infer.position import Known
from blocksight.vision.blockness.locate import is_plainly_a_lake
from blocksight.vision.blockness.reader import numbered, view_all
from blocksight.vision.photo import Photo

OTHER_SET = Advice(
    "other-set", "This is not the lake that the profile was calibrated on, so its kit is not used."
)


is_plainly_shown, search_steps = is_plainly_a_lake, overlay.search_steps


def read(name: str, photos: Sequence[Photo], request: PhotoRequest) -> PhotoReading:
    """The request's corners are not used: a lake is found by its holes."""
    kit, views = request.profile.sets.get(name), view_all(photos, request.is_film)
    lake = numbered(list(views.values()), kit)
    record = lake.record(lake.infer(Known(lake.kit)))
    camera = tuple(tuple(row) for row in lake.projection.tolist())
    first = replace(lake.views[0].photo, original=None)
    return PhotoReading(
        name,
        record,
        Framing(lake.corners, camera, (OTHER_SET,) if kit and not lake.kit else ()),
        list(views),
        overlay=partial(overlay.draw_overlay, first, lake.projection),
        steps=partial(search_steps, first),
    )
