"""A photo is one game, with its own date, however it arrives."""

import io
import json
from datetime import UTC, date, datetime

import pytest
from PIL import Image

from blocksight import BlocksightError, Club
from blocksight.model.stamps import fingerprint
from tests.engine.blokus.follow.tabletop import OPENING
from tests.material import failure_of, form, samples_of
from tests.stills import still

NAMES = {"blue": "Ann", "yellow": "Bo", "red": "Cy", "green": "Di"}


def as_a_chat_app_sends(jpeg):
    image, file = Image.open(io.BytesIO(jpeg)).rotate(90, expand=True), io.BytesIO()
    image.thumbnail((1000, 1000))
    image.save(file, "JPEG", quality=70)
    return file.getvalue()


def test_alone_in_a_batch_shrunk_or_after_an_import_it_is_the_same_game(
    host, sample, run, tmp_path
):
    game = host.post("/api/v1/games", data=form(sample.data)).json
    small = form(as_a_chat_app_sends(sample.data), fingerprint=fingerprint(sample.data))
    for data in (form(sample.data), small):
        again = host.post("/api/v1/games", data=data)
        assert (again.status_code, again.json["id"]) == (200, game["id"])
    assert json.loads(run("add", sample.path, "--json")[1])["id"] == game["id"]
    for name, path in (("one", f"games/{game['id']}/export.json"), ("all", "export.json")):
        with Club(tmp_path / name) as club:
            club.restore(io.BytesIO(host.get(f"/api/v1/{path}").data))
            assert (club.add(sample.path).id, len(club.games())) == (game["id"], 1)
    with Club(tmp_path / "photo first") as club:
        club.add(sample.path)
        assert club.restore(io.BytesIO(host.get("/api/v1/export.json").data)).already_here == 1


def test_a_copy_is_pointed_out_and_counts_only_when_the_players_say_so(
    club, host, sample, run, tmp_path
):
    first = club.add(sample.path, players=NAMES)
    (tmp_path / "copy.jpg").write_bytes(as_a_chat_app_sends(sample.data))
    _, out, err = run("add", tmp_path / "copy.jpg", "--players", "blue=Ann", "--json")
    copy = json.loads(out)
    assert (copy["copy_of"], "same board" in err) == (first.id, True)
    assert [(game["id"], game["why"]) for game in club.standings().left_out] == [
        (copy["id"], "copy")
    ]
    host.patch(f"/api/v1/games/{copy['id']}", json={"revision": 1, "distinct": True})
    assert club.standings().counted == 2


def test_a_deleted_game_stays_deleted_and_the_user_is_told(club, host, sample, run):
    game = club.add(sample.path)
    host.delete(f"/api/v1/games/{game.id}")
    refusal = host.post("/api/v1/games", data=form(sample.data, once="true"))
    assert (failure_of(refusal), refusal.json["id"]) == ((409, "deleted-game"), game.id)
    status, _, err = run("add", sample.path)
    assert (status, "was deleted" in err, club.games()) == (0, True, [])


def test_a_guest_sees_nothing_from_before_their_evening(club, sample):
    old = club.add(sample.path)
    guest = club.as_guest(datetime.fromtimestamp(datetime.now().timestamp() + 0.002, UTC))
    photo = club.store.games.get(old.id).photos[0]
    for reach in (
        lambda: guest.add(sample.path, title="mine"),
        lambda: guest.store.games.get(old.id),
        lambda: guest.store.photos.get(photo.id),
    ):
        with pytest.raises(BlocksightError):
            reach()
    own = guest.add(samples_of("duo")[0].path)
    assert (guest.games(), club.games()[1]) == ([own], old)
    assert [club.store.revisions.listed(g.id)[0]["by"] for g in (old, own)] == ["host", "guest"]


def test_a_name_for_a_colour_that_is_not_there_is_kept_and_pointed_out(run, club):
    duo = samples_of("duo")[0].path
    assert "Bo is named for pink" in run("add", duo, "--players", "b=Ann,pink=Bo")[2]
    assert club.games()[0].players == {"blue": "Ann", "pink": "Bo"}


def test_three_names_from_the_shell_say_how_it_was_counted_and_the_flag_works(run, sample, club):
    out = run("add", sample.path, "--players", "yellow=Bo,red=Cy,green=Di")[1]
    assert "Blue is counted as a fourth player" in out
    flag = out.split(" or --sides ")[1].split(".")[0]
    run("add", sample.path, "--sides", flag)
    assert {row.name: row.wins for row in club.standings()} == {"Di": 1, "Bo": 0, "Cy": 0}


def test_dates_come_from_takeout_or_telegram_or_are_asked_for(run, tmp_path, club):
    names = ("IMG_1.JPG", "photo_7@14-03-2026_21-41-14.jpg", "undated.jpg")
    (folder := tmp_path / "season").mkdir()
    for name, sample in zip(names, samples_of("blokus"), strict=True):
        (folder / name).write_bytes(sample.data)
    note = {"photoTakenTime": {"timestamp": "1000000000"}}
    (folder / "IMG_1.JPG.supplemental-metadata.json").write_text(json.dumps(note))
    assert run("add", folder)[1].count("has no date") == 1
    assert "has no date" not in run("add", folder, "--date", "2010-05-06")[1]
    times = [datetime.fromisoformat(game.played_at) for game in club.games()]
    assert [time.astimezone().date() for time in times[:2]] == [date(2026, 3, 14), date(2010, 5, 6)]
    assert times[2] == datetime(2001, 9, 9, 1, 46, 40, tzinfo=UTC)


def test_two_photos_of_one_lake_are_one_game_and_another_lake_is_another(run, club, tmp_path):
    one, other, _ = samples_of("blockness")
    Image.open(one.path).save(tmp_path / "again.jpg", quality=80)
    for _ in range(2):
        run("add", one.path, tmp_path / "again.jpg", other.path)
        assert [len(club.store.games.get(game.id).photos) for game in club.games()] == [1, 2]


@pytest.mark.parametrize("known_at", [0, 1])
def test_a_new_view_chosen_with_a_known_photo_joins_its_game(run, club, tmp_path, known_at):
    one, other, _ = samples_of("blockness")
    Image.open(one.path).save(tmp_path / "again.jpg", quality=80)
    known, files = club.add(one.path, title="Ours"), [tmp_path / "again.jpg"]
    files.insert(known_at, one.path)
    run("add", *files)
    assert [(game.id, game.title) for game in club.games()] == [(known.id, "Ours")]
    assert club.add(tmp_path / "again.jpg").id == known.id
    run("add", other.path, one.path)
    assert sorted(len(club.store.games.get(game.id).photos) for game in club.games()) == [1, 2]


def test_the_settings_hold_for_reading_too_and_an_unknown_field_is_refused(host, club, sample):
    host.patch("/api/v1/settings", json={"scoring": "basic"})
    assert host.post("/api/v1/read", data=form(sample.data)).json["scoring"] == "basic"
    assert club.add(sample.path).answer.scoring == "basic"
    refusal = host.post("/api/v1/read", data=form(sample.data, scorring="basic"))
    assert failure_of(refusal) == (400, "bad-option")


def test_a_table_that_has_seen_only_its_empty_board_is_not_in_the_history(host, club):
    table = host.post("/api/v1/tables").location
    assert host.post(f"{table}/photos", data=form(still())).json["play"]
    assert (club.games(), club.standings().left_out) == ([], [])
    host.post(f"{table}/photos", data=form(still(OPENING[0])))
    assert len(club.games()) == len(club.standings().left_out) == 1
