import copy
import json
from dataclasses import replace
from random import Random

import pytest

from blocksight import Answer, load
from blocksight.cli import main
from blocksight.engine.blockness import default_kit, kit_from_dict, kit_to_dict
from blocksight.engine.blockness.formats.records import board_to_dict
from blocksight.engine.blockness.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.model.saved import edited
from tests.material import TIE, arch
from training.blockness.kits import random_game, random_kit


def judged(data, **options):
    return load(json.dumps(data).encode(), **options)


def doubt(kind, colour):
    return {"doubts": [{"kind": kind, "colour": colour, "message": "Look again."}]}


def record(seed):
    kit = replace(random_kit(Random(seed)), name="mine", calibrated=True)
    rules, moves = random_game(Random(seed), kit)
    return board_to_dict(Record(changes=tuple(moves), kit=kit, over_own_end=rules.over_own_end))


def run(tmp_path, capsys, command, data, *flags):
    path = tmp_path / "position.json"
    path.write_text(json.dumps(data))
    return main([command, str(path), *flags]), capsys.readouterr().out


def test_the_highest_head_breaks_a_tie():
    assert judged(TIE).winners == ("green",)
    headline = "Winner: green, with 2. Tied on 2; green's head is higher"
    assert str(judged(TIE, final=True)).splitlines()[1] == headline
    assert "unsure" not in str(judged(TIE))
    assert not judged(TIE).provisional


def test_more_segments_beat_a_higher_head():
    longer = {**TIE, "arches": [*TIE["arches"], arch("orange", [5, 3], [8, 3], 1)]}
    assert judged(longer).winners == ("orange",)


def test_level_heads_share_the_win():
    swapped = {**TIE, "heads": TIE["tails"], "tails": TIE["heads"]}
    assert judged(swapped).winners == ("green", "orange")
    assert not judged(swapped).provisional


def test_a_tie_with_an_unseen_head_is_asked_about():
    answer = judged({**TIE, "heads": {"green": [8, 5], "orange": None}})
    assert [(q.kind, q.choices) for q in answer.questions] == [
        ("highest-head", ("green", "orange"))
    ]
    told = judged(answer.to_dict(), highest_head="orange")
    assert (told.winners, told.questions) == (("orange",), ())


def test_a_doubtful_count_is_asked_about_as_segments_left_over_and_the_answer_is_used():
    unsure = TIE | doubt("hidden", "orange")
    assert (
        judged(unsure).questions[0].message == "How many orange segments are left beside the board?"
    )
    told = judged(unsure, left_over={"orange": 7})
    assert (told.colours["orange"].score, told.winners, told.questions) == (3, ("orange",), ())


def test_however_much_is_in_doubt_there_are_at_most_two_questions():
    doubts = [
        each
        for kind in ("hidden", "arch", "height")
        for c in TIE["heads"]
        for each in doubt(kind, c)["doubts"]
    ]
    assert len(judged(TIE | {"doubts": doubts}).questions) == 2


def test_heads_and_tails_follow_a_correction_only_for_the_monster_that_changed():
    game, added = judged(TIE).played, arch("green", [4, 10], [7, 10], 1)

    def after(new):
        position = TIE | {"arches": [*TIE["arches"], new], "ends_follow": ["green", "orange"]}
        return Answer(edited(game, {"position": position})).board

    assert after(added)["heads"] == TIE["heads"]
    assert after(added | {"colour": "orange"})["heads"] == TIE["heads"] | {"orange": [7, 10]}


def test_a_doubtful_height_is_asked_about_only_in_a_tie():
    assert judged(TIE | doubt("height", "green")).provisional
    ahead = {**TIE, "arches": TIE["arches"][1:]}
    assert not judged(ahead | doubt("height", "green")).provisional
    assert judged(ahead | doubt("hidden", "orange")).provisional


def test_a_foul_that_a_hidden_arch_could_explain_is_not_certain():
    gap = {**TIE, "arches": [*TIE["arches"], arch("green", [10, 3], [10, 5], 2)]}
    assert judged(gap).legal is False
    assert judged(gap | doubt("hidden", "green")).legal is None
    assert judged(gap | doubt("hidden", "orange")).legal is False


def test_only_a_kit_says_who_can_move():
    assert judged(TIE).finished is None
    assert judged(TIE).colours["green"].can_move is None
    assert judged({**TIE, "kit": "default"}).colours["green"].can_move is True
    assert judged(record(3)).finished is True


def test_sides_add_their_segments_and_must_be_on_the_lake():
    assert [side.score for side in judged(TIE, sides="orange+green").sides] == [4]
    with pytest.raises(BlocksightError, match="not on the lake"):
        judged(TIE, sides="orange,blue")


@pytest.mark.parametrize("data", [TIE, TIE | doubt("arch", "green"), record(1), {"arches": []}])
def test_a_saved_answer_is_judged_the_same_again(data):
    saved = json.loads(json.dumps(judged(data).to_dict()))
    assert judged(saved).to_dict() == saved


def test_check_names_the_first_illegal_move_of_a_record(tmp_path, capsys):
    data = {key: value for key, value in record(2).items() if key != "arches"}
    assert run(tmp_path, capsys, "check", data)[0] == 0
    data["moves"][6]["height"] = 19
    status, out = run(tmp_path, capsys, "check", data)
    assert status == 1
    assert "(not-in-set): Move 7:" in out


def test_the_hint_is_one_of_the_listed_moves(tmp_path, capsys):
    _, moves = run(tmp_path, capsys, "moves", TIE, "--colour", "Orange")
    status, hint = run(tmp_path, capsys, "hint", TIE, "--colour", "orange")
    assert "5,3-9,3 height 2 tail" in moves.splitlines()
    assert status == 0
    assert hint.splitlines()[0] in moves.splitlines()
    assert "not calibrated" in hint


def test_a_blocked_colour_has_no_moves(tmp_path, capsys):
    assert run(tmp_path, capsys, "moves", record(3), "--colour", "green") == (0, "")


def test_a_kit_survives_its_file():
    for kit in (default_kit(), random_kit(Random(5))):
        assert kit_from_dict(json.loads(json.dumps(kit_to_dict(kit)))) == kit


def test_an_error_points_at_the_field():
    with pytest.raises(BlocksightError, match=r"arches\[0\]\.holes. must be two different holes"):
        judged({"arches": [arch("green", [1, 1], [2, 2], 1)]})


JUNK = [None, True, -1, 0, 3, 63, 1e400, float("nan"), 10**30, 2.5, "", "x", "\x1b", "²", [], {}]
JUNK += [[[]], [0, 0], {"green": 1}, "green", "default", ["2"]]


def mutate(data, rng):
    while True:
        key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
        if not (isinstance(data[key], dict | list) and data[key] and rng.random() < 0.8):
            data[key] = copy.deepcopy(rng.choice(JUNK))
            return
        data = data[key]


def test_damaged_json_is_refused_or_judged_but_never_crashes():
    rng = Random(0)
    seen = TIE | doubt("arch", "green") | {"camera": [[1, 0, 0, 0]] * 3, "lake": ["222"]}
    moves_only = {key: value for key, value in record(4).items() if key != "arches"}
    seeds = [judged(seen).to_dict(), judged(record(4)).to_dict(), TIE, moves_only]
    refused = 0
    for _ in range(600):
        data = copy.deepcopy(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            mutate(data, rng)
        try:
            answer = judged(data)
            json.dumps(answer.to_dict(), allow_nan=False)
            str(answer)
            answer.moves("green")
        except BlocksightError:
            refused += 1
    assert 150 < refused < 550
