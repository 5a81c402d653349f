import io
import json
import re
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from blocksight.calibration.profile import Profile
from blocksight.cli import main
from tests.web.material import bare_table, failure_of, form, grid, new_game, samples_of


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
    file = services.profiles.save(Profile("attic"))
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


def test_a_test_case_holds_the_photo_and_the_corrected_answer(host, services, sample):
    game = host.post("/api/v1/games", data=form(sample.data)).json
    path = f"/api/v1/games/{game['id']}"
    corrected = {**game["position"], "grid": grid("GG"), "uncertain": [[0, 0]]}
    host.patch(path, json={"revision": 1, "position": corrected})
    assert failure_of(host.post(f"{path}/test-case")) == (400, "unchecked-cells")

    host.patch(path, json={"revision": 2, "position": {**corrected, "uncertain": []}})
    stem = services.data_dir / "test-cases" / host.post(f"{path}/test-case").json["name"]
    saved = json.loads(stem.with_suffix(".json").read_text())
    assert (saved["grid"], saved["corners"]) == (grid("GG"), game["position"]["corners"])
    assert Image.open(stem.with_suffix(".jpg")).width == game["photos"][0]["width"]


def test_every_route_is_documented(app):
    docs = Path(__file__).resolve().parents[2] / "docs"
    manual = re.sub(r"\b[A-Z]+\b(?! /)", "*", "".join(p.read_text() for p in docs.glob("*.md")))
    for rule in app.url_map.iter_rules():
        if rule.rule.startswith("/api/v1"):
            path = re.sub(r"<[^>]+>", "*", rule.rule.removeprefix("/api/v1"))
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                assert f"{method} {path}" in manual or f"{method} /api/v1{path}" in manual, rule
