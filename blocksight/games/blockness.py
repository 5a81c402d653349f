"""Block Ness behind the `Game` protocol."""

from typing import Any

from blocksight.answer import Answer
from blocksight.engine.blockness import Move, Position, Rules, legal_moves
from blocksight.engine.blockness.formats.positions import move_to_dict
from blocksight.engine.blockness.formats.records import table_from_dict, table_to_dict
from blocksight.engine.blockness.hints import hint
from blocksight.engine.blockness.judge import judge
from blocksight.engine.blockness.table import Table
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.games.blockness_look import read_look
from blocksight.games.blockness_text import describe, move_text
from blocksight.games.fields import read_advice, read_corners
from blocksight.games.protocol import Hint, Json, Placement


class BlockNessGame:
    name = "blockness"
    title = "Block Ness"

    def empty(self) -> dict[str, Any]:
        return {"game": self.name, **table_to_dict(Table(Position()))}

    def recognises(self, data: Json) -> bool:
        return "arches" in data or "moves" in data

    def judge(self, data: Json, options: Options) -> Answer:
        table = table_from_dict(dict(data))
        verdict = judge(table, options)
        return Answer(
            game=self.name,
            scoring=options.scoring,
            board={**table_to_dict(table), **read_look(data, table)},
            violations=verdict.violations,
            colours=verdict.standings,
            sides=verdict.sides,
            finished=verdict.finished,
            winners=verdict.winners,
            questions=verdict.questions,
            corners=read_corners(data),
            uncertain=tuple(sorted({hole for doubt in table.doubts for hole in doubt.holes})),
            advice=read_advice(data),
            stopped=options.stopped,
        )

    def moves(self, data: Json, colour: str) -> list[Placement]:
        table = table_from_dict(dict(data))
        player, rules = _player(table, colour)
        return [_placement(move, table) for move in legal_moves(table.position, player, rules)]

    def hint(self, data: Json, colour: str, options: Options) -> Hint | None:
        table = table_from_dict(dict(data))
        player, rules = _player(table, colour)
        partners = next((side for side in options.sides or () if player in side), ())
        best = hint(table.position, player, rules, partners)
        if best is None:
            return None
        caveat = "" if table.kit else " Your set is not calibrated: it may lack this segment."
        details = {"ways_on": best.placements_after, "ways_blocked": best.placements_blocked}
        return Hint(_placement(best.move, table), best.reason + caveat, details)

    def describe(self, answer: Answer) -> list[str]:
        return describe(answer)


def _player(table: Table, colour: str) -> tuple[str, Rules]:
    """Raises `bad-colour`, or `no-head` if the monster has nowhere known to grow from."""
    name, rules, position = colour.strip().lower(), table.likely_rules, table.position
    if name not in rules.kit.sets:
        raise BlocksightError(
            "bad-colour", f"The colour must be one of: {', '.join(rules.kit.colours)}."
        )
    if name in position.colours and not position.ends_of(name):
        raise BlocksightError(
            "no-head", f'Neither end of the {name} monster is known. Add "heads" and "tails".'
        )
    return name, rules


def _placement(move: Move, table: Table) -> Placement:
    arch = move.arch
    details = {**move_to_dict(move), "assumed": table.kit is None}
    piece = f"length {arch.length}, height {arch.height}"
    return Placement(move.colour, move_text(move), piece, (move.near_foot, move.to), details)


BLOCK_NESS = BlockNessGame()
