"""The live referee: follows a game through frames or photos, and calls fouls as they happen."""

from blocksight.referee.events import Event
from blocksight.referee.referee import Referee, TrackingStatus

__all__ = ["Event", "Referee", "TrackingStatus"]
