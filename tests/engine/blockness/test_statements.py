"""What the players say holds, through the same edits that a page sends."""

import json
from random import Random

import pytest

from benchmarks.blockness_answers import Player, made_up
from blocksight import Answer, BlocksightError, load, read_photo
from blocksight.engine.blockness.matching import Match
from blocksight.engine.blockness.record import Record
from blocksight.games.saved import game_from_dict
from blocksight.model.saved import edited, game_to_dict
from tests.material import TIE, arch, samples_of

HIDDEN = arch("orange", [5, 3], [8, 3], 1)
LONGER = TIE | {"arches": [*TIE["arches"], HIDDEN], "tails": TIE["tails"] | {"orange": [8, 3]}}
GAP = TIE | {"arches": [*TIE["arches"], arch("green", [10, 3], [10, 5], 2)]}


def lake(position, *doubts, **options):
    doubts = [{"message": "Look again."} | doubt for doubt in doubts]
    saved = {"position": position | {"doubts": doubts}, "options": {"stopped": True} | options}
    return game_from_dict({"game": "blockness", **saved})


def say(game, **options):
    return edited(game, {"options": game_to_dict(game)["options"] | options})


def correct(game, out=None, into=None, **changes):
    position = game_to_dict(game)["position"]
    arches = [a for a in position["arches"] if not (out and same(a, out))] + [into] * bool(into)
    follow = [each["colour"] for each in (out, into) if each]
    return edited(
        game, {"position": position | {"arches": arches, "ends_follow": follow} | changes}
    )


def same(one, other):
    return sorted(one["holes"]) == sorted(other["holes"])


def kinds(game):
    return [question.kind for question in game.verdict.questions]


def remarks(game):
    return [advice.code for advice in game.advice]


def ends_right(game, truth, players):
    for seed in range(players):
        player = Player(game, truth, Random(seed))
        player.play()
        assert player.is_right, (seed, player.game.answers, str(Answer(player.game)))


def test_a_truthful_player_ends_with_the_true_result_whatever_was_misread():
    readings = list(made_up(30))
    assert sum(not Player(game, truth, Random(0)).is_right for _, game, truth in readings) > 20
    for _, game, truth in readings:
        ends_right(game, truth, players=1)


def test_and_so_on_a_rendered_game():
    sample = samples_of("blockness")[0]
    truth = load(sample.path.with_suffix(".json")).played.record.position
    ends_right(read_photo(sample.path, final=True).played, truth, players=3)


@pytest.mark.parametrize("name", ["hump-2005a", "hump-2006b", "hump-2007b"])
def test_and_on_games_from_another_renderer(shared, name):
    truth = load(shared / "lakes" / f"{name[:-1]}.json").played.record.position
    ends_right(read_photo(shared / "lakes" / f"{name}.jpg", final=True).played, truth, players=3)


def test_a_count_picks_the_reading_that_fits_and_taking_it_back_leaves_no_trace():
    doubt = {"kind": "hidden", "colour": "orange", "readings": [TIE, LONGER], "shown": 0}
    game = lake(TIE, doubt)
    told = say(game, left_over={"orange": 7})
    assert (told.record.position, remarks(told)) == (lake(LONGER).record.position, [])
    assert game_to_dict(say(told, left_over=None)) == game_to_dict(game)


def test_a_count_and_a_correction_give_one_board_in_either_order():
    doubt = {"kind": "hidden", "colour": "orange", "readings": [TIE, LONGER], "shown": 0}
    game, change = lake(TIE, doubt), (TIE["arches"][1], arch("orange", [4, 6], [4, 10], 2))
    one = correct(say(game, left_over={"orange": 7}), *change)
    other = say(correct(game, *change), left_over={"orange": 7})
    assert one.record.position == other.record.position
    assert (one.answers, len(one.record.position.arches)) == ({"left_over": {"orange": 7}}, 5)


def test_a_count_that_the_board_cannot_show_is_scored_and_remarked_on():
    game = say(lake(GAP), left_over={"green": 6})
    assert (game.verdict.colours["green"].score, game.verdict.legal) == (4, True)
    assert game.advice[0].message == "Green was read as 3 placed; your count of 4 is used."


def test_a_count_goes_when_a_correction_contradicts_it_and_is_asked_again():
    game = correct(say(lake(TIE), left_over={"orange": 8, "green": 8}), into=HIDDEN)
    assert game.answers["left_over"] == {"green": 8}
    assert (remarks(game), kinds(game)) == (["answer-withdrawn"], ["left-over"])
    assert remarks(say(game, left_over={"orange": 7})) == []


def test_a_count_goes_when_that_colour_moves_again():
    moves = [TIE["arches"][at] | {"end": "head"} for at in (0, 2, 1)]
    game = lake({"moves": moves[:2]}, left_over={"orange": 9, "green": 8})
    game = game.with_record(lake({"moves": moves}).record)
    assert [side.score for side in game.verdict.sides] == [2, 2]
    assert (game.answers["left_over"], remarks(game)[0]) == ({"green": 8}, "answer-withdrawn")


def test_the_highest_head_goes_when_a_correction_lowers_it():
    head = TIE["arches"][3]
    game = correct(say(lake(TIE), highest_head="green"), head, head | {"height": 1})
    assert (game.verdict.winners, remarks(game)) == (("orange",), ["answer-withdrawn"])
    assert [question.kind for question in game.verdict.questions] == ["highest-head"]
    assert game.verdict.reason == "Tied on 2; the highest head decides"
    assert say(game, highest_head="orange").verdict.reason == "Tied on 2; orange's head is higher"


def test_a_head_named_against_the_board_leaves_no_height_to_say_otherwise():
    game = say(lake(TIE), highest_head="orange")
    assert (game.verdict.winners, remarks(game)) == (("orange",), ["not-as-drawn"])
    assert {each.head_height for each in game.verdict.colours.values()} == {None}


def test_the_heads_are_asked_again_when_another_colour_joins_the_tie():
    counts = {"orange": 1, "green": 1, "black": 2}
    game = say(lake({"arches": []}, left_over=counts), highest_head="green")
    assert say(game, left_over=counts | {"black": 3}).verdict.winners == ("green",)
    assert kinds(say(game, left_over=counts | {"black": 1})) == ["highest-head"]


def test_level_heads_are_said_with_a_comma(run, tmp_path):
    (tmp_path / "tie.json").write_text(json.dumps(TIE))
    _, out, _ = run("check", tmp_path / "tie.json", "--highest-head", "orange,green", "--json")
    answer = json.loads(out)
    assert answer["winners"] == answer["highest_head"] == ["green", "orange"]
    assert load(out.encode()).to_dict() == answer | {"source": None}


def test_with_everybody_on_ten_the_game_is_over_whatever_else_is_in_doubt():
    game = lake(TIE, {"kind": "height"}, stopped=False, left_over={"orange": 0, "green": 0})
    assert game.verdict.finished is True


def test_a_doubtful_foul_is_a_question_that_only_the_players_end():
    game = correct(lake(GAP, {"kind": "hidden", "colour": "green"}), doubts=[])
    assert (game.verdict.legal, kinds(game), game.verdict.is_winner_sure) == (None, ["foul"], True)
    for key, legal in (("fine", True), ("admitted", False)):
        told = say(game, **{key: ["green:broken-chain"]})
        assert (told.verdict.legal, kinds(told)) == (legal, [])


@pytest.mark.parametrize(("green_left", "is_sure"), [(1, True), (2, False)])
def test_a_doubtful_count_leaves_the_winner_sure_only_behind_a_clear_lead(green_left, is_sure):
    orange = [arch("orange", [row, 0], [row, 2], 1) for row in range(6)]
    doubt = {"kind": "hidden", "colour": "orange"}
    position = {"arches": [*orange, *TIE["arches"][2:]]}
    game = lake(position, doubt, left_over={"green": green_left}, fine=["orange"])
    assert (kinds(game), game.verdict.is_winner_sure) == (["left-over"], is_sure)


def test_a_colour_that_nobody_played_is_not_scored():
    game = lake(TIE | {"arches": [*TIE["arches"], arch("blue", [0, 0], [0, 2], 1)]})
    assert list(say(game, left_over={"blue": 10}).verdict.colours) == ["green", "orange"]


@pytest.mark.parametrize(
    ("position", "options", "complaint"),
    [
        (TIE, {"left_over": {"blue": 1}}, "'blue' is not on the lake"),
        (TIE, {"left_over": {"green": 11}}, "only 10 green"),
        (TIE, {"highest_head": ["green", 3]}, "colour's name"),
        (TIE, {"fine": ["green:rude"]}, "broken-chain"),
        ({"arches": []}, {"left_over": dict.fromkeys("abcde", 1)}, "At most 4"),
    ],
)
def test_what_cannot_be_so_is_refused(position, options, complaint):
    with pytest.raises(BlocksightError, match=complaint):
        lake(position, **options)


def test_a_new_reading_from_another_side_keeps_the_corrections_and_the_counts():
    game = say(correct(lake(TIE), into=HIDDEN), left_over={"green": 7})
    other_side = Match((0, 1), (12, 1), heights={1: 2, 2: 3, 3: 4})
    fresh = Record(other_side.position(lake(TIE).record.position))
    again = game.with_record(game.rules.read_again(game.record, fresh))
    assert again.record.position == other_side.position(lake(LONGER).record.position)
    assert again.answers == game.answers


def test_the_counts_alone_give_a_result_that_every_export_holds(host):
    body = {"game": "blockness", "final": True, "options": {"left_over": {"orange": 1, "green": 3}}}
    game = host.post("/api/v1/games", json=body | {"players": {"orange": "A", "green": "B"}}).json
    answer = game["answer"]
    assert (answer["winners"], answer["provisional"], game["final"]) == (["orange"], False, True)
    assert [row["name"] for row in host.get("/api/v1/players").json["players"]] == ["A", "B"]
    for ending in ("json", "csv", "png", "svg"):
        assert host.get(f"/api/v1/games/{game['id']}/export.{ending}").status_code == 200
    saved = load(host.get(f"/api/v1/games/{game['id']}/export.json").data)
    assert "Winner: A (orange), with 9" in str(saved)
