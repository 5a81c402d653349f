from playwright.sync_api import expect

from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import default_kit
from tests.material import TIE, write_film
from tests.webui.pages.browsing import BOARD, on_screen, press, press_at, saved_game, score_of
from training.blockness.games import finished_game
from training.blockness.render import render


def add_segment(page, colour, *holes):
    """In the view from above."""
    page.get_by_role("combobox", name="Colour").select_option(colour)
    press(page, "Add a segment")
    for row, column in holes:
        press_at(page, on_screen(page, BOARD, (column, row)))


def test_a_game_is_entered_by_touch_with_the_active_kit(open_page, server, services):
    services.club.profiles.save(Profile("ours", sets={"blockness": default_kit()}))
    server.call("PATCH", "/settings", {"profile": "ours"})
    page = open_page(server.url)
    press(page, "Block Ness", "Correct")
    for colour, *holes in (("orange", (5, 4), (5, 6)), ("green", (5, 8), (7, 8))):
        add_segment(page, colour, *holes)
        press(page, "Done with this segment")
    add_segment(page, "orange", (6, 6), (6, 9))
    expect(page.locator(f"{BOARD} .foul-ring").first).to_be_attached()
    page.get_by_role("combobox", name="Height").select_option("2")
    press(page, "Save")
    game = saved_game(page)
    assert (game["position"]["kit"], game["answer"]["legal"], game["answer"]["winners"]) == (
        "default",
        True,
        ["orange"],
    )


def test_adding_a_segment_and_changing_its_colour_takes_no_head_from_another(open_page, game_url):
    page = open_page(game_url(TIE, "blockness"))
    press(page, "Correct")
    add_segment(page, "green", (8, 4), (6, 4))
    page.get_by_role("combobox", name="Colour").select_option("orange")
    press(page, "Save")
    position = saved_game(page)["position"]
    assert (position["heads"], position["tails"]) == (
        TIE["heads"],
        TIE["tails"] | {"orange": [8, 4]},
    )


def test_a_tie_break_is_in_the_headline_with_the_winner_first(open_page, game_url):
    swapped = TIE | {
        "heads": TIE["heads"] | {"green": [5, 8]},
        "tails": TIE["tails"] | {"green": [8, 5]},
    }
    page = open_page(game_url(swapped, "blockness"))
    press(page, "Game over")
    expect(page.locator("#verdict")).to_contain_text(
        "Orange winsTied on 2; orange's head is higher"
    )
    expect(page.locator(".side .who")).to_have_text(["Orange", "Green"])
    page.evaluate(
        """() => {
          window.written = [];
          CanvasRenderingContext2D.prototype.fillText = (text) => written.push(text);
        }"""
    )
    with page.expect_download():
        press(page, "Share")
    assert page.evaluate("written")[:2] == ["Orange wins", "Tied on 2; orange's head is higher"]


def test_the_two_questions_are_answered_with_a_tap_each(open_page, game_url):
    doubt = {"kind": "hidden", "colour": "green", "message": "Look again."}
    page = open_page(
        game_url(TIE | {"doubts": [doubt], "heads": {}}, "blockness", options={"stopped": True})
    )
    expect(page.locator("#question")).to_contain_text("How many green segments are left")
    press(page, "8", "Orange")
    expect(page.locator("h1")).to_have_text("Orange wins")
    assert saved_game(page)["answer"]["provisional"] is False


def test_a_film_round_the_box_gives_the_result(open_page, server, tmp_path):
    game = finished_game(100, default_kit(), players=2)
    film = write_film(
        tmp_path / "lake.avi",
        [render(game.scene(35, heading)).bgr for heading in (20, 110, 200)],
        1,
    )
    page = open_page(server.url)
    with page.expect_file_chooser() as chooser:
        press(page, "Film round the box")
    chooser.value.set_files(film)
    for colour in game.position.colours:
        expect(score_of(page, colour)).to_have_text(str(len(game.position.arches_of(colour))))
    assert len(saved_game(page)["photos"]) == 3
