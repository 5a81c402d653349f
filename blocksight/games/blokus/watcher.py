"""From the frames of a game in play to what they show."""

from blocksight.engine.blokus.record import Record
from blocksight.games.blokus.reader import setup_for
from blocksight.games.protocol import FrameObservation, PhotoRequest
from blocksight.vision.blokus.tracking import Frame, look
from blocksight.vision.photo import Photo

LOOK_COST = 1.0


def observe(
    name: str,
    photo: Photo,
    request: PhotoRequest,
    record: Record | None,
    before: FrameObservation | None,
) -> FrameObservation:
    earlier = before.seen if record and before and before.game == name else None
    assert earlier is None or isinstance(earlier, Frame)
    frame = look(photo, setup_for(name, request), record.position if record else None, earlier)
    return FrameObservation(frame.observation.variant.name, frame.outline, frame)
