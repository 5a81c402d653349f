from playwright.sync_api import expect

from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import default_kit
from tests.material import TIE, arch, write_film
from tests.webui.pages.browsing import (
    BOARD,
    button,
    dialog_of,
    double_tap,
    on_screen,
    press,
    press_at,
    saved_game,
    score_of,
    serious_findings,
)
from training.blockness.games import finished_game
from training.blockness.render import render


def add_segment(page, colour, *holes):
    """In the view from above."""
    page.get_by_role("combobox", name="Colour").select_option(colour)
    press(page, "Add a segment")
    for row, column in holes:
        press_at(page, on_screen(page, BOARD, (column, row)))


def test_a_game_is_entered_by_touch_with_the_active_kit(open_page, server, club):
    club.profiles.save(Profile("ours", sets={"blockness": default_kit()}))
    server.call("PATCH", "/settings", {"profile": "ours"})
    _, game = server.call("POST", "/games", {"game": "blockness"})
    page = open_page(f"{server.url}/games/{game['id']}")
    press(page, "Correct")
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


def test_answers_are_a_tap_and_a_revision_each_and_outlast_a_correction(open_page, game_url):
    doubt = {"kind": "hidden", "colour": "green", "message": "Look again."}
    position = TIE | {"doubts": [doubt], "heads": {}}
    details = {"options": {"stopped": True}, "players": {"green": "Ann", "orange": "Bo"}}
    page = open_page(game_url(position, "blockness", **details))
    expect(page.locator("#question")).to_contain_text("How many of Ann's green segments are left")
    assert serious_findings(page) == []
    press(page, "7")
    expect(page.locator("#counts")).to_contain_text("read as 2 placed; your count of 3 is used")
    press(page, "Undo", "8", "They are level")
    expect(page.locator("#verdict")).to_contain_text("Ann and Bo tie")
    press(page, "Say whose head is highest", "Bo")
    expect(page.locator("#verdict")).to_contain_text("Bo winsTied on 2; Bo's head is higher")
    assert saved_game(page)["revision"] == 6
    press(page, "Correct")
    add_segment(page, "green", (8, 4), (6, 4))
    press(page, "Save")
    expect(page.locator("#question")).to_contain_text("You said that green had 8 left.")
    press(page, "7")
    expect(page.locator("h1")).to_have_text("Ann wins")
    assert saved_game(page)["answer"]["provisional"] is False


def test_a_possible_foul_is_drawn_and_ended_by_the_players_word(open_page, game_url):
    doubt = {"kind": "place", "colour": "green", "message": "Look again."}
    gap = {"arches": [*TIE["arches"], arch("green", [10, 3], [10, 5], 2)], "doubts": [doubt]}
    page = open_page(game_url(TIE | gap, "blockness", players={"green": "Ann"}))
    expect(page.locator("#question")).to_contain_text("Ann has a gap in the monster.")
    expect(page.locator("#question .close-up .foul-ring")).to_be_attached()
    press(page, "The rules")
    expect(dialog_of(page)).to_contain_text("Level heads share the win")
    assert serious_findings(page) == []
    press(page, "Close", "No, it is fine")
    expect(page.locator("#verdict")).to_contain_text("No fouls")
    assert saved_game(page)["answer"]["provisional"] is False


def test_four_players_in_a_tie_enter_their_result_in_nine_taps(open_page, server):
    page = open_page(server.url)
    press(page, "Enter by hand", "Block Ness")
    press(page, "Orange: 1 left", "Green: 3 left")
    page.reload()
    press(page, "Purple: 1 left", "Black: 1 left")
    assert serious_findings(page) == []
    press(page, "Show the result", "Some are level", "Black and Purple")
    expect(page.locator("h1")).to_have_text("Black and Purple tie")
    assert serious_findings(page) == []
    double_tap(button(page, "Black has one more left"))
    expect(page.locator("h1")).to_have_text("Purple wins")
    expect(score_of(page, "black")).to_have_text("7")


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
