"""Each sentence of a review is held against the game, by counting with the rules alone."""

import os
import re
from random import Random

import pytest

import blocksight
from benchmarks.review import final_lead, middling
from blocksight.engine.blokus import (
    CLASSIC,
    DUO,
    Colour,
    Position,
    legal_moves,
    open_corners,
    review,
    to_cells,
)
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.review import Reason, compared, turning_points
from blocksight.engine.blokus.search import Strength
from blocksight.engine.options import Options
from training.blokus.playout import largest_first, playout, position_after, random_player

BLUE, YELLOW, *_ = Colour
GAMES = int(os.environ.get("REVIEWS", "14"))


def record_of(moves, variant=DUO):
    return Record(Position.empty(variant)).with_moves(moves)


def check_claims(moment, moves, variant):
    """Fails on a sentence that is false, or that it does not know."""
    at, colour, better = moment.number - 1, moment.played.colour, moment.better
    before, end = position_after(moves[:at], variant), position_after(moves, variant)
    assert moment.played == moves[at]
    assert better in legal_moves(before, colour)
    others = [each for each in end.colours_on_board if each != colour]
    boards = [before.painted(*move) for move in (better, moment.played)]
    later = [
        position_after(moves[:n], variant)
        for n in range(at + 1, len(moves))
        if moves[n].colour == colour
    ]
    chances = sum(bool(legal_moves(turn, colour, pieces=[better.piece])) for turn in later)
    is_left = better.piece in end.pieces_left(colour) and not legal_moves(end, colour)

    def reach(board, colours):
        return {
            cell for each in colours for move in legal_moves(board, each) for cell in move.cells
        }

    def corners(board):
        return reach(board, [colour]) & set(to_cells(open_corners(board, colour)))

    sizes = [len(moment.played.cells), len(better.cells)]
    own, theirs = ([len(reach(board, who)) for board in boards] for who in ([colour], others))
    usable, rivals = (
        [len(corners(board)) for board in boards],
        others[0] if len(others) == 1 else "the others",
    )
    # A sentence, with # for its numbers; what they must be; and what else it implies.
    claims = {
        f"{colour.capitalize()} put down # square when a piece of # fitted": (
            sizes,
            sizes[0] < sizes[1],
        ),
        "Big pieces are harder to fit later": ([], True),
        "That piece also fitted on # later turn, but was never played": (
            [chances],
            is_left and chances,
        ),
        f"It was {colour}'s last turn with room for that piece": ([], is_left and not chances),
        f"The better move leaves {colour} # corner to grow from, not #": (
            usable,
            usable[0] > usable[1],
        ),
        f"The better move puts # free square within reach of {colour}'s next piece, not #": (
            own,
            own[0] > own[1],
        ),
        f"The better move gets in the way: it leaves {rivals} # free square within reach, not #": (
            theirs,
            theirs[0] < theirs[1],
        ),
        "The computer found a better move by looking ahead": ([], True),
        f"With good play after it, this move cost {colour} about # square": ([moment.cost], True),
    }
    for sentence in re.sub(r"\bno\b", "0", moment.why).removesuffix(".").split(". "):
        numbers, implied = claims[
            re.sub(r"(square|turn|corner)s", r"\1", re.sub(r"\d+", "#", sentence))
        ]
        assert [*map(int, re.findall(r"\d+", sentence))] == numbers, sentence
        assert implied, sentence


@pytest.fixture
def hasty(monkeypatch):
    """What is said must be true whichever move the search prefers, and of every moment."""
    monkeypatch.setattr(review, "SEEKING", Strength(None, 0))
    monkeypatch.setattr(review, "WEIGHING_WORK", 1)
    monkeypatch.setattr(review, "MOST_SUSPECTS", 12)
    monkeypatch.setattr(review, "MOST_MOMENTS", 12)


def test_every_kind_of_sentence_is_true_of_weak_games_whole_or_unfinished(hasty):
    reasons = set()
    for seed in range(GAMES):
        variant = CLASSIC if seed % 7 == 6 else DUO
        moves = playout(
            Random(seed), variant, player=[random_player, largest_first, middling][seed % 3]
        )
        moves = moves[: -5 if seed % 5 == 4 else None]
        for moment in turning_points(record_of(moves, variant), Options()):
            check_claims(moment, moves, variant)
            reasons.add(moment.reason)
    assert reasons == set(Reason)


def test_the_review_of_a_beginners_game_is_true(shared, hasty):
    record = blocksight.load(shared / "faults" / "beginners.blksgf").played.record
    moments = turning_points(record, Options(), BLUE)
    assert moments
    for moment in moments:
        check_claims(moment, record.as_played()[1], record.variant)


@pytest.fixture(scope="module")
def wasteful_game():
    def wasteful(position, moves, rng):
        return moves[0] if position.cells_of(BLUE) else largest_first(position, moves, rng)

    return playout(Random(1), DUO, player={BLUE: wasteful, YELLOW: middling})[:10]


def test_a_players_own_worst_moment_really_had_a_better_move(wasteful_game):
    record = record_of(wasteful_game)
    moments = turning_points(record, Options(), BLUE)
    assert {each.played.colour for each in moments} == {BLUE}
    worst = max(moments, key=lambda each: each.cost)
    earlier = wasteful_game[: worst.number - 1]
    better, played = (
        sum(final_lead(earlier, each, record, Random(seed)) for seed in range(12))
        for each in (worst.better, worst.played)
    )
    assert better > played
    assert compared(record_of(earlier), Options(), worst.played, worst.better)[:2] == (
        worst.cost,
        True,
    )
    assert "worse" in compared(record_of(earlier), Options(), worst.better, worst.played)[2]


def test_a_review_says_nothing_of_moves_that_hardly_matter():
    moves = playout(Random(1), DUO)
    ending = Record(position_after(moves[:-1], DUO)).with_moves(moves[-1:])
    assert turning_points(ending, Options()) == []
