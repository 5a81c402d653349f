"""Following a game: which moves, take-back or foul explain what the board now shows."""

from blocksight.engine.blokus.follow.corrections import corrected
from blocksight.engine.blokus.follow.course import Course
from blocksight.engine.blokus.follow.evidence import Evidence
from blocksight.engine.blokus.follow.explain import Unexplained, explain, join
from blocksight.engine.blokus.follow.progress import Act, Step

__all__ = ["Act", "Course", "Evidence", "Step", "Unexplained", "corrected", "explain", "join"]
