"""Does a truthful player get the true result? python -m benchmarks.blockness_answers [FOLDER]

A simulated player who knows the real lake answers in any order, and in between corrects segments,
mis-taps, undoes and takes answers back. FOLDER is as for `benchmarks.blockness_photos`; without
one, the readings are made up from random games.
"""

import argparse
import json
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from blocksight import BlocksightError, load, read_photo
from blocksight.engine.blockness import Arch, Position
from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.formats.positions import arch_to_dict
from blocksight.engine.blockness.matching import Match
from blocksight.engine.blockness.record import Doubt, DoubtKind, Record
from blocksight.engine.options import Options
from blocksight.engine.verdict import Violation
from blocksight.games import game_named
from blocksight.games.saved import game_from_dict
from blocksight.model.game import Game
from blocksight.model.saved import edited, game_to_dict
from training.blockness.games import finished_game

DETOURS, MOST_QUESTIONS, SEGMENTS = 8, 20, 10
ANSWER_KEYS = ("left_over", "highest_head", "fine", "admitted", "withdrawn")


class BrokenPromiseError(Exception):
    """The product did something that it promises not to."""


def counts_of(position: Position) -> dict[str, int]:
    return dict(Counter(arch.colour for arch in position.arches))


def leaders_of(position: Position) -> list[str]:
    counts = counts_of(position)
    return [colour for colour in counts if counts[colour] == max(counts.values())]


def highest_heads(position: Position, colours: list[str]) -> list[str]:
    heights = {colour: position.head_height(colour) or 0 for colour in colours}
    return [colour for colour in colours if heights[colour] == max(heights.values())]


class Player:
    """Sits at the real lake, `truth`, with a phone that shows `game`. Each tap is checked."""

    def __init__(self, game: Game, truth: Position, rng: Random) -> None:
        self.game, self.first, self.rng = game, game, rng
        match = Match.between(Record(truth), game.record.position)
        self.truth = truth
        self.as_numbered = replace(match, colours={}).position(truth) if match else None
        self.half_corrected: set[str] = set()

    def play(self) -> None:
        """Answers what is asked, and looks again only at monsters that they began to correct."""
        detours = (self.answer, self.correct, self.slip, self.undo, self.take_back, self.reread)
        for _ in range(self.rng.randrange(DETOURS)):
            self.rng.choice(detours)()
        self.glance(self.half_corrected)

    def glance(self, colours: Collection[str]) -> None:
        """Compares some counts, and then any foul, with the table, and answers the rest."""
        for colour, standing in self.game.verdict.colours.items():
            if colour in colours and standing.score != counts_of(self.truth).get(colour, 0):
                self.count(colour)
        for _ in range(MOST_QUESTIONS):
            if self.game.verdict.questions:
                self.answer()
            elif colours and self.game.verdict.violations:
                self.call_fine(self.game.verdict.violations[0])
            else:
                return
        raise BrokenPromiseError("the questions never end")

    @property
    def is_right(self) -> bool:
        verdict = self.game.verdict
        return (
            {colour: each.score for colour, each in verdict.colours.items()}
            == counts_of(self.truth)
            and list(verdict.winners) == highest_heads(self.truth, leaders_of(self.truth))
            and verdict.legal is True
            and not verdict.provisional
        )

    def answer(self) -> None:
        asked = [each for each in self.game.verdict.questions if each.kind != "second-view"]
        if not asked:
            return
        question = self.rng.choice(asked)
        if question.kind == "left-over":
            self.count(str(question.colour))
        elif question.kind == "highest-head":
            self.say(highest_head=highest_heads(self.truth, list(map(str, question.choices))))
        else:
            self.call_fine(
                next(f for f in self.game.verdict.violations if f.cells == question.cells)
            )

    def call_fine(self, foul: Violation) -> None:
        self.say(fine=[*self.game.answers.get("fine", ()), f"{foul.colour}:{foul.rule}"])

    def count(self, colour: str, left: int | None = None) -> None:
        left = SEGMENTS - counts_of(self.truth).get(colour, 0) if left is None else left
        self.say(left_over={**self.game.answers.get("left_over", {}), colour: left})

    def correct(self) -> None:
        """Takes out one wrong segment, or puts in one true one, or both."""
        if self.as_numbered:
            drawn, true = set(self.game.record.position.arches), set(self.as_numbered.arches)
            wrong, missing = sorted(drawn - true), sorted(true - drawn)
            out, into = (
                self.rng.sample(each, min(len(each), self.rng.randrange(2)))
                for each in (wrong, missing)
            )
            self.swap(out, into)
            self.half_corrected |= {arch.colour for arch in (*out, *into)}

    def slip(self) -> None:
        """A wrong count or a segment removed by mistake, put right with further taps."""
        arch = self.rng.choice(self.game.record.position.arches)
        if self.rng.random() < 0.7:
            self.count(arch.colour, self.rng.randrange(5))
            self.answer()
            self.count(arch.colour)
        else:
            self.swap([arch], [])
            self.swap([], [arch])

    def undo(self) -> None:
        """Any wrong answer, and then the revision before it."""
        before, colour = game_to_dict(self.game), self.rng.choice(list(self.game.verdict.colours))
        if self.rng.random() < 0.5:
            self.say(highest_head=colour)
        else:
            self.count(colour, 0)
        self.game = game_from_dict(before)

    def take_back(self) -> None:
        self.say(**dict.fromkeys(ANSWER_KEYS))
        is_as_read = self.game.record.position == self.first.record.position
        self.require(is_as_read or self.game.record.is_corrected, "the board stays bent")

    def reread(self) -> None:
        before = self.game
        self.game = before.with_record(before.rules.read_again(before.record, self.first.record))
        self.tap({}, before)
        lost = set(before.record.told.arches) - set(self.game.record.position.arches)
        self.require(not lost, "a corrected segment is lost")

    def swap(self, out: list[Arch], into: list[Arch]) -> None:
        places = {arch.holes for arch in (*out, *into)}
        arches = [a for a in self.game.record.position.arches if a.holes not in places] + into
        changes = {
            "arches": [arch_to_dict(arch) for arch in arches],
            "ends_follow": [arch.colour for arch in (*out, *into)],
        }
        self.tap({"position": game_to_dict(self.game)["position"] | changes})

    def say(self, **options: Any) -> None:
        self.tap({"options": game_to_dict(self.game)["options"] | options})

    def tap(self, changes: dict[str, Any], before: Game | None = None) -> None:
        before = before or self.game
        after = edited(self.game, changes)
        self.game = game_from_dict(json.loads(json.dumps(game_to_dict(after))))
        self.require(game_to_dict(self.game) == game_to_dict(after), "a reload changes the game")
        remarks = [(each.code, each.message.lower()) for each in self.game.advice]

        def is_told(code: str, colour: str) -> bool:
            return any(each == code and colour in message for each, message in remarks)

        drawn = counts_of(self.game.record.position)
        for colour, standing in self.game.verdict.colours.items():
            agrees = standing.score == drawn.get(colour, 0)
            self.require(agrees != is_told("not-as-drawn", colour), "board and score differ unsaid")
        said, now = changes.get("options", before.answers), self.game.answers
        gone = [
            colour
            for colour in said.get("left_over") or ()
            if colour not in now.get("left_over", ())
        ]
        gone += ["head"] if said.get("highest_head") and "highest_head" not in now else []
        self.require(all(is_told("answer-withdrawn", each) for each in gone), "an answer vanishes")

    def require(self, holds: bool, complaint: str) -> None:
        if not holds:
            raise BrokenPromiseError(complaint)


def misread(truth: Position, rng: Random) -> Game:
    """A reading with made-up errors, and the doubts that an honest reader would have of them."""
    position, rivals = truth, {}
    for colour in rng.sample(truth.colours, rng.randint(1, len(truth.colours))):
        position = position.with_monster(colour, _misread_monster(position, colour, rng))
    for colour in truth.colours:
        if counts_of(position).get(colour) != counts_of(truth)[colour] or rng.random() < 0.2:
            rivals[colour] = rng.choice(
                [(), (position, truth), (position, _misread_monster(truth, colour, rng))]
            )
    doubts = [Doubt(DoubtKind.HIDDEN, "A count.", c, readings=each) for c, each in rivals.items()]
    doubts += [
        Doubt(DoubtKind.HEIGHT, "A head.", colour)
        for colour in leaders_of(position)
        if leaders_of(position)[1:] and position.head_height(colour) != truth.head_height(colour)
    ]
    doubts += [Doubt(DoubtKind.PLACE, "A foul.", f.colour, f.cells) for f in audit(position, None)]
    record = Record(position, doubts=tuple(doubts))
    return Game(game_named("blockness"), record, Options(stopped=True))


def _misread_monster(position: Position, colour: str, rng: Random) -> Position:
    own = list(position.arches_of(colour))
    head = position.arch_at(position.heads[colour], colour) if colour in position.heads else None
    error = rng.choice(["hidden", "phantom", "foot", "height", "ends"])
    arch = head if error == "height" and head else rng.choice(own)
    (row, column), (end_row, end_column) = arch.holes
    longer = (end_row + (end_row > row), end_column + (end_column > column))
    others = [each for each in own if each != arch]
    arches = {
        "hidden": others or own,
        "phantom": [*own, Arch(colour, ((row, column - 1), (row - 2, column - 1)), 1)],
        "foot": [*others, replace(arch, holes=((row, column), longer))],
        "height": [*others, replace(arch, height=rng.randint(1, 6))],
        "ends": own,
    }[error]
    is_distinct = len(
        {a.holes for a in arches} - {a.holes for a in position.arches if a.colour != colour}
    ) == len(arches)
    ends = position.both_ends[:: -1 if error == "ends" else 1]
    return Position(tuple(arches if is_distinct else own), *ends)


def made_up(games: int) -> Iterator[tuple[str, Game, Position]]:
    for seed in range(games):
        truth = finished_game(seed).position
        yield f"game {seed}", misread(truth, Random(seed)), truth


def photographed(folder: Path) -> Iterator[tuple[str, Game, Position]]:
    for file in sorted(folder.glob("*.json")):
        for photo in sorted(folder.glob(f"{file.stem}?.jpg")):
            try:
                game = read_photo(photo, game="blockness", final=True).played
            except BlocksightError:
                print(f"{photo.name} is refused")
                continue
            yield photo.name, game, load(file).played.record.position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--games", type=int, default=200, help="how many to make up")
    parser.add_argument("--players", type=int, default=5, help="how many try each reading")
    args = parser.parse_args()
    outcomes: Counter[str] = Counter()
    for name, game, truth in photographed(args.folder) if args.folder else made_up(args.games):
        for seed in range(args.players):
            player, outcome = (
                Player(game, truth, Random(f"{name} {seed}")),
                "right by the questions",
            )
            try:
                player.play()
                if not player.is_right:
                    player.glance(player.game.verdict.colours)
                    outcome = (
                        "right after a glance at the counts and fouls"
                        if player.is_right
                        else "wrong"
                    )
            except BrokenPromiseError as error:
                outcome = str(error)
            outcomes[outcome] += 1
            if outcome != "right by the questions":
                print(f"  {name}, player {seed}: {outcome}")
    print(*(f"{count:5} {outcome}" for outcome, count in outcomes.most_common()), sep="\n")


if __name__ == "__main__":
    main()
