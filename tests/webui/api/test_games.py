import io
import json
import re
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from benchmarks.labelled import labelled_photos, read_and_mark
from blocksight import NoBoardError
from blocksight.calibration.profile import Profile
from blocksight.cli import main
from blocksight.vision.blokus.find import find_board
from tests.material import bare_table, failure_of, form, grid, new_game, samples_of


def test_read_answers_as_the_command_does(host, sample, capsys, monkeypatch):
    monkeypatch.chdir(sample.path.parent)
    main(["read", sample.path.name, "--json", "--scoring", "basic", "--sides", "blue+red,yellow"])
    sent = form(sample.data, name=sample.path.name, scoring="basic", sides="blue+red,yellow")
    answer = host.post("/api/v1/read", data=sent).json
    assert answer == json.loads(capsys.readouterr().out)
    assert answer["grid"] == sample.truth["grid"]
    assert host.get("/api/v1/games").json["games"] == []


@pytest.mark.parametrize(
    ("data", "status", "code"),
    [
        (b"", 400, "empty-file"),
        (b"not a picture", 400, "not-an-image"),
        (bare_table()[:2000], 400, "damaged-image"),
        (bare_table(), 422, "no-board"),
    ],
    ids=["empty", "text", "cut-off", "bare-table"],
)
@pytest.mark.parametrize("path", ["/api/v1/read", "/api/v1/games"])
def test_an_unusable_photo_gets_a_json_error(host, path, data, status, code):
    assert failure_of(host.post(path, data=form(data))) == (status, code)
    assert host.get("/api/v1/games").json["games"] == []


def test_other_mistakes_get_json_errors_too(host):
    path = f"/api/v1/games/{new_game(host, grid('B'))['id']}"
    for response, expected in [
        (host.post("/api/v1/read"), (400, "no-file")),
        (host.post("/api/v1/read", data=form(bare_table(), game="go")), (400, "unknown-game")),
        (host.get("/api/v1/read"), (405, "method-not-allowed")),
        (host.get("/api/v1/nothing"), (404, "not-found")),
        (host.get("/api/v1/games/1"), (404, "not-found")),
        (host.get("/api/v1/games?limit=many"), (400, "bad-option")),
        (host.post("/api/v1/games", json={}), (400, "unknown-game")),
        (host.post("/api/v1/games", json={"game": "duo", "photo": 1}), (400, "bad-json")),
        (host.post("/api/v1/games", json={"game": "duo", "photo": "\ud800"}), (400, "bad-json")),
        (host.patch(path, data="[" * 100_000), (400, "bad-json")),
        (host.patch(path, json={"title": "no revision"}), (400, "bad-json")),
        (host.patch(path, json={"revision": 1, "titel": "x"}), (400, "bad-json")),
        (host.patch(path, json={"revision": 1, "": "x"}), (400, "bad-json")),
        (host.post(f"{path}/reread", json={"revision": 1}), (400, "no-photo")),
        (host.get(f"{path}/export.pdf"), (404, "not-found")),
        (host.patch("/api/v1/settings", json={"scoring": []}), (400, "bad-option")),
    ]:
        assert failure_of(response) == expected, response.request.path


def test_a_kept_photo_is_upright_and_has_no_tags(host, sample):
    exif, turned = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (51.0, 28.0, 38.0)
    with Image.open(sample.path) as original:
        original.rotate(90, expand=True).save(turned, "JPEG", quality=95, exif=exif, xmp=b"GPS:51")
    assert Image.open(turned).getexif().get_ifd(ExifTags.IFD.GPSInfo)

    game = host.post("/api/v1/games", data=form(turned.getvalue())).json
    assert game["answer"]["grid"] == sample.truth["grid"]
    for name in (".jpg", "/thumbnail.jpg"):
        kept = Image.open(
            io.BytesIO(host.get(f"/api/v1/photos/{game['photos'][0]['id']}{name}").data)
        )
        assert [marker for marker, _ in kept.applist] == ["APP0"]
        assert (kept.width > kept.height) == (original.width > original.height)


def test_a_stale_change_is_refused_with_the_current_game(host):
    path = f"/api/v1/games/{new_game(host, grid('B'))['id']}"
    assert host.get(path, headers={"If-None-Match": '"1"'}).status_code == 304
    first = host.patch(path, json={"revision": 1, "position": {"grid": grid("BB")}})
    second = host.patch(path, json={"revision": 1, "position": {"grid": grid("Y")}})
    assert first.json["answer"]["colours"]["blue"]["score"] == -87
    assert failure_of(second) == (409, "conflict")
    assert second.json["current"] == first.json
    assert host.get(path, headers={"If-None-Match": '"1"'}).json == first.json


def test_new_games_take_the_hosts_settings(host):
    host.patch("/api/v1/settings", json={"scoring": "basic"})
    assert new_game(host, grid("B"))["answer"]["scoring"] == "basic"


def test_the_chosen_profile_is_read_from_the_data_folder(host, services):
    file = services.club.profiles.save(Profile("attic"))
    assert host.patch("/api/v1/settings", json={"profile": "attic"}).json["profile"] == "attic"
    file.write_text("spoilt")
    assert failure_of(host.post("/api/v1/games", data=form(bare_table()))) == (400, "bad-profile")
    file.unlink()
    assert host.get("/api/v1/settings").json["profile"] is None


def test_a_duo_photo_is_saved_as_duo_with_its_tile_names(host):
    duo = samples_of("duo")[0]
    game = host.post("/api/v1/games", data=form(duo.data)).json
    assert (game["game"], game["position"]["grid"]) == ("duo", duo.truth["grid"])
    assert game["position"]["tile_names"]["blue"] in ("purple", "black")


def test_a_second_photo_from_another_side_keeps_the_frame_and_the_names(host, sample):
    game = host.post("/api/v1/games", data=form(sample.data)).json
    path, other_side = f"/api/v1/games/{game['id']}", io.BytesIO()
    host.patch(path, json={"revision": 1, "players": {"blue": "Ann"}})
    Image.open(sample.path).rotate(180).save(other_side, "JPEG", quality=95)

    refused = host.post(f"{path}/photos", data=form(bare_table(), revision=2))
    assert failure_of(refused) == (422, "no-board")
    both = host.post(f"{path}/photos", data=form(other_side.getvalue(), revision=2)).json
    assert (len(both["photos"]), both["players"]) == (2, {"blue": "Ann"})
    assert both["answer"]["grid"] == sample.truth["grid"]


def test_a_games_export_is_a_labelled_photo_for_the_benchmark(host, sample, tmp_path):
    game = host.post("/api/v1/games", data=form(sample.data)).json
    path, rows = f"/api/v1/games/{game['id']}", game["position"]["grid"]
    corrected = [rows[0].replace("B", ".", 1).replace("Y", ".", 1), *rows[1:]]
    host.patch(path, json={"revision": 1, "position": {**game["position"], "grid": corrected}})
    (tmp_path / "game.json").write_bytes(host.get(f"{path}/export.json").data)
    (case,) = labelled_photos(tmp_path)
    assert case.grid == corrected != rows
    assert read_and_mark(case.photo, case.grid).wrong in (1, 2)


def test_an_upload_takes_the_players_choices_and_refuses_what_it_does_not_know(host, sample):
    fields = {
        "sides": "blue+red,yellow+green",
        "scoring": "basic",
        "players": '{"blue": "Ann"}',
        "title": "Cup",
    }
    game = host.post("/api/v1/games", data=form(sample.data, **fields)).json
    assert (game["title"], game["players"], game["answer"]["scoring"]) == (
        "Cup",
        {"blue": "Ann"},
        "basic",
    )
    assert len(game["answer"]["sides"]) == 2
    assert failure_of(host.post("/api/v1/games", data=form(sample.data, side="x"))) == (
        400,
        "bad-option",
    )


def test_a_blanked_game_comes_back_from_its_revisions_with_its_photo(host, sample):
    game = host.post("/api/v1/games", data=form(sample.data)).json
    path = f"/api/v1/games/{game['id']}"
    host.patch(path, json={"revision": 1, "position": {"grid": grid()}})
    host.delete(f"{path}/photos/{game['photos'][0]['id']}?revision=2")
    listed = host.get(f"{path}/revisions").json["revisions"]
    assert [(each["revision"], bool(each["result"]["winners"])) for each in listed] == [
        (3, False),
        (2, False),
        (1, True),
    ]
    assert host.post(f"{path}/revisions/1/restore").json == game | {"revision": 4}
    assert failure_of(host.post(f"{path}/revisions/1/restore?revision=3")) == (409, "conflict")
    assert failure_of(host.post(f"{path}/revisions/9/restore")) == (404, "not-found")


def test_a_preview_judges_a_change_and_saves_nothing(host):
    game = new_game(host, grid("B"))
    path = f"/api/v1/games/{game['id']}"
    assert (
        host.post(f"{path}/preview", json={"position": {"grid": grid(".B")}}).json["answer"][
            "legal"
        ]
        is False
    )
    assert host.get(path).json == game


def test_reading_again_uses_every_photo_and_a_wrong_one_can_be_removed(host, sample):
    covered = Image.open(sample.path)
    middle = [side // 2 for side in covered.size]
    covered.paste("white", (middle[0] - 90, middle[1] - 90, middle[0] + 90, middle[1] + 90))
    covered.save(file := io.BytesIO(), "JPEG", quality=92)
    alone = host.post("/api/v1/games", data=form(file.getvalue())).json
    path, corners = f"/api/v1/games/{alone['id']}", alone["position"]["corners"]
    assert alone["position"]["grid"] != sample.truth["grid"]
    both = host.post(f"{path}/photos", data=form(sample.data, revision=1)).json
    again = host.post(f"{path}/reread", json={"revision": 2, "corners": corners}).json
    assert again["position"]["grid"] == both["position"]["grid"] != alone["position"]["grid"]
    rest = host.delete(f"{path}/photos/{both['photos'][0]['id']}?revision=3").json
    assert (rest["position"]["grid"], rest["photos"]) == (sample.truth["grid"], both["photos"][1:])
    assert host.post(f"{path}/revisions/1/restore").json["photos"] == alone["photos"]


def test_a_second_photo_joins_one_that_needed_corners(host, sample, monkeypatch):
    def find_all_but_the_first(photo, setup):
        if photo.size == Image.open(sample.path).size:
            raise NoBoardError
        return find_board(photo, setup)

    monkeypatch.setattr("blocksight.vision.blokus.reader.find_board", find_all_but_the_first)
    photo = host.post("/api/v1/games", data=form(sample.data)).json["photo"]
    body = {"game": "blokus", "photo": photo["id"], "corners": sample.truth["corners"]}
    path = host.post("/api/v1/games", json=body).location
    Image.open(sample.path).rotate(90, expand=True).crop(
        (5, 5, *Image.open(sample.path).size[::-1])
    ).save(file := io.BytesIO(), "JPEG", quality=92)
    both = host.post(f"{path}/photos", data=form(file.getvalue(), revision=1)).json
    assert (len(both["photos"]), both["position"]["grid"]) == (2, sample.truth["grid"])


def test_a_lake_keeps_its_house_rule_through_a_second_photo(host):
    lake = next(each for each in samples_of("blockness") if "two" in each.path.name)
    game = host.post("/api/v1/games", data=form(lake.data)).json
    path = f"/api/v1/games/{game['id']}"
    host.patch(
        path, json={"revision": 1, "position": game["position"] | {"over_own_end": "forbidden"}}
    )
    assert (
        host.post(f"{path}/photos", data=form(lake.data, revision=2)).json["position"][
            "over_own_end"
        ]
        == "forbidden"
    )


@pytest.mark.parametrize("name", ["lake-faint.jpg", "48mp.heic"])
def test_one_photo_gives_one_answer_whether_or_not_it_is_saved(host, shared, name):
    data = (shared / "cases" / name).read_bytes()
    read, saved = (
        host.post("/api/v1/read", data=form(data)).json,
        host.post("/api/v1/games", data=form(data)).json,
    )
    assert (read["colours"], read["legal"]) == (
        saved["answer"]["colours"],
        saved["answer"]["legal"],
    )


def test_every_route_is_documented(app):
    docs = Path(__file__).resolve().parents[3] / "docs"
    manual = re.sub(r"\b[A-Z]+\b(?! /)", "*", "".join(p.read_text() for p in docs.glob("*.md")))
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/api/v1"):
            path = re.sub(r"<[^>]+>", "*", rule.rule.removeprefix("/api/v1"))
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                assert f"{method} {path}" in manual or f"{method} /api/v1{path}" in manual, rule
