"""Frames in, events out: when to look, and when to believe what was seen."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum

from blocksight.calibration.profile import Profile
from blocksight.engine.errors import CoveredError, NoBoardError
from blocksight.games import AUTO, candidates, watcher_of
from blocksight.games.protocol import FrameObservation, PhotoRequest
from blocksight.model.framing import Point
from blocksight.model.game import Game
from blocksight.model.pending import is_cleared, lifted
from blocksight.reading.loading import Agreed, options_of
from blocksight.reading.photos import no_board
from blocksight.referee.events import Event
from blocksight.referee.follower import Follower
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import Photo, load_photo
from blocksight.vision.stillness import Stillness

# A change is believed once two looks this far apart agree on it: sooner if the picture is still.
CONFIRM_STILL_SECONDS, CONFIRM_MOVING_SECONDS = 0.19, 0.75
# A piece on its way home may rest a cell off for a moment. A foul has to lie there longer.
CONFIRM_FOUL_SECONDS = 0.89
# A hand-held camera or a flickering lamp never lets the picture rest, so look anyway.
RESTLESS_LOOK_SECONDS = 0.39
# Searching the whole frame in vain is the dearest thing the referee does.
SEARCH_SECONDS = 0.99
# For a change too faint for the stillness test, such as a white tile on a white board.
IDLE_LOOK_SECONDS = 3.0
# An arm hides the board's edge for a moment in most moves.
LOST_AFTER_SECONDS = 0.9


class TrackingStatus(StrEnum):
    SEARCHING = "searching"
    WATCHING = "watching"
    COVERED = "covered"
    LOST = "lost"
    MISMATCH = "mismatch"
    WAITING = "waiting"


_REMARKS = {
    TrackingStatus.SEARCHING: "Looking for the board.",
    TrackingStatus.WATCHING: "Watching the board.",
    TrackingStatus.COVERED: "Waiting until nothing covers the board.",
    TrackingStatus.MISMATCH: "This is no longer the same game. Put the pieces back, or start anew.",
    TrackingStatus.WAITING: "Waiting for the next game's first move.",
}


class Referee:
    """Watches one table. Not for two threads at once."""

    def __init__(
        self, choice: str = AUTO, profile: Profile | None = None, agreed: Agreed | None = None
    ) -> None:
        self.follower = Follower(agreed=agreed or Agreed())
        self.outline: tuple[Point, ...] | None = None
        """The board's corners, in shares of the frame's width and height."""
        self.spare_looks = 0.0
        """If a look costs no more than this, every frame that differs gets one."""
        self._choice = choice
        self._request = PhotoRequest(profile or Profile(), is_any_game=choice == AUTO)
        self._stillness = Stillness()
        self._frame: FrameObservation | None = None
        self._trouble: tuple[TrackingStatus, str] | None = None
        self._unconfirmed: tuple[Follower, float] | None = None
        self._looked_at = -math.inf
        self._looked_while_moving = False
        self._missing_since: float | None = None
        options_of(self.follower.agreed)  # refuses a bad one
        candidates(choice)  # refuses an unknown game

    @property
    def game(self) -> Game | None:
        return self.follower.game

    @property
    def status(self) -> TrackingStatus:
        if self._trouble:
            return self._trouble[0]
        if self.game is None:
            return TrackingStatus.SEARCHING
        if self.follower.is_waiting:
            return TrackingStatus.WAITING
        return TrackingStatus.MISMATCH if is_cleared(self.game) else TrackingStatus.WATCHING

    @property
    def remark(self) -> str:
        return self._trouble[1] if self._trouble else _REMARKS[self.status]

    @property
    def wants_frames(self) -> bool:
        """Whether another frame of an unchanged picture could tell it more."""
        is_unread = self._stillness.has_changed or self._looked_while_moving
        may_be_lost = self._missing_since is not None and self.outline is not None
        return is_unread or not self._stillness.is_still or may_be_lost or bool(self._unconfirmed)

    def take_up(self, game: Game | None, is_left: bool = False) -> None:
        """Go on from a game as it is stored. If `is_left`, the players want to begin another."""
        self.follower = replace(self.follower, game=game, is_left=is_left)
        self._stillness, self._unconfirmed = Stillness(), None

    def see_photo(self, photo: Photo) -> list[Event]:
        """A picture taken on purpose, which counts as a still board."""
        try:
            return self._accept(self._look(photo))
        except NoBoardError as refusal:
            self._lose(refusal)
            return []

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
            if self.game is None or seconds - self._missing_since >= LOST_AFTER_SECONDS:
                self._lose(refusal)
        self._stillness.mark(bgr, self.outline)
        return events

    def finish(self) -> list[Event]:
        """The video has ended, so its last look will get no second."""
        return self._accept(self._unconfirmed[0]) if self._unconfirmed else []

    def _is_worth_a_look(self, seconds: float) -> bool:
        waited, is_missing = seconds - self._looked_at, self._missing_since is not None
        cost = watcher_of(self.game.name).LOOK_COST if self.game else 1
        if not self._stillness.is_still:
            if cost <= self.spare_looks and (self.outline or not is_missing):
                return True
            return waited >= cost * (SEARCH_SECONDS if is_missing else RESTLESS_LOOK_SECONDS)
        if self._stillness.has_changed or self._looked_while_moving:
            return True
        if is_missing and self.outline:
            return waited >= LOST_AFTER_SECONDS
        if self._unconfirmed and not is_missing:
            return self._has_lain(*self._unconfirmed, seconds)
        return waited >= cost * IDLE_LOOK_SECONDS

    def _look(self, photo: Photo) -> Follower:
        """What would be believed after this picture. Raises NoBoardError."""
        self._frame = frame = self._observe(photo)
        self.outline = tuple((x / photo.width, y / photo.height) for x, y in frame.outline)
        try:
            seen, self._trouble = self.follower.after(frame), None
        except CoveredError:
            seen = self.follower
            self._trouble = TrackingStatus.COVERED, _REMARKS[TrackingStatus.COVERED]
        return seen

    def _observe(self, photo: Photo) -> FrameObservation:
        if game := self.game:
            request, watcher = replace(self._request, is_any_game=False), watcher_of(game.name)
            try:
                return watcher.observe(game.name, photo, request, game.record, self._frame)
            except NoBoardError:
                if not self.follower.is_waiting:  # the next game may be on another kind of board
                    raise
        refusals = []
        for name in candidates(self._choice):
            try:
                return watcher_of(name).observe(name, photo, self._request, None, None)
            except NoBoardError as refusal:
                refusals.append(refusal)
        raise no_board(refusals, self._choice, photo)

    def _weigh(self, seen: Follower, seconds: float) -> list[Event]:
        """Never lose the game to one bad frame: a change waits for a second look."""
        unconfirmed, self._unconfirmed = self._unconfirmed, None
        if seen is self.follower:
            return []
        earlier, since = unconfirmed or (None, seconds)
        if earlier and seen.agrees_with(earlier):
            if self._has_lain(seen, since, seconds):
                return self._accept(seen)
            self._unconfirmed = seen, since
            return []
        later = earlier and self._played_on(earlier)  # quick players, or a time-lapse
        events = self._accept(earlier) if earlier and later else []
        self._unconfirmed = later or seen, seconds
        return events

    def _has_lain(self, seen: Follower, since: float, seconds: float) -> bool:
        if any(event.name == "foul" for event in seen.events_since(self.follower)):
            return seconds - since >= CONFIRM_FOUL_SECONDS
        is_still = self._stillness.is_still
        return seconds - since >= (CONFIRM_STILL_SECONDS if is_still else CONFIRM_MOVING_SECONDS)

    def _played_on(self, earlier: Follower) -> Follower | None:
        """What follows an unconfirmed look, if the latest frame shows just that with more moves.

        One look is then believed, so not if it takes a move back or, as blur does, sees many fouls.
        """
        if not (earlier.game and self._frame and self._frame.game == earlier.game.name):
            return None
        with suppress(CoveredError):
            later = earlier.after(self._frame)
            first, then = earlier.events_since(self.follower), later.events_since(earlier)
            names = [event.name for event in (*first, *then)]
            is_lifted = later.game and lifted(later.game)
            if first and then and not (is_lifted or "takeback" in names or names.count("foul") > 1):
                return later if later.games_begun == earlier.games_begun else None
        return None

    def _accept(self, seen: Follower) -> list[Event]:
        before, self.follower, self._unconfirmed = self.follower, seen, None
        return [] if seen is before else seen.events_since(before)

    def _lose(self, refusal: NoBoardError) -> None:
        self.outline = self._unconfirmed = None
        choice = self.game.name if self.game and not self.follower.is_waiting else self._choice
        status = TrackingStatus.LOST if self.game else TrackingStatus.SEARCHING
        self._trouble = status, no_board([refusal], choice).message
