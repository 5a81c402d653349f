from dataclasses import replace
from random import Random

import pytest

from benchmarks.blockness_rules import check_game, hints_lead
from blocksight.engine.blockness import (
    Arch,
    End,
    Move,
    OverOwnEnd,
    Position,
    Rules,
    default_kit,
    legal_moves,
    play_out,
)
from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.fouls import why_illegal
from blocksight.engine.blockness.record import Record
from training.blockness.kits import random_game, random_kit
from training.blockness.playout import position_after

RULES = Rules(default_kit(), players=2)


def move(colour, near, far, height, end="head"):
    return Move(Arch(colour, (near, far), height), End(end), far)


#     4 5 6 7 8
#  5  ~ - @ . ~     orange along row 5, green down column 8
#  6  . . . . |
#  7  . . . . @
STARTS = [move("orange", (5, 4), (5, 6), 1), move("green", (5, 8), (7, 8), 1)]
OPENING = position_after(STARTS)


def rules_broken(moves, rules=RULES):
    return [(each.rule, each.colour) for each in audit(position_after(moves), rules)]


@pytest.mark.parametrize("seed", range(6))
def test_legal_moves_agree_with_brute_force(seed):
    turns, disagreements = check_game(seed)
    assert turns > 10
    assert disagreements == []


def test_a_monster_grows_from_six_holes():
    near_feet = {each.near_foot for each in legal_moves(OPENING, "orange", RULES)}
    assert near_feet == {(4, 4), (5, 3), (6, 4), (4, 6), (5, 7), (6, 6)}


def test_the_lake_grows_with_the_players():
    kit = default_kit()
    assert kit.zone(2) < kit.zone(3) < kit.zone(4) == kit.holes


@pytest.mark.parametrize(
    ("attempt", "rule"),
    [
        (move("orange", (4, 6), (4, 9), 2), None),
        (move("orange", (6, 6), (6, 9), 2), None),
        (move("orange", (5, 7), (5, 4), 2), "hole-taken"),
        (move("orange", (6, 6), (6, 8), 3), "passes-under"),
        (move("orange", (5, 7), (5, 10), 2), "over-head-or-tail"),
        (move("orange", (4, 7), (4, 10), 2), "broken-chain"),
        (move("orange", (4, 6), (4, 8), 6), "not-in-set"),
        (move("orange", (4, 6), (1, 6), 2), "outside-lake"),
        (move("purple", (9, 4), (9, 6), 2), "wrong-start"),
    ],
)
def test_a_move_and_the_position_after_it_show_the_same_foul(attempt, rule):
    violation = why_illegal(OPENING, attempt, RULES)
    assert (violation and violation.rule) == rule
    found = [name for name, _ in rules_broken([*STARTS, attempt])]
    assert rule in found if rule else not found


@pytest.mark.parametrize(
    ("option", "over_moving_end", "over_other_end"),
    [("allowed", True, True), ("if-moved", True, False), ("forbidden", False, False)],
)
def test_passing_over_ones_own_end_is_an_option(option, over_moving_end, over_other_end):
    moves = legal_moves(OPENING, "orange", replace(RULES, over_own_end=OverOwnEnd(option)))
    assert (move("orange", (4, 6), (7, 6), 2) in moves) == over_moving_end
    assert (move("orange", (5, 7), (5, 3), 2) in moves) == over_other_end


def test_without_a_kit_no_piece_or_zone_is_held_against_anyone():
    assert rules_broken([*STARTS, move("orange", (4, 6), (0, 6), 9)], rules=None) == []


def test_an_eleventh_segment_needs_no_kit_to_be_called():
    zigzag = [move("pink", (n, n % 2 * 2), (n, 2 - n % 2 * 2), 1) for n in range(11)]
    assert rules_broken(zigzag[:10], rules=None) == []
    assert rules_broken(zigzag, rules=None) == [("not-in-set", "pink")]


def test_a_head_left_behind_is_called():
    grown = OPENING.after(move("orange", (4, 6), (4, 9), 2))
    [violation] = audit(Position(grown.arches, OPENING.heads, OPENING.tails), None)
    assert (violation.rule, violation.colour) == ("misplaced-head-or-tail", "orange")


def test_a_segment_slid_under_its_own_monster_shows_in_the_bare_position():
    moves = [
        move("orange", (5, 4), (5, 6), 1),
        move("orange", (5, 7), (9, 7), 4),
        move("orange", (9, 8), (7, 8), 2),
        move("orange", (7, 9), (7, 5), 2),
    ]
    assert rules_broken(moves, rules=None) == [("passes-under", "orange")]


def test_every_legal_move_passes_the_single_move_check_and_no_other_does():
    rng = Random(1)
    rules, moves = random_game(rng, default_kit(), players=3)
    position = position_after(moves[:12])
    colour = moves[12].colour
    tries = [
        move(colour, near, far, height, end)
        for end, (row, column) in position.ends_of(colour).items()
        for near in [(row + down, column + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
        for step in (*range(-7, 0), *range(1, 8))
        for far in ((near[0] + step, near[1]), (near[0], near[1] + step))
        for height in range(1, 7)
    ]
    allowed = {each for each in tries if why_illegal(position, each, rules) is None}
    assert allowed == set(legal_moves(position, colour, rules)) != set()


@pytest.mark.parametrize("seed", range(20))
def test_a_played_out_game_is_finished_legal_and_repeatable(seed):
    kit = random_kit(Random(seed))
    rules = Rules(kit, 2 + seed % 3, list(OverOwnEnd)[seed // 3 % 3])
    moves = play_out(rules, kit.colours[: rules.players], Random(seed))
    assert moves == play_out(rules, kit.colours[: rules.players], Random(seed))
    end = position_after(moves)
    assert end.colours and not any(legal_moves(end, colour, rules) for colour in end.colours)
    assert Record(changes=tuple(moves), kit=kit, over_own_end=rules.over_own_end).now.fouls == 0
    assert not any(audit(position_after(moves[:n]), rules) for n in range(len(moves) + 1))


def test_skipping_a_player_who_can_move_is_called_only_with_a_kit():
    moves = [*STARTS, move("green", (8, 8), (8, 6), 2)]
    assert Record(changes=tuple(moves), kit=RULES.kit).now.entries[2].foul.rule == "out-of-turn"
    assert Record(changes=tuple(moves)).now.fouls == 0


def test_hints_beat_a_player_who_does_not_look_ahead():
    assert all(hints_lead(seed) > 0 for seed in range(2))
