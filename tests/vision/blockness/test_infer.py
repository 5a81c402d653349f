"""The search, the levels and the colours, on candidates that are made up."""

from concurrent.futures import ThreadPoolExecutor

import highspy
import numpy as np
import pytest

from blocksight.vision.blockness.infer.candidates import Candidates, feet_of
from blocksight.vision.blockness.infer.colours import name_paints
from blocksight.vision.blockness.infer.levels import ladder
from blocksight.vision.blockness.infer.position import Inference, Known
from blocksight.vision.blockness.infer.program import Program

ORANGE, GREEN = (0.1, 0.5, 0.95), (0.25, 0.63, 0.25)
#     0 1 2 3 4
#  0  ~ - o o
#  1        |
#  2        o @     the middle one is what each test varies
FIRST, MIDDLE, LAST = ((0, 0), (0, 2)), ((0, 3), (2, 3)), ((2, 4), (2, 7))
OTHERS = ((8, 0), (8, 2))
HEADS, TAILS = {(2, 7), (8, 2)}, {(0, 0), (8, 0)}


def inferred(odds, tops=None, tails=TAILS, other_paint=GREEN, **known):
    odds = {FIRST: 9, LAST: 9, OTHERS: 9} | odds
    figures = [
        [(6 if hole in HEADS else -6, 6 if hole in tails else -6) for hole in p] for p in odds
    ]
    candidates = Candidates(
        feet_of(list(odds)),
        np.array(list(odds.values()), float),
        np.array([(tops or {}).get(place, 1.0) for place in odds]),
        np.full(len(odds), 0.1),
        np.array([other_paint if place == OTHERS else ORANGE for place in odds]),
        np.full(len(odds), 5.0),
        np.array(figures, float),
    )
    return Inference(candidates, Known(**known))


def places(inference):
    return {arch.holes for arch in inference.position.arches_of("orange")}


def test_a_plain_monster_leaves_no_doubt():
    inference = inferred({MIDDLE: 9})
    assert places(inference) == {FIRST, MIDDLE, LAST}
    assert (set(inference.position.heads.values()), inference.doubts()) == (HEADS, ())


def test_one_figure_that_could_be_either_is_not_both_head_and_tail():
    position = inferred({MIDDLE: 9}, tails={(2, 7), (8, 0)}).position
    assert [*position.ends_of("orange").values()].count((2, 7)) == 1


def test_two_like_plastics_are_two_monsters_if_each_has_its_head_and_tail():
    assert len(inferred({MIDDLE: 9}, other_paint=(0.1, 0.41, 0.93)).position.colours) == 2


def test_a_hidden_arch_that_closes_a_gap_is_counted():
    assert places(inferred({MIDDLE: -5})) == {FIRST, MIDDLE, LAST}


def test_a_gap_in_plain_view_stays_and_is_not_doubted():
    inference = inferred({MIDDLE: -20, FIRST: 30, LAST: 30})
    assert (places(inference), inference.doubts()) == ({FIRST, LAST}, ())


def test_a_close_call_on_the_count_is_a_doubt_with_both_readings():
    (doubt,) = inferred({MIDDLE: 1, ((0, 3), (0, 5)): 0.1, ((1, 4), (1, 5)): 0.1}).doubts()
    assert (doubt.concerns_count, doubt.colour) == (True, "orange")
    assert sorted(len(each.arches_of("orange")) for each in doubt.readings) == [3, 4]


def test_a_low_arch_that_is_hidden_at_a_monsters_end_is_counted_or_doubted():
    """The nets give a place that they cannot see odds of -3 to -6, and the tail there too."""
    hidden = ((1, 0), (3, 0))
    inference = inferred({MIDDLE: 9, hidden: -3.5}, tails={(8, 0)})
    assert hidden in {
        arch.holes for d in inference.doubts() for p in d.readings for arch in p.arches
    }


def test_a_muddle_takes_bounded_work_and_leaves_every_count_in_doubt(monkeypatch):
    rng, solved, relaxed = np.random.default_rng(0), [], Program._relaxed
    monkeypatch.setattr(Program, "_relaxed", lambda *args: solved.append(1) or relaxed(*args))
    starts = rng.integers(0, 8, (140, 1, 2))
    steps = rng.permuted([(0, 1)] * 140, axis=1)[:, None] * rng.integers(1, 4, (140, 1, 1))
    feet = np.unique(np.hstack([starts, starts + steps]), axis=0)
    ones = np.ones(len(feet))
    paints = rng.choice([ORANGE, GREEN], len(feet))
    figures = np.full((len(feet), 2, 2), -2.5)
    odds, tops = rng.normal(0, 1, len(feet)), rng.uniform(1, 4, len(feet))
    inference = Inference(
        Candidates(feet, odds, tops, ones / 5, paints, ones * 0.35, figures), Known()
    )
    assert {d.colour for d in inference.doubts() if d.concerns_count} == {"orange", "green"}
    assert len(solved) < 300


def test_the_search_works_after_other_code_has_used_its_solver():
    def after_another():
        other = highspy.Highs()
        other.silent()
        other.setOptionValue("threads", 2)
        other.minimize(other.addVariable())
        return places(inferred({MIDDLE: 9}))

    with ThreadPoolExecutor(1) as thread:  # HiGHS fixes its number of threads once for each caller
        assert thread.submit(after_another).result() == {FIRST, MIDDLE, LAST}


def test_the_solvers_failure_is_not_an_empty_lake(monkeypatch):
    monkeypatch.setattr(highspy.Highs, "run", lambda _: highspy.HighsStatus.kError)
    with pytest.raises(RuntimeError, match="HiGHS failed"):
        inferred({MIDDLE: 9})


def test_two_feet_never_share_a_hole_and_no_leg_passes_through_a_bar():
    rival, through = ((0, 3), (4, 3)), ((1, 3), (1, 6))
    assert places(inferred({MIDDLE: 9, rival: 7})) == {FIRST, MIDDLE, LAST}
    assert through not in places(inferred({MIDDLE: 30, through: 25}, {through: 2.0}))
    assert through in places(inferred({MIDDLE: 30, through: 25}, {MIDDLE: 2.0}))


def test_one_top_between_two_levels_shifts_no_other():
    tops = np.repeat([0.9, 1.5, 2.1, 2.7], 5) + np.random.default_rng(1).normal(0, 0.04, 20)
    rungs = ladder(np.append(tops, 1.2), np.full(21, 0.1), None)
    assert rungs == pytest.approx([0.9, 1.5, 2.1, 2.7], abs=0.06)


def test_two_plastics_never_get_one_name():
    assert len(set(name_paints(np.array([(60, 160, 60), (50, 190, 120)]) / 255, None))) == 2


@pytest.mark.parametrize(("rgb", "name"), [((255, 200, 220), "pink"), ((250, 235, 220), "white")])
def test_pink_in_strong_light_is_told_from_white_in_warm_light(rgb, name):
    assert name_paints(np.array([rgb[::-1]]) / 255, None) == [name]
