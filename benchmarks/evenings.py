"""Whole evenings at a simulated table: `python -m benchmarks.evenings [--seeds FROM BEFORE]`.

The table knows what was really played. Its players foul, take back, correct a misreading, pack up,
start the next game and tap any control at any moment. What is kept must be the games as played.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, ClassVar

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from benchmarks.sets import SETS, Set
from blocksight.engine.log import EntryKind
from blocksight.games import game_named
from blocksight.games.protocol import FrameObservation
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.pending import as_it_lies, let_stand
from blocksight.model.saved import edited, game_to_dict
from blocksight.referee.follower import Follower

SEEDS, EVENINGS_A_SEED, STEPS = (100, 140), 250, 14
OUTLINE = ((0, 0), (9, 0), (9, 9), (0, 9))


class Phone:
    """The camera and the controls, on a follower whose games are kept in memory."""

    def __init__(self) -> None:
        self._follower, self._earlier = Follower(), list[Game]()

    def games(self) -> list[Game]:
        """Oldest first."""
        return [*self._earlier, self._game]

    def see(self, frame: FrameObservation) -> None:
        before, self._follower = self._follower, self._follower.after(frame)
        if before.game and self._follower.games_begun > before.games_begun:
            self._earlier.append(before.game)

    def edit(self, **changes: Any) -> None:
        self._follower = replace(self._follower, game=edited(self._game, changes))

    def let_stand(self, place: int) -> None:
        self._follower = replace(self._follower, game=let_stand(self._game, place))

    def leave_game(self, is_left: bool) -> None:
        self._follower = replace(self._follower, is_left=is_left)

    def restart(self) -> None:
        saved = json.loads(json.dumps(game_to_dict(self._game)))
        self._follower = Follower(game_from_dict(saved), self._follower.is_left)

    def close(self) -> None:
        pass

    @property
    def _game(self) -> Game:
        assert self._follower.game
        return self._follower.game


@dataclass
class Played:
    """A game as an honest person at the table would tell it."""

    moves: list[Any] = field(default_factory=list)
    fouls: list[Any] = field(default_factory=list)
    """Every foul that was made, whether or not it stood."""
    is_final: bool = False


class Evening(RuleBasedStateMachine):
    tally: ClassVar[Counter[str]] = Counter()
    set: Set
    rng: Random

    def __init__(self) -> None:
        super().__init__()
        self.phone = self.new_phone()
        self.games = [Played()]
        self.board: list[Any] = []
        self.is_packing = self.is_left = False
        self.steps = 0
        """So that an evening has some play before anyone packs up."""

    def new_phone(self) -> Phone:
        return Phone()

    def teardown(self) -> None:
        self.phone.close()

    @property
    def game(self) -> Played:
        return self.games[-1]

    @property
    def is_playing(self) -> bool:
        return not (self.is_packing or self.is_left or self.game.is_final)

    @property
    def has_open_foul(self) -> bool:
        return any(move in self.game.fouls and move not in self.game.moves for move in self.board)

    @initialize(which=st.sampled_from(SETS), number=st.integers(0, 2**32), late=st.integers(0, 2))
    def sit_down(self, which: Set, number: int, late: int) -> None:
        """The first picture may come after `late` moves."""
        self.set, self.rng = which, Random(number)
        self.tally["games"] += 1
        self._open(late)

    @precondition(lambda self: self.is_playing)
    @rule(count=st.sampled_from([1, 2, 3, 6, 20]))
    def play(self, count: int) -> None:
        for _ in range(count):
            if self.is_playing and (moves := self._options()):
                self._lay(self.rng.choice(moves))

    @precondition(lambda self: self.is_playing and self.board == self.game.moves)
    @rule(is_out_of_turn=st.booleans(), then=st.sampled_from([None, "take_back", "play"]))
    def foul(self, is_out_of_turn: bool, then: str | None) -> None:
        if not (moves := self._options()) or any(m in self.game.fouls for m in self.board[-8:]):
            return
        due, last = moves[0].colour, self.board[-1].colour
        foul = self.set.misplaced(self.board, self.rng.choice(moves), self.rng)
        if is_out_of_turn and due != last and self.set.is_skip_a_foul(self.board, due):
            foul = self.rng.choice(self.set.legal_moves(self.board, last) or [None])
        if foul:
            self.tally["fouls"] += 1
            self.game.fouls.append(foul)
            self._show([*self.board, foul])
            assert as_it_lies(self.phone.games()[-1]).alerts, "a foul was not called"
            if then:
                getattr(self, then)(1)

    @precondition(lambda self: self.is_playing)
    @rule(count=st.integers(1, 3))
    def take_back(self, count: int) -> None:
        """Also how a foul is put right."""
        kept = max(len(self.board) - count, len(self.game.moves) - 4, len(self.set.colours))
        self.tally["take-backs"] += kept < len(self.board)
        self._show(self.board[:kept])

    @precondition(lambda self: self.is_playing and self.board == self.game.moves)
    @rule()
    def correct_a_misreading(self) -> None:
        if moves := self._options():
            move = self.rng.choice(moves)
            if misread := self.set.misplaced(self.board, move, self.rng):
                self.tally["corrections"] += 1
                self._see([*self.board, misread])
                true = self.set.look([*self.board, move]).as_record()
                self.phone.edit(position=game_named(self.set.name).rules.position_keys(true))
                self._lay(move)

    @precondition(lambda self: self.board and self.steps > 2)
    @rule(handful=st.sampled_from([1, 2, 3, 5, 100]), is_newest_first=st.booleans())
    def pack_up(self, handful: int, is_newest_first: bool) -> None:
        self.tally["handfuls"] += 1
        self.is_packing, count = True, min(handful, len(self.board))
        gone = self.board[-count:] if is_newest_first else self.rng.sample(self.board, count)
        self._show([move for move in self.board if move not in gone])

    @precondition(lambda self: self.board and self.steps > 2)
    @rule(is_newest=st.booleans())
    def slide_while_packing(self, is_newest: bool) -> None:
        move = self.board[-1] if is_newest else self.rng.choice(self.board)
        rest = [each for each in self.board if each != move]
        if move in self.game.moves and (slid := self.set.slid(rest, move, self.rng)):
            self.tally["slides"] += 1
            self.is_packing = True
            self._show([slid if each == move else each for each in self.board])

    @precondition(lambda self: self.is_packing or not self.is_playing)
    @rule(is_empty_seen=st.booleans(), opens_alike=st.booleans())
    def start_next_game(self, is_empty_seen: bool, opens_alike: bool) -> None:
        self.tally["games"] += 1
        first = self.game.moves[0]
        self.games.append(Played())
        self.board, self.is_packing, self.is_left = [], False, False
        if is_empty_seen:
            self._show([])
            self._lay(first if opens_alike else self.rng.choice(self._options()))
        self._open(0 if is_empty_seen else 1)

    @rule()
    def tap_let_it_stand(self) -> None:
        for place in as_it_lies(self.phone.games()[-1]).alerts:
            self.phone.let_stand(place)
        self._settle()

    @precondition(lambda self: self.steps > 2)
    @rule()
    def tap_game_over(self) -> None:
        self._settle()
        self.phone.edit(final=True)
        self.game.is_final = True

    @precondition(lambda self: self.game.is_final or self.is_left)
    @rule()
    def tap_reopen(self) -> None:
        self.phone.edit(final=False)
        self.phone.leave_game(False)
        self.game.is_final = self.is_left = False
        self._show(self.board)

    @precondition(lambda self: self.steps > 2 and not self.has_open_foul)
    @rule()
    def tap_new_game(self) -> None:
        self.phone.leave_game(True)
        self.is_left = True

    @rule()
    def name_a_player(self) -> None:
        self.phone.edit(players={self.set.colours[0]: self.rng.choice(["Ann", "Bo"])})

    @rule(looks_again=st.booleans())
    def restart(self, looks_again: bool) -> None:
        self.tally["restarts"] += 1
        self.phone.restart()
        if looks_again:
            self._show(self.board)

    @invariant()
    def games_are_kept_as_played(self) -> None:
        self.steps += 1
        for kept, played in zip(self.phone.games(), self.games, strict=True):
            moves = [(e.colour, e.cells) for e in kept.entries if e.kind is not EntryKind.PASS]
            assert Counter(moves) == Counter((m.colour, self.set.place(m)) for m in played.moves)
            stands = any(move in played.fouls for move in played.moves)
            assert (kept.verdict.legal, kept.is_final) == (not stands, played.is_final)
            counts = {c: each.to_dict() for c, each in kept.verdict.colours.items()}
            counted = {c: each.get("squares", each["score"]) for c, each in counts.items()}
            assert counted == self.set.counts(played.moves)

    def _open(self, unseen: int) -> None:
        """The first round and a move more, which shows who plays."""
        others = {self.set.place(m) for game in self.games[-2:-1] for m in game.moves[:8]}

        def fresh() -> Any:
            return self.rng.choice([m for m in self._options() if self.set.place(m) not in others])

        for _ in range(unseen):
            self.board.append(fresh())
        self._show(self.board)
        while len(self.board) <= len(self.set.colours):
            self._lay(fresh())

    def _options(self) -> Sequence[Any]:
        """The moves of the colour that is due, less those that only put a piece back."""
        colours = list(self.set.colours)
        at = colours.index(self.board[-1].colour) + 1 if self.board else 0
        lifted = {self.set.place(move) for move in self.game.moves[len(self.board) :]}
        for colour in colours[at:] + colours[:at]:
            if moves := self.set.legal_moves(self.board, colour):
                return [m for m in moves if self.set.place(m) not in lifted] if lifted else moves
        return []

    def _lay(self, move: Any) -> None:
        self.tally["moves"] += 1
        self._show([*self.board, move])
        self._played(list(self.board))

    def _settle(self) -> None:
        """A person lets an open foul stand, unless pieces have come off since."""
        if self.is_playing and self.has_open_foul:
            self._played(list(self.board))

    def _played(self, moves: list[Any]) -> None:
        self.game.moves = moves
        self.game.is_final = self.set.shows_end(moves)

    def _show(self, board: list[Any]) -> None:
        self.board = board
        self._see(board)

    def _see(self, board: Sequence[Any]) -> None:
        self.phone.see(FrameObservation(self.set.name, OUTLINE, self.set.look(board)))


def run(machine: type[Evening], evenings: int, number: int) -> None:
    """Raises AssertionError, with the steps of the evening that failed."""
    chosen = settings(
        max_examples=evenings,
        stateful_step_count=STEPS,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(number)(machine), settings=chosen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=SEEDS, metavar=("FROM", "BEFORE"))
    for done, number in enumerate(range(*parser.parse_args().seeds), 1):
        run(Evening, EVENINGS_A_SEED, number)
        counts = ", ".join(f"{count} {name}" for name, count in sorted(Evening.tally.items()))
        print(
            f"Up to seed {number}, {done * EVENINGS_A_SEED} evenings were kept as played: "
            f"{counts}; {time.process_time():.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
