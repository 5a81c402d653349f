"""Every sentence that the referee speaks, against what really happened at the table."""

from random import Random

from blocksight.engine.blokus import DUO, Rule, legal_moves
from tests.webui.tabletop import SeenTable
from training.blokus.playout import playout, position_after
from training.blokus.video_script import MISHAPS, script

NAMES = {"blue": "Ann", "yellow": "Bo"}
FOULS = {
    Rule.EDGE_CONTACT: "{name}, your piece touches another {colour} one along a side.",
    Rule.NO_CORNER_CONTACT: "{name}, your piece must touch another {colour} one at a corner.",
    Rule.DUPLICATE_PIECE: "{name}, your piece has a shape that is on the board already.",
    Rule.NO_START_CORNER: "{name}, your first piece must cover a start square.",
    Rule.OUT_OF_TURN: "{name}, your piece was played out of turn.",
    Rule.ILLEGAL_PASS: "{name} was skipped, but can still move.",
    Rule.PIECE_MOVED: "One of the {colour} pieces was moved or taken away. Put it back.",
}
CALLS = """async (plays) => {
  const module = (path) => import(new URL(path, document.querySelector("script").src));
  const { asShown, callsOf } = await module("live/telling.js");
  const [view, palette] = [{ unit: "point" }, (await module("colours.js")).paletteOf({})];
  const calls = (play) => callsOf(play, asShown(play), view, palette, { withTurns: true });
  return plays.map((play) => calls(play).map(({ text }) => text));
}"""


def test_what_is_said_is_true_and_all_that_matters_is_said(open_page, server, store, host):
    rng, table, plays = Random(2), SeenTable(store, DUO, players=NAMES), []
    moves = playout(rng, DUO)
    beats = script(rng, DUO, moves, MISHAPS)
    assert {call.rule for beat in beats for call in beat.calls} == {*FOULS, None}
    for beat in beats:
        table.show(*beat.pieces)
        plays.append(host.get(table.path).json["play"])
    *in_play, result = open_page(f"{server.url}/live").evaluate(CALLS, plays)

    turns_said = 0
    for beat, said in zip(beats, in_play, strict=False):
        fouls = [call for call in beat.calls if call.event == "foul"]
        true = {FOULS[f.rule].format(name=NAMES[f.colour], colour=f.colour) for f in fouls}
        played = [move for move in moves if move in beat.pieces]
        boards = [position_after(each, DUO) for each in (beat.pieces, moves[: len(played)])]
        stuck = [
            {f"{NAMES[c]} cannot move." for c in NAMES if not legal_moves(b, c)} for b in boards
        ]
        if fouls:
            assert true <= set(said) <= true | stuck[0] | stuck[1]
        elif len(played) == len(beat.pieces):
            turn = f"{NAMES[moves[len(played)].colour]} to move."
            assert set(said) - {turn} == stuck[0]
            turns_said += turn in said
    assert turns_said >= len(moves) - 2 * len(NAMES)

    squares = {c: position_after(moves, DUO).cells_of(c).bit_count() for c in NAMES}
    best, second = sorted(squares, key=squares.get, reverse=True)[:2]
    margin = squares[best] - squares[second]
    assert result == [
        f"The game is over. {NAMES[best]} wins. By {margin} point{'s' * (margin > 1)}."
    ]
