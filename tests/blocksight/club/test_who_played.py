import json

import pytest

from blocksight import Club
from blocksight.model.names import name_key, one_line
from tests.material import failure_of, form, grid, new_game

# Blue has 5 squares, yellow 4, red 1 and green 3. Blue starts opposite red.
ROWS = [*grid("BBBBB...........YYYY")[:19], "GGG................R"]
TWO = {"blue": "Ann", "red": "ann", "yellow": "Bo", "green": "Bo"}
THREE = {"yellow": "Ann", "red": "Bo", "green": "Cy"}


def sides(game):
    return {"+".join(side["colours"]): side["score"] for side in game["answer"]["sides"]}


def changed(host, game, **changes):
    path = f"/api/v1/games/{game['id']}"
    return host.patch(path, json={"revision": game["revision"], **changes}).json


def table(host):
    standings = host.get("/api/v1/players").json
    rows = {row["name"]: (row["wins"], row["average"]) for row in standings["players"]}
    return rows, [game["why"] for game in standings["left_out"]["games"]]


def test_one_name_on_two_colours_is_one_side(host):
    game = new_game(host, ROWS, players=TWO, final=True)
    assert sides(game) == {"blue+red": -172, "yellow+green": -171}
    assert table(host) == ({"Bo": (1, -85.5), "Ann": (0, -86)}, [])
    assert sides(changed(host, game, players={"blue": "Ann", "red": "Cy"})).keys() == {*TWO}


def test_naming_one_player_of_two_leaves_the_other_colours_to_the_other(host):
    game = new_game(host, ROWS, players={"blue": "Ann", "green": "Ann"})
    assert sides(game) == {"blue+green": -170, "yellow+red": -173}


def test_a_name_on_every_colour_plays_against_itself_and_is_not_counted(host):
    game = new_game(host, ROWS, players=dict.fromkeys(TWO, "Ann"), final=True)
    assert (game["answer"]["winners"], table(host)) == (["blue"], ({}, ["namesakes"]))


def test_three_names_are_asked_about_and_wait_if_the_fourth_colour_leads(host):
    game = new_game(host, ROWS, players=THREE, final=True)
    (question,) = game["answer"]["questions"]
    assert (question["kind"], question["choices"]) == ("who-played", [4, 3])
    assert table(host) == ({}, ["question"])
    game = changed(host, game, seating=3)
    assert (game["answer"]["winners"], game["answer"]["provisional"]) == (["yellow"], False)
    assert table(host)[0]["Ann"] == (1, -85)
    assert changed(host, game, seating=4)["answer"]["winners"] == ["blue"]


def test_a_question_that_cannot_change_the_winner_keeps_no_game_out(host):
    game = new_game(host, ROWS, players={"blue": "Ann", "red": "Bo", "green": "Cy"}, final=True)
    assert (game["answer"]["provisional"], table(host)[1]) == (True, [])


@pytest.mark.parametrize(("doubts", "left_out"), [(1, []), (2, ["question"])])
def test_doubtful_cells_keep_a_game_out_only_if_they_could_undo_the_lead(host, doubts, left_out):
    position = {"grid": grid("BBB................Y"), "uncertain": [[9, c] for c in range(doubts)]}
    body = {"game": "blokus", "position": position, "players": {"blue": "Ann"}, "final": True}
    assert host.post("/api/v1/games", json=body).json["answer"]["provisional"]
    assert table(host)[1] == left_out


def test_later_names_overrule_the_sides_that_they_contradict(host):
    assert len(sides(changed(host, new_game(host, ROWS, seating=4), players=TWO))) == 2
    assert sides(changed(host, new_game(host, ROWS, seating=3), players=THREE)).keys() == {*THREE}
    teams = dict(zip(TWO, ("Ann", "Bo", "Cy", "Di"), strict=True))
    assert len(sides(changed(host, new_game(host, ROWS, seating=2), players=teams))) == 2
    assert len(sides(changed(host, new_game(host, ROWS, seating=3), players=teams))) == 4
    said_after = changed(host, new_game(host, ROWS, players=teams), seating=3)
    assert len(sides(changed(host, said_after, players={**teams, "red": "Bob"}))) == 3


def test_two_players_hold_opposite_corners_whatever_the_colours(host):
    rows = [row.translate(str.maketrans("RG", "GR")) for row in ROWS]
    assert sides(new_game(host, rows, seating=2)).keys() == {"blue+green", "yellow+red"}


def test_colours_in_the_box_do_not_score_whatever_the_sides(host):
    rows = grid("BB.................R", "..B")
    game = new_game(host, rows, options={"sides": "blue+red,yellow+green"})
    assert sides(game) == {"blue": -86, "red": -88}


def test_a_reopened_game_is_listed_apart(host, sample):
    game = host.post("/api/v1/games", data=form(sample.data, players=json.dumps(TWO))).json
    assert table(host)[1] == []
    changed(host, game, final=False)
    assert table(host) == ({}, ["reopened"])


def test_joint_winners_rate_above_third_and_losing_often_does_not_raise_a_rating(host):
    rows = [*grid("BBBB............YYYY")[:19], "GGG................R"]
    names = dict(zip(("blue", "yellow", "green", "red"), "ABCD", strict=True))
    ratings = []
    for _ in range(3):
        new_game(host, rows, players=names, final=True)
        ratings.append([row["rating"] for row in host.get("/api/v1/players").json["players"]])
    first, joint, third, last = ratings[0]
    assert first == joint > 0 > third > last > ratings[1][3] > ratings[2][3]


@pytest.mark.parametrize(
    "typed",
    ["O\u2019Neil", "o\u02bcneil", "O'Ne\u200bil", "\u202eO'Neil\u202c", "\uff2f'Neil\ufe0f"],
)
def test_spellings_of_one_name_are_one_player(typed):
    assert name_key(typed) == name_key("O'Neil") != name_key("ONeil")


def test_what_shows_nothing_is_no_name_and_no_name_is_turned_round():
    assert [one_line(text) for text in ("\u200b", "\u3164", "\u200d \ufe0f", "\u2800")] == [""] * 4
    assert one_line("\u202ennA") == "nnA"
    family = "\U0001f468\u200d\U0001f467"
    assert one_line(family) == family


def test_a_merge_is_shown_first_undone_in_one_step_and_refused_for_opponents(host):
    for name in ("Ann", "annie", "Annie"):
        new_game(host, ROWS, players={"blue": name, "yellow": "Bo"}, final=True)
    before, merge = table(host), {"from": "ANNIE", "to": "Ann"}
    shown = host.post("/api/v1/players/rename", json={**merge, "preview": True}).json
    assert (shown["games"], shown["merges"], shown["into_games"], table(host)) == (
        2,
        True,
        1,
        before,
    )
    undo = host.post("/api/v1/players/rename", json=merge).json["undo"]
    assert table(host)[0]["Ann"] == (3, -84)
    assert host.post("/api/v1/players/undo", json=undo).json["games"] == 2
    refusal = host.post("/api/v1/players/rename", json={"from": "Bo", "to": "Ann"})
    assert (failure_of(refusal), table(host)) == ((409, "played-together"), before)


def test_a_real_photo_has_one_result_from_the_pages_the_shell_and_the_library(
    shared, run, host, tmp_path
):
    photo, players = shared / "photos/office-1003.jpeg", {**TWO, "red": "Ann"}
    host.post(
        "/api/v1/games", data=form(photo.read_bytes(), players=json.dumps(players), final="true")
    )
    flag = ",".join(f"{colour}={name}" for colour, name in players.items())
    assert "Winner: Ann" in run("add", photo, "--players", flag, "--data", tmp_path / "shell")[1]
    with Club(tmp_path / "library") as club:
        club.add(photo, players=players)
    for folder in ("data", "shell", "library"):
        with Club(tmp_path / folder) as club:
            assert [side.score for side in club.games()[0].answer.sides] == [-21, -28]
            assert [(row.name, row.wins) for row in club.standings()] == [("Ann", 1), ("Bo", 0)]
    printed = json.loads(run("standings", "--json")[1])
    assert printed == host.get("/api/v1/players").json
    assert run("standings", "--csv")[1] == host.get("/api/v1/players.csv").text


def test_two_colours_on_a_real_board_are_two_players(shared, club):
    game = club.add(shared / "photos/webcam.png", sides="blue+red,yellow+green")
    assert sorted(side.score for side in game.answer.sides) == [-40, -38]
