import csv
import io

from tests.material import failure_of, grid, new_game

# Blue has placed three squares and yellow one.
ROWS = grid("BBB................Y")
LAKE = {"arches": [{"colour": "green", "holes": [[5, 4], [5, 6]], "height": 1}]}


def won(host, winner, loser, day="2025-03-01", final=True):
    players = {"blue": winner, "yellow": loser}
    return new_game(host, ROWS, players=players, final=final, played_at=f"{day}T12:00:00")


def standings(host, query=""):
    return {
        player["name"]: player for player in host.get(f"/api/v1/players?{query}").json["players"]
    }


def test_a_range_of_dates_includes_both_ends_and_has_its_own_ratings(host):
    won(host, "Ann", "Bo", "2025-03-01")
    for day in ("2025-04-01", "2025-04-30"):
        won(host, "Bo", "Ann", day)
    march, april = (
        standings(host, "to=2025-03-01"),
        standings(host, "from=2025-04-01&to=2025-04-30"),
    )
    assert march["Ann"]["rating"] > march["Bo"]["rating"]
    assert (april["Bo"]["rating"] > april["Ann"]["rating"], april["Bo"]["wins"]) == (True, 2)
    assert [game["place"] for game in standings(host)["Ann"]["form"]] == [1, 2, 2]
    for query in ("from=soon", "from=2025-02-01&to=2025-01-01"):
        assert failure_of(host.get(f"/api/v1/players?{query}")) == (400, "bad-option")


def test_games_left_out_are_counted_and_linked(host):
    in_play, unnamed = won(host, "Ann", "Bo", final=False), won(host, "", "", "2025-03-02")
    left_out = host.get("/api/v1/players").json["left_out"]
    assert [(game["id"], game["why"]) for game in left_out["games"]] == [
        (unnamed["id"], "unnamed"),
        (in_play["id"], "unfinished"),
    ]


def test_renaming_merges_two_players_and_the_spreadsheet_agrees(host):
    won(host, "Ann", "Bo")
    won(host, "annie", "Bo")
    assert (
        host.post("/api/v1/players/rename", json={"from": "Annie", "to": "Ann"}).json["games"] == 1
    )
    assert {name: player["wins"] for name, player in standings(host).items()} == {"Ann": 2, "Bo": 0}
    rows = csv.DictReader(io.StringIO(host.get("/api/v1/players.csv").data.decode("utf-8-sig")))
    assert {row["name"]: float(row["rating"]) for row in rows} == {
        name: p["rating"] for name, p in standings(host).items()
    }


def test_block_ness_has_one_table_whatever_the_scoring_setting(host):
    for scoring in ("basic", "advanced"):
        host.patch("/api/v1/settings", json={"scoring": scoring})
        host.post(
            "/api/v1/games",
            json={
                "game": "blockness",
                "position": LAKE,
                "players": {"green": "Ann"},
                "final": True,
            },
        )
    assert [player["games"] for player in host.get("/api/v1/players").json["players"]] == [2]
