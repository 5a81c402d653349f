"""Teaching a profile from the pages."""

import pytest
from playwright.sync_api import expect

from tests.referee.stills import still
from tests.referee.tabletop import OPENING
from tests.web.browsing import as_file, button, fits_the_width
from tests.web.material import bare_table, failure_of, form, grid, new_game


def test_the_guided_page_saves_colours_and_lens_in_one_profile(open_page, server, services):
    page = open_page(f"{server.url}/calibrate", expected=["422"])
    page.get_by_label("Profile name").fill("Club")
    colours, lens = (page.locator(f"#{step}-step input[name=photo]") for step in ("colour", "lens"))
    colours.set_input_files(as_file(bare_table()))
    expect(page.locator("#colour-news")).to_contain_text("No board was found")
    colours.set_input_files(as_file(still(*OPENING)))
    expect(page.locator("#colour-news .tally")).to_have_count(4)
    lens.set_input_files(as_file(still(*OPENING)))
    expect(page.locator("#lens-news")).to_contain_text("Saved")
    assert fits_the_width(page)
    profile = services.profiles.load("Club")
    red, _, blue = profile.palettes["blokus"].colours["blue"]
    assert blue > 1.5 * red
    assert profile.lens.barrel == pytest.approx(0, abs=0.08)
    assert services.store.settings.get("profile") == "Club"


def test_corrections_teach_the_profile(open_page, server, host):
    game = host.post("/api/v1/games", data=form(still(*OPENING))).json
    swapped = [row.translate(str.maketrans("BR", "RB")) for row in game["position"]["grid"]]
    body = {"revision": 1, "position": {**game["position"], "grid": swapped, "uncertain": []}}
    host.patch(f"/api/v1/games/{game['id']}", json=body)
    page = open_page(f"{server.url}/games/{game['id']}")
    button(page, "Save to a profile").click()
    button(page, "Save and use these colours").click()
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
