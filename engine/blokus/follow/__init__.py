"""Following a game: which moves, take-back or foul explain what the board now shows."""

from engine.blokus.follow.corrections import corrected
from engine.blokus.follow.course import Course
from engine.blokus.follow.evidence import Evidence
from engine.blokus.follow.explain import Unexplained, explain, join
from engine.blokus.follow.progress import Act, Step

__all__ = ["Act", "Course", "Evidence", "Step", "Unexplained", "corrected", "explain", "join"]
