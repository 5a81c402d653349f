"""From the frames of a game in play to what they show."""

from blocksight.engine.blockness.record import Record
from blocksight.games.protocol import FrameObservation, PhotoRequest
from blocksight.vision.blockness import tracking
from blocksight.vision.photo import Photo

LOOK_COST = 4.0


def observe(
    name: str,
    photo: Photo,
    request: PhotoRequest,
    record: Record | None,
    before: FrameObservation | None,
) -> FrameObservation:
    frame = tracking.look(photo, request.profile.sets.get(name), record)
    return FrameObservation(name, frame.lake.corners, frame)
