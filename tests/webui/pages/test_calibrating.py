"""Teaching a profile from the pages."""

import pytest
from playwright.sync_api import expect

from blocksight.calibration.blockness.pieces import segments_of
from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import default_kit
from blocksight.vision.blokus.palette import Palette
from blocksight.vision.lens import Lens
from tests.engine.blokus.follow.tabletop import OPENING
from tests.material import bare_table, failure_of, form, grid, new_game
from tests.stills import still
from tests.webui.pages.browsing import as_file, fits_the_width, press, serious_findings


def test_the_guided_page_saves_colours_and_lens_in_one_profile(open_page, server, club):
    page = open_page(f"{server.url}/calibrate", expected=["422"])
    page.get_by_label("Profile name").fill(" ")
    colours, lens = (page.locator(f"#{step}-step input[name=photo]") for step in ("colour", "lens"))
    colours.set_input_files(as_file(bare_table()))
    expect(page.locator("#colour-news")).to_have_text("Type a name for the profile first.")
    page.get_by_label("Profile name").fill("Club")
    colours.set_input_files(as_file(bare_table()))
    expect(page.locator("#colour-news")).to_contain_text("board was found")
    colours.set_input_files(as_file(still(*OPENING)))
    expect(page.locator("#colour-news .tally")).to_have_count(5)
    lens.set_input_files(as_file(still(*OPENING)))
    expect(page.locator("#lens-news")).to_contain_text("Saved")
    assert fits_the_width(page) and serious_findings(page) == []
    profile = club.profiles.load("Club")
    red, _, blue = profile.sets["blokus"].colours["blue"]
    assert blue > 1.5 * red
    assert profile.lens.barrel == pytest.approx(0, abs=0.08)
    assert club.store.settings.get("profile") == "Club"


def test_corrections_teach_the_profile(open_page, server, host):
    game = host.post("/api/v1/games", data=form(still(*OPENING))).json
    swapped = [row.translate(str.maketrans("BR", "RB")) for row in game["position"]["grid"]]
    body = {"revision": 1, "position": {**game["position"], "grid": swapped, "uncertain": []}}
    host.patch(f"/api/v1/games/{game['id']}", json=body)
    page = open_page(f"{server.url}/games/{game['id']}")
    press(page, "Photos", "Save to a profile", "Save and use these colours")
    expect(page.locator(".toast")).to_contain_text("Saved")
    assert host.post("/api/v1/read", data=form(still(*OPENING))).json["grid"] == swapped
    assert host.delete("/api/v1/profiles/Our set").status_code == 204
    assert host.get("/api/v1/settings").json["profile"] is None


def test_what_cannot_teach_is_refused(host):
    def teach(name, game):
        return failure_of(host.post(f"/api/v1/profiles/{name}/corrections", json={"game": game}))

    by_hand = new_game(host, grid("B"))["id"]
    assert teach("ours", by_hand) == (400, "no-photo")
    assert teach("ours", 7) == (400, "bad-json")
    assert teach("a.b", by_hand) == (400, "bad-name")
    assert failure_of(host.get("/api/v1/profiles/ours")) == (404, "no-profile")


FADED = Palette({"blue": (1.3, 1.5, 1.8), "red": (1.5, 1.2, 1.2)})


def test_the_profiles_page_shows_what_one_holds_and_removes_a_part_or_the_whole(
    open_page, server, club
):
    club.profiles.save(Profile("Attic", Lens(0.3), {"blokus": FADED, "blockness": default_kit()}))
    page = open_page(f"{server.url}/profiles")
    expect(page.locator("h3")).to_have_text(["Blokus colours", "Lens", "Block Ness set"])
    fills = (
        page.locator("li")
        .first.locator("rect")
        .evaluate_all("(all) => all.map((each) => getComputedStyle(each).fill)")
    )
    assert len(set(fills)) == 3  # tiles paler than the board are not all drawn white
    assert serious_findings(page) == []
    press(page, "Remove Blokus colours from Attic", "Remove it")
    expect(page.locator("h3")).to_have_count(2)
    assert club.profiles.load("Attic") == Profile("Attic", Lens(0.3), {"blockness": default_kit()})
    press(page, "Delete the profile", "Remove it")
    expect(page.locator("#none")).to_be_visible()


@pytest.mark.parametrize("is_in_use", [True, False])
def test_a_draft_kit_outlives_a_reload_and_saving_it_loses_nothing_and_wakes_nothing(
    open_page, server, club, is_in_use
):
    kit = default_kit()
    club.profiles.save(Profile("Our set", sets={"blokus": FADED, "blockness": kit}))
    server.call("PATCH", "/settings", {"profile": "Our set" if is_in_use else None})
    segments = [
        vars(each) | {"rgb": "#f08020"} for each in segments_of(kit) if each.colour == "orange"
    ]
    page = open_page(f"{server.url}/kit")
    page.route("**/kit/lake", lambda route: route.fulfill(json={"lake": kit.lake, "warnings": []}))
    page.route("**/kit/segments", lambda route: route.fulfill(json={"segments": segments}))
    for step, sign in (("lake", "holes for two players"), ("segment", "Orange: 10 segments")):
        page.locator(f"#{step}-step input[name=photo]").set_input_files(as_file(b"photo"))
        expect(page.get_by_text(sign)).to_be_visible()
    assert not is_in_use or serious_findings(page) == []
    page.reload()
    press(page, "Save and use this set")
    expect(page.locator("#save-news")).to_contain_text("Saved")
    in_use = club.profiles.load(server.call("GET", "/settings")[1]["profile"])
    assert ("blokus" in in_use.sets, len(in_use.sets["blockness"].sets)) == (
        is_in_use,
        4 if is_in_use else 1,
    )
