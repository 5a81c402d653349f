"""The live referee: follows a game through frames or photos, and calls fouls as they happen."""

from blocksight.referee.events import Event
from blocksight.referee.referee import Outlook, Referee
from blocksight.referee.scorebook import Scorebook

__all__ = ["Event", "Outlook", "Referee", "Scorebook"]
