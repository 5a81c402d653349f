"""Frames in, events out: when to look, and when to believe what was seen."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from blocksight.answer import Point
from blocksight.calibration.profile import Profile
from blocksight.engine.errors import NoBoardError
from blocksight.games import Options
from blocksight.games.photo_protocol import AUTO
from blocksight.referee.events import Event, end_event, missing_from, start_event
from blocksight.referee.protocol import Course, Covered, Follower, Mismatch, Sight, followers_for
from blocksight.referee.scorebook import Scorebook, new_moves
from blocksight.referee.stillness import Stillness
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import Photo, load_photo

# A change is believed once two looks this far apart agree on it: sooner if the picture is still.
CONFIRM_STILL_SECONDS, CONFIRM_MOVING_SECONDS = 0.19, 0.75
# A hand-held camera or a flickering lamp never lets the picture rest, so look anyway.
RESTLESS_LOOK_SECONDS = 0.39
# Searching the whole frame in vain is the dearest thing the referee does.
SEARCH_SECONDS = 0.99
# For a change too faint for the stillness test, such as a white tile on a white board.
IDLE_LOOK_SECONDS = 3.0
# An arm hides the board's edge for a moment in most moves.
LOST_AFTER_SECONDS = 0.9
_DOUBT_KEYS = ("uncertain", "stand_ins", "doubts")


class Outlook(StrEnum):
    SEARCHING = "searching"
    WATCHING = "watching"
    COVERED = "covered"
    LOST = "lost"
    MISMATCH = "mismatch"


_REMARKS = {
    Outlook.SEARCHING: "Looking for the board.",
    Outlook.WATCHING: "Watching the board.",
    Outlook.COVERED: "Waiting until nothing covers the board.",
    Outlook.MISMATCH: "The board no longer shows this game. Put the pieces back, or start anew.",
}


@dataclass(frozen=True)
class _Finding:
    """What one look makes of the table."""

    course: Course
    start: Course | None = None
    """Set if `course` is a new game: that game before its first move."""
    is_mismatch: bool = False
    """`course` is just what lies there, and no game until somebody plays on from it."""

    def confirms(self, earlier: "_Finding", known: Course | None) -> bool:
        if (self.start is None, self.is_mismatch) != (earlier.start is None, earlier.is_mismatch):
            return False
        if _agree(self.course, earlier.course):
            return True
        # Quick players may have moved again already.
        has_moves = known is not None and new_moves(known, earlier.course)
        return bool(has_moves) and not missing_from(self.course.entries, earlier.course.entries)


class Referee:
    """Follows one table. Not for two threads at once."""

    def __init__(
        self,
        game: str = AUTO,
        profile: Profile | None = None,
        options: Options | None = None,
        book: Scorebook | None = None,
    ) -> None:
        self.book = book
        """None until a board has been seen. A new game gets a new one."""
        self.profile = profile or Profile()
        self.options = options or Options()
        self.outlook = Outlook.SEARCHING
        self.remark = _REMARKS[self.outlook]
        self.outline: tuple[Point, ...] | None = None
        """The board's corners, in shares of the frame's width and height."""
        self._game = game
        self._followers = followers_for(game)
        self._stillness = Stillness()
        self._sight: Sight | None = None
        self._unclaimed: Course | None = None
        self._pending: tuple[_Finding, float] | None = None
        self._looked_at = -math.inf
        self._looked_while_moving = False
        self._missing_since: float | None = None

    def see_photo(self, photo: Photo) -> list[Event]:
        """A picture taken on purpose, which counts as a still board."""
        self._pending = None
        try:
            finding = self._look(photo)
        except NoBoardError as refusal:
            self._lose(refusal)
            return []
        return self._accept(finding) if finding else []

    def see_frame(
        self, bgr: Bgr, seconds: float, in_full: Callable[[], Photo] | None = None
    ) -> list[Event]:
        """One frame of a video. With `in_full`, `bgr` may be a small copy of it."""
        self._stillness.feed(bgr)
        if not self._is_worth_a_look(seconds):
            return []
        self._looked_at, self._looked_while_moving = seconds, not self._stillness.is_still
        events = []
        try:
            events = self._weigh(self._look(in_full() if in_full else load_photo(bgr)), seconds)
            self._missing_since = None
        except NoBoardError as refusal:
            if self._missing_since is None:
                self._missing_since = seconds
            if self.book is None or seconds - self._missing_since >= LOST_AFTER_SECONDS:
                self._lose(refusal)
        self._stillness.mark(bgr, self.outline)
        return events

    def finish(self) -> list[Event]:
        """The video has ended, so its last look will get no second."""
        pending, self._pending = self._pending, None
        return self._accept(pending[0]) if pending else []

    def _is_worth_a_look(self, seconds: float) -> bool:
        waited, is_missing = seconds - self._looked_at, self._missing_since is not None
        cost = followers_for(self.book.course.game)[0].LOOK_COST if self.book else 1
        if not self._stillness.is_still:
            return waited >= cost * (SEARCH_SECONDS if is_missing else RESTLESS_LOOK_SECONDS)
        if self._stillness.has_changed or self._looked_while_moving:
            return True
        if is_missing and self.outline:
            return waited >= LOST_AFTER_SECONDS
        if self._pending and not is_missing:
            return waited >= CONFIRM_STILL_SECONDS
        return waited >= cost * IDLE_LOOK_SECONDS

    def _look(self, photo: Photo) -> _Finding | None:
        """None if there is nothing to confirm. Raises NoBoardError."""
        try:
            if self.book is None:
                return self._first_look(photo)
            try:
                return self._look_at_game(photo, self.book)
            except NoBoardError:
                if not self.book.course.turn.finished:
                    raise
                return self._look_for_next_game(photo)
        except Covered:
            self._report(Outlook.COVERED)
            return None

    def _first_look(self, photo: Photo) -> _Finding:
        follower, sight = self._search(photo)
        course = follower.join(sight)
        return _Finding(course, start=course)

    def _look_at_game(self, photo: Photo, book: Scorebook) -> _Finding | None:
        known = book.course
        follower = followers_for(known.game)[0]
        sight = follower.observe(photo, known.game, self.profile, known, self._sight)
        self._keep(sight, photo)
        try:
            course = known.after(sight)
        except Mismatch:
            return self._unexplained(follower, sight)
        if course.entries == known.entries and course.position() == known.position():
            self._unclaimed = None
            self._report(Outlook.WATCHING)
            return None
        if self._unclaimed and missing_from(course.entries, known.entries):
            next_game = self._unexplained(follower, sight)
            if next_game.start:
                return next_game  # a short game was cleared away, not taken back
        is_accused = any(entry.foul for entry in missing_from(known.entries, course.entries))
        if book.last_played.turn.finished and is_accused:
            return self._unexplained(follower, sight)  # they are packing up
        return _Finding(course)

    def _look_for_next_game(self, photo: Photo) -> _Finding:
        """The next game may be on another kind of board."""
        return self._unexplained(*self._search(photo))

    def _search(self, photo: Photo) -> tuple[Follower, Sight]:
        refusals = []
        for follower in self._followers:
            try:
                sight = follower.observe(photo, self._game, self.profile, None, None)
            except NoBoardError as refusal:
                refusals.append(refusal)
            else:
                self._keep(sight, photo)
                if self.book:
                    self._sight = None  # it may be another follower's
                return follower, sight
        raise refusals[0]

    def _unexplained(self, follower: Follower, sight: Sight) -> _Finding:
        """A new game begins only with a move, so that clearing the board starts none."""
        as_it_lies, start = follower.join(sight), self._unclaimed
        if start and start.game == as_it_lies.game:
            with suppress(Mismatch):
                course = start.after(sight)
                if new_moves(start, course) and not any(entry.foul for entry in course.entries):
                    return _Finding(course, start)
        return _Finding(as_it_lies, is_mismatch=True)

    def _weigh(self, finding: _Finding | None, seconds: float) -> list[Event]:
        """Never lose the game to one bad frame: a finding waits for a second look."""
        if finding and finding.is_mismatch and self._unclaimed:
            finding = None if _agree(finding.course, self._unclaimed) else finding
            self._report(Outlook.MISMATCH)
        known = self.book.course if self.book else None
        if not (finding and self._pending and finding.confirms(self._pending[0], known)):
            self._pending = (finding, seconds) if finding else None
            return []
        earlier, since = self._pending
        is_still = self._stillness.is_still
        if seconds - since < (CONFIRM_STILL_SECONDS if is_still else CONFIRM_MOVING_SECONDS):
            return []
        if _agree(finding.course, earlier.course):
            self._pending = None
            return self._accept(finding)
        self._pending = finding, seconds
        return self._accept(earlier)

    def _accept(self, finding: _Finding) -> list[Event]:
        if finding.is_mismatch and self.book:
            self._unclaimed = finding.course
            self._report(Outlook.MISMATCH)
            return self.book.accept(self.book.last_played, self.options)
        self._unclaimed = None
        self._report(Outlook.WATCHING)
        events = []
        if finding.start or self.book is None:
            self.book = Scorebook(finding.start or finding.course)
            answer = self.book.answer(self.options)
            events = [start_event(answer), *([end_event(answer)] if answer.finished else [])]
        return events + self.book.accept(finding.course, self.options)

    def _keep(self, sight: Sight, photo: Photo) -> None:
        self._sight = sight
        self.outline = tuple((x / photo.width, y / photo.height) for x, y in sight.outline)

    def _lose(self, refusal: NoBoardError) -> None:
        self.outline = self._pending = None
        self._report(Outlook.LOST if self.book else Outlook.SEARCHING, refusal.message)

    def _report(self, outlook: Outlook, remark: str | None = None) -> None:
        self.outlook, self.remark = outlook, remark or _REMARKS[outlook]


def _agree(one: Course, other: Course) -> bool:
    """On the deeds and the board. What is in doubt may flicker from look to look."""
    boards = [
        {key: value for key, value in course.position().items() if key not in _DOUBT_KEYS}
        for course in (one, other)
    ]
    return one.entries == other.entries and boards[0] == boards[1]
