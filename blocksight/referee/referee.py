"""Frames in, events out: when to look, and when to believe what was seen."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from blocksight.calibration.profile import Profile
from blocksight.engine.errors import CoveredError, MismatchError, NoBoardError
from blocksight.engine.log import missing_from, new_moves
from blocksight.games import AUTO, candidates, game_named, watcher_of
from blocksight.games.protocol import FrameObservation, PhotoRequest
from blocksight.model.framing import Point
from blocksight.model.game import Game
from blocksight.reading.loading import Agreed, as_agreed, options_of
from blocksight.reading.photos import no_board
from blocksight.referee.events import Event, changes, end_event, start_event
from blocksight.referee.next_game import next_game
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import Photo, load_photo
from blocksight.vision.stillness import Stillness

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


@dataclass(frozen=True)
class _Proposal:
    """What one look makes of the table."""

    game: Game
    start: Game | None = None
    """Set if `game` is a new one: that game before its first move."""
    is_between_games: bool = False
    """`game` is just what lies there, and no game until somebody plays on from it."""

    def agrees_with(self, other: "_Proposal") -> bool:
        """On the deeds and the pieces. What is in doubt may flicker from look to look."""
        mine, theirs = (
            (
                p.start is None,
                p.is_between_games,
                p.game.entries,
                p.game.rules.pieces(p.game.record),
            )
            for p in (self, other)
        )
        return mine == theirs


class Referee:
    """Follows one table. It never changes a final game. Not for two threads at once."""

    def __init__(
        self, choice: str = AUTO, profile: Profile | None = None, agreed: Agreed | None = None
    ) -> None:
        self.game: Game | None = None
        """None until a board has been seen."""
        self.games_begun = 0
        self.last_played: Game | None = None
        """The game after its latest move. What came off since may be the board being cleared."""
        self.status = TrackingStatus.SEARCHING
        self.remark = _REMARKS[self.status]
        self.outline: tuple[Point, ...] | None = None
        """The board's corners, in shares of the frame's width and height."""
        self.spare_looks = 0.0
        """If a look costs no more than this, every frame that differs gets one."""
        self._choice, self._agreed = choice, agreed or Agreed()
        options_of(self._agreed)  # refuses a bad one
        self._request = PhotoRequest(profile or Profile(), is_any_game=choice == AUTO)
        self._stillness = Stillness()
        self._frame: FrameObservation | None = None
        self._is_left = False
        self._between: Game | None = None
        self._pending: tuple[_Proposal, float] | None = None
        self._looked_at = -math.inf
        self._looked_while_moving = False
        self._missing_since: float | None = None
        candidates(choice)  # refuses an unknown game

    @property
    def is_waiting(self) -> bool:
        """Whether the game is done with, so that only the next one's first move matters."""
        return self.game is not None and (self._is_left or self.game.is_final)

    def take_up(self, game: Game | None, last_played: Game | None, is_left: bool = False) -> None:
        """Go on from a game as it is stored. If `is_left`, the players want to begin another."""
        self.game, self.last_played, self._is_left, self._pending = game, last_played, is_left, None
        self._stillness = Stillness()
        if game is None:
            self._report(TrackingStatus.SEARCHING)
        elif self.is_waiting or self.status is TrackingStatus.WAITING:
            self._report(TrackingStatus.WATCHING)

    def see_photo(self, photo: Photo) -> list[Event]:
        """A picture taken on purpose, which counts as a still board."""
        self._pending = None
        try:
            proposal = self._look(photo)
        except NoBoardError as refusal:
            self._lose(refusal)
            return []
        return self._accept(proposal) if proposal else []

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
        pending, self._pending = self._pending, None
        return self._accept(pending[0]) if pending else []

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
        if self._pending and not is_missing:
            return waited >= CONFIRM_STILL_SECONDS
        return waited >= cost * IDLE_LOOK_SECONDS

    def _look(self, photo: Photo) -> _Proposal | None:
        """None if there is nothing to confirm. Raises NoBoardError."""
        game = self.game
        try:
            if game is None:
                first = as_agreed(self._as_it_lies(self._search(photo)), self._agreed)
                return _Proposal(first, start=first)
            try:
                request = replace(self._request, is_any_game=False)
                frame = watcher_of(game.name).observe(
                    game.name, photo, request, game.record, self._frame
                )
                self._keep(frame, photo)
            except NoBoardError:
                if not self.is_waiting:
                    raise
                frame = self._search(photo)  # the next game may be on another kind of board
            return self._after_game(game, frame) if self.is_waiting else self._in_game(game, frame)
        except CoveredError:
            self._report(TrackingStatus.COVERED)
            return None

    def _in_game(self, game: Game, frame: FrameObservation) -> _Proposal | None:
        try:
            later = game.with_record(frame.seen.explain(game.record))
        except MismatchError:
            return self._after_game(game, frame)
        if later is game:
            self._between = None
            self._report(TrackingStatus.WATCHING)
            return None
        if self._between and missing_from(later.entries, game.entries):
            proposal = self._after_game(game, frame)
            if proposal.start:
                return proposal  # a short game was cleared away, not taken back
        return _Proposal(later)

    def _after_game(self, game: Game, frame: FrameObservation) -> _Proposal:
        """A new game begins only with a move, so that clearing the board starts none."""
        as_it_lies = self._as_it_lies(frame)
        last = game if self.is_waiting else self.last_played or game
        # A game that has lost pieces is put right first.
        begun = last.record == game.record and next_game(
            last, self._between or game, as_it_lies, frame
        )
        return _Proposal(begun[1], begun[0]) if begun else _Proposal(as_it_lies, None, True)

    def _as_it_lies(self, frame: FrameObservation) -> Game:
        return Game(game_named(frame.game), frame.seen.as_record())

    def _search(self, photo: Photo) -> FrameObservation:
        refusals = []
        for name in candidates(self._choice):
            try:
                frame = watcher_of(name).observe(name, photo, self._request, None, None)
                return self._keep(frame, photo)
            except NoBoardError as refusal:
                refusals.append(refusal)
        raise no_board(refusals, self._choice, photo)

    def _weigh(self, proposal: _Proposal | None, seconds: float) -> list[Event]:
        """Never lose the game to one bad frame: a proposal waits for a second look."""
        between = self._between and _Proposal(self._between, None, True)
        if proposal and between and proposal.agrees_with(between):
            proposal = None
            self._report(TrackingStatus.MISMATCH)
        pending, self._pending = self._pending, (proposal, seconds) if proposal else None
        if not (proposal and pending):
            return []
        earlier, since = pending
        if proposal.agrees_with(earlier):
            wait = CONFIRM_STILL_SECONDS if self._stillness.is_still else CONFIRM_MOVING_SECONDS
            self._pending = pending if seconds - since < wait else None
            return [] if self._pending else self._accept(proposal)
        if later := self._played_on(earlier):  # quick players, or a time-lapse
            events = self._accept(earlier)
            self._pending = _Proposal(later), seconds
            return events
        return []

    def _played_on(self, earlier: _Proposal) -> Game | None:
        """The earlier proposal's game with more moves, if the latest frame shows just that.

        One look is then believed, so not if it takes a move back or, as blur does, sees many fouls.
        """
        game, frame, known = earlier.game, self._frame, earlier.start or self.game
        if not (frame and known) or frame.game != game.name or earlier.is_between_games:
            return None
        if (earlier.start or _adds_moves(known, game)) and not game.is_final:
            with suppress(CoveredError, MismatchError):
                later = game.with_record(frame.seen.explain(game.record))
                fouls = sum(bool(e.foul) for e in missing_from(known.entries, later.entries))
                return later if _adds_moves(game, later) and fouls <= 1 else None
        return None

    def _accept(self, proposal: _Proposal) -> list[Event]:
        before, events, game = self.game, [], proposal.game
        self._between = game if proposal.is_between_games else None
        if before and proposal.is_between_games:
            played = before if self.is_waiting else self.last_played or before
            game = before.with_record(played.record)
            self.last_played = game
        elif proposal.start or before is None:
            before, self._is_left = proposal.start or game, False
            self.games_begun, self.last_played = self.games_begun + 1, before
            events = [start_event(before), *([end_event(before)] if before.is_final else [])]
        self.game = game
        if new_moves(before.entries, game.entries):
            self.last_played = game
        self._report(TrackingStatus.MISMATCH if self._between else TrackingStatus.WATCHING)
        events += changes(before.entries, game.entries)
        return [*events, end_event(game)] if game.is_final and not before.is_final else events

    def _keep(self, frame: FrameObservation, photo: Photo) -> FrameObservation:
        self._frame = frame
        self.outline = tuple((x / photo.width, y / photo.height) for x, y in frame.outline)
        return frame

    def _lose(self, refusal: NoBoardError) -> None:
        self.outline = self._pending = None
        choice = self.game.name if self.game and not self.is_waiting else self._choice
        status = TrackingStatus.LOST if self.game else TrackingStatus.SEARCHING
        self._report(status, no_board([refusal], choice).message)

    def _report(self, status: TrackingStatus, remark: str | None = None) -> None:
        if self.is_waiting and status in (TrackingStatus.WATCHING, TrackingStatus.MISMATCH):
            status = TrackingStatus.WAITING
        self.status, self.remark = status, remark or _REMARKS[status]


def _adds_moves(before: Game, after: Game) -> bool:
    had, has = (game.rules.pieces(game.record) for game in (before, after))
    return had <= has and bool(new_moves(before.entries, after.entries))
