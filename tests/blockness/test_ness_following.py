"""The live referee's reasoning, fed with perfect sight so that no picture is needed."""

import json
from dataclasses import replace
from random import Random

import pytest

from benchmarks.blockness_live import script_for
from blocksight.engine.blockness import Position, Rules, default_kit, legal_moves, position_after
from blocksight.engine.blockness.formats.positions import (
    move_to_dict,
    position_from_dict,
    position_to_dict,
)
from blocksight.engine.blockness.fouls import why_illegal
from blocksight.games import Options, game_named
from blocksight.referee import Scorebook
from blocksight.referee.blockness import LakeCourse, LakeSight, replay, resume
from blocksight.referee.blockness_log import Log, Segment
from blocksight.referee.blockness_sight import LakeChange, Span
from blocksight.referee.protocol import Covered, Mismatch
from blocksight.vision.blockness.figures import Figures
from training.blockness.kits import random_game

KIT = default_kit()
_, MOVES = random_game(Random(2), KIT, players=3)


def seeing(course, position, kit=KIT, close_calls=(), **how):
    others = [change_to(course, each, kit, **how) for each in close_calls]
    change = replace(change_to(course, position, kit, **how), close_calls=lambda: others)
    return after(course, change)


def change_to(course, position, kit, is_covered=False, sure_of_ends=True):
    spans = {Span(a.colour, a.holes, kit.top_in_pitches(a.height)) for a in position.arches}
    known = course.memory.spans
    places = [{(span.colour, span.holes) for span in each} for each in (spans, known)]
    return LakeChange(
        gone=tuple(span for span in known if (span.colour, span.holes) not in places[0]),
        new={
            span: 0.07
            for span in sorted(spans, key=repr)
            if (span.colour, span.holes) not in places[1]
        },
        measured={},
        figures={
            colour: figures_on(position.heads.get(colour), position.tails.get(colour), sure_of_ends)
            for colour in position.colours
        },
        paints=dict.fromkeys(position.colours, (0, 0, 0)),
        is_covered=is_covered,
        corners=[],
    )


def figures_on(head, tail, is_plain):
    likeness = 1 if is_plain else 0.01
    return Figures(head, tail, is_plain, head_likeness={head: likeness, tail: -likeness})


def after(course, change):
    return course.after(LakeSight(None, None, course, change))


def followed(counts, kit=KIT):
    course = LakeCourse(Log(kit), KIT.holes, {})
    for count in counts:
        course = seeing(course, position_after(MOVES[:count]))
    return course


def fouls(course):
    return [entry.foul.rule for entry in course.entries if entry.foul]


@pytest.mark.parametrize("number", range(18))
def test_a_game_is_recorded_and_its_one_foul_is_called(number):
    script = script_for(number)
    book = Scorebook(LakeCourse(Log(script.kit if script.has_kit else None), script.kit.holes, {}))
    events = [
        event
        for position in script.positions()
        for event in book.accept(seeing(book.course, position, script.kit), Options())
    ]
    assert [event.keys["rule"] for event in events if event.name == "foul"] == [script.rule]
    recorded = [(m["colour"], m["holes"], m["end"]) for m in book.course.record()["moves"]]
    assert recorded == [
        (m["colour"], m["holes"], m["end"]) for m in map(move_to_dict, script.moves)
    ]
    assert book.answer(Options()).legal
    assert events[-1].name == "end" or not script.has_kit


def test_it_catches_up_with_several_moves_in_their_order():
    assert followed([1, 2, 3, 4, 7, 12]).log.outcome.moves == tuple(MOVES[:12])


def test_the_latest_moves_can_be_taken_back():
    assert followed([*range(1, 9), 6]).entries == followed(range(1, 7)).entries


def test_it_learns_whose_turn_it_is():
    assert followed([1, 2]).turn.to_move is None
    assert followed(range(1, 6)).turn.to_move == MOVES[5].colour


def test_a_head_mistaken_for_the_tail_is_put_right_without_a_foul():
    first = position_after(MOVES[:1])
    course = seeing(
        followed([]), Position(first.arches, first.tails, first.heads), sure_of_ends=False
    )
    for count in range(2, 8):
        course = seeing(course, position_after(MOVES[:count]))
    assert course.log.outcome.moves == tuple(MOVES[:7])
    assert fouls(course) == []


@pytest.mark.parametrize("is_bare", [True, False])
def test_an_end_is_out_of_place_only_if_its_true_place_is_plainly_bare(is_bare):
    course, position = followed(range(1, 12)), position_after(MOVES[:11])
    colour = MOVES[9].colour
    head, tail = position.heads[colour], position.tails[colour]
    elsewhere = next(h for h in MOVES[3].arch.holes if h not in (head, tail))
    seen = Figures(head, elsewhere, True, faint=frozenset(() if is_bare else [tail]))
    change = replace(change_to(course, position, KIT), figures={colour: seen})
    called = fouls(after(course, change))
    assert called == (["misplaced-head-or-tail"] if is_bare else [])


def test_a_cleared_lake_is_another_game_and_a_hand_is_waited_out():
    course = followed(range(1, 16))
    with pytest.raises(Mismatch):
        seeing(course, Position())
    with pytest.raises(Covered):
        seeing(course, position_after(MOVES[:14]), is_covered=True)


def twice_as_long(move):
    further = tuple(2 * to - near for to, near in zip(move.to, move.near_foot, strict=True))
    return replace(move, arch=replace(move.arch, holes=(move.near_foot, further)), to=further)


def test_a_foul_is_called_only_if_no_legal_reading_comes_close():
    course, misread = followed(range(1, 7)), position_after([*MOVES[:6], twice_as_long(MOVES[6])])
    assert fouls(seeing(course, misread))
    unsure = seeing(course, misread, close_calls=[position_after(MOVES[:7])])
    assert unsure.entries == followed(range(1, 8)).entries


@pytest.mark.parametrize("has_left", [True, False])
def test_a_faint_foul_is_called_if_the_end_has_plainly_left_its_place(has_left):
    course, move = followed(range(1, 7)), twice_as_long(MOVES[6])
    before = position_after(MOVES[:6])
    change, nothing = (change_to(course, each, KIT) for each in (before.after(move), before))
    bare = frozenset([before.ends_of(move.colour)[move.end]] if has_left else [])
    figures = {**change.figures, move.colour: replace(change.figures[move.colour], bare=bare)}
    change = replace(change, figures=figures, close_calls=lambda: [nothing])
    assert bool(fouls(after(course, change))) == has_left


@pytest.mark.parametrize("looks_alike", [True, False])
def test_an_earlier_move_is_read_anew_only_if_the_two_readings_look_alike(looks_alike):
    move, played = MOVES[6], position_after(MOVES[:6])
    others = (m for m in legal_moves(played, move.colour, Rules(KIT, 3)) if m.end is move.end)
    wrong = next(
        other
        for other in others
        if other.near_foot == move.near_foot
        and other.arch.holes != move.arch.holes
        and not why_illegal(played.after(other), MOVES[7], Rules(KIT, 3))
    )
    course = followed(range(1, 7))
    for moves in ([wrong], [wrong, MOVES[7]]):
        course = seeing(course, position_after([*MOVES[:6], *moves]))
    change = change_to(course, position_after(MOVES[:8]), KIT)
    assert change.gone[0] in course.memory.loose
    misread = dict(zip(change.gone, change.new, strict=True)) if looks_alike else {}
    course = after(course, replace(change, misread=misread))
    assert (course.log.outcome.moves == tuple(MOVES[:8])) == looks_alike
    assert fouls(course) == ([] if looks_alike else ["piece-moved"])


@pytest.mark.parametrize("looks_alike", [True, False])
def test_a_misnamed_colour_is_known_by_its_pieces_if_the_two_look_alike(looks_alike):
    true, (unused,) = MOVES[0].colour, set(KIT.colours) - {move.colour for move in MOVES}
    rgb = KIT.sets[true].rgb if looks_alike else KIT.sets[unused].rgb
    kit = replace(KIT, sets={**KIT.sets, unused: replace(KIT.sets[unused], rgb=rgb)})
    course, name, called = LakeCourse(Log(kit), kit.holes, {}), unused, []
    for count in range(1, 16):
        moves = [
            replace(move, arch=replace(move.arch, colour=name)) if move.colour == true else move
            for move in MOVES[:count]
        ]
        change = change_to(course, position_after(moves), kit)
        paints = {c: kit.sets[c].rgb[::-1] for c in change.paints}
        course = after(course, replace(change, paints=paints))
        name, called = course.log.outcome.moves[0].colour, called + fouls(course)
    assert (name, bool(called)) == ((true, False) if looks_alike else (unused, True))


def test_a_colour_is_owed_the_turns_that_it_was_not_seen_to_take():
    first, second, third = (move.colour for move in MOVES[:3])
    course = followed(range(1, 7), kit=None)
    assert course.memory.turns_owed == {first: 1, second: 0, third: 0}
    for moves in (MOVES[7:8], MOVES[7:9]):
        course = seeing(course, position_after([*MOVES[:6], *moves]))
    assert course.memory.turns_owed == {first: 2, second: 0, third: 0}


def test_one_odd_look_does_not_exchange_a_head_and_a_tail_that_were_seen_often():
    true = position_after(MOVES[:10])
    course = seeing(followed(range(1, 10)), Position(true.arches, true.tails, true.heads))
    assert course.log.outcome.moves == tuple(MOVES[:10])


def test_a_tie_on_heads_that_were_never_seen_plainly_is_provisional_until_confirmed():
    course = followed([])
    for count in range(1, 10):
        course = seeing(course, position_after(MOVES[:count]), sure_of_ends=False)
    assert Scorebook(course).answer(Options()).provisional
    assert not Scorebook(followed(range(1, 10))).answer(Options()).provisional
    confirmed = course.corrected({**course.position(), "doubts": []})
    assert not Scorebook(confirmed).answer(Options()).provisional


def test_a_count_that_was_in_doubt_at_the_join_is_provisional_until_confirmed():
    course = replace(followed(range(1, 8)), doubted=frozenset({MOVES[1].colour}))
    assert Scorebook(course).answer(Options()).provisional
    assert Scorebook(course.corrected(course.position())).answer(Options()).provisional
    confirmed = course.corrected({**course.position(), "doubts": []})
    assert not Scorebook(confirmed).answer(Options()).provisional


def test_a_foul_that_is_put_right_after_the_next_move_keeps_its_turn():
    course, wrong = followed(range(1, 7)), [*MOVES[:6], twice_as_long(MOVES[6])]
    for moves in (wrong, [*wrong, MOVES[7]]):
        course = seeing(course, position_after(moves))
        assert fouls(course)
    assert seeing(course, position_after(MOVES[:8])).entries == followed(range(1, 9)).entries


def test_a_correction_outlasts_a_camera_that_keeps_misreading():
    true = position_after(MOVES[:7])
    misread = position_after([*MOVES[:6], twice_as_long(MOVES[6])])
    course = seeing(followed(range(1, 7)), misread).corrected(position_to_dict(true))
    assert position_from_dict(course.position()) == true
    assert position_from_dict(seeing(course, misread).position()) == true
    assert fouls(course) == []


def test_an_arch_that_was_hidden_at_the_join_is_no_move():
    true = position_after(MOVES[:15])
    hidden = next(m.arch for m in MOVES[3:6] if m.to not in true.ends_of(m.colour).values())
    tops = {
        Segment(a.colour, a.holes): KIT.top_in_pitches(a.height) for a in true.arches if a != hidden
    }
    log = Log(KIT, tuple(tops), true.heads, true.tails, tops=tops)
    course = seeing(LakeCourse(log, KIT.holes, {}, frozenset({hidden.colour})), true)
    assert position_from_dict(course.position()) == true
    assert course.entries == ()


@pytest.mark.parametrize("kit", [KIT, None])
def test_a_saved_game_resumes_and_replays(kit):
    course = followed(range(1, 12), kit)
    again = resume(json.loads(json.dumps(course.to_dict())))
    assert (again.entries, again.position()) == (course.entries, course.position())
    assert again.tally == course.tally
    steps = replay("blockness", json.loads(json.dumps(course.record())))
    assert len(steps) == 12
    assert steps[-1]["position"]["arches"] == course.position()["arches"]
    assert game_named("blockness").judge(steps[5]["position"], Options()).legal
