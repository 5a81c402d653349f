import json
import shutil
from contextlib import closing
from datetime import datetime

from blocksight.club.store import Store
from tests.material import bare_table, samples_of, taken_on

PLAYERS = "blue=Ann,yellow=Bo,red=Cy,green=Di"


def day_of(game):
    return str(datetime.fromisoformat(game["played_at"]).astimezone().date())


def test_a_folder_becomes_dated_final_games_once_and_a_bad_photo_stops_nothing(run, tmp_path):
    folder, (one, other, third) = tmp_path / "season", samples_of("blokus")
    folder.mkdir()
    (folder / "2020.01.01.jpg").write_bytes(taken_on(one.data, "2021:03:04 19:30:00"))
    (folder / "2022.10.19.jpg").write_bytes(other.data)
    (folder / "a-table.jpg").write_bytes(bare_table())
    (folder / "copy.jpg").write_bytes(other.data)
    (folder / "undated.jpg").write_bytes(third.data)
    status, out, err = run("add", folder, "--json", "--data", tmp_path / "league")
    first, second, failure, copy, last = map(json.loads, out.splitlines())
    assert (status, failure["error"]["code"], "a-table.jpg" in err) == (3, "no-board", True)
    assert [*map(day_of, (first, second, last))] == [
        "2021-03-04",
        "2022-10-19",
        str(datetime.now().date()),
    ]
    assert (copy["id"], copy["already_here"]) == (second["id"], True)
    with closing(Store.in_folder(tmp_path / "league")) as store:
        assert [game["result"]["finished"] for game in store.games.everything()] == [True] * 3


def test_the_office_league_goes_from_a_folder_to_standings(run, shared, tmp_path, host):
    for photo in (shared / "photos").glob("office-*"):
        shutil.copy(photo, tmp_path)
    assert run("add", tmp_path, "--players", PLAYERS)[0] == 0
    standings = host.get("/api/v1/players").json
    assert (standings["counted"], standings["left_out"]["count"]) == (8, 0)
    assert {player["name"]: player["games"] for player in standings["players"]} == dict.fromkeys(
        ["Ann", "Bo", "Cy", "Di"], 8
    )
