from random import Random

from playwright.sync_api import expect

from blocksight.engine.blockness import default_kit, position_after
from blocksight.engine.blockness.formats.positions import position_to_dict
from training.blockness.kits import random_game


def tap_hole(page, row, column):
    """In the view from above."""
    canvas = page.locator(".board-window > svg")
    canvas.scroll_into_view_if_needed()
    x, y = canvas.evaluate(
        "(svg, [x, y]) => { const at = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());"
        " return [at.x, at.y]; }",
        [column, row],
    )
    page.mouse.click(x, y)


def add_segment(page, first, second):
    page.get_by_role("button", name="Add a segment").click()
    tap_hole(page, *first)
    tap_hole(page, *second)


def open_game(server, open_page, device, position):
    _, game = server.call("POST", "/games", {"game": "blockness", "position": position})
    return open_page(f"{server.url}/games/{game['id']}", device)


def test_a_game_is_entered_and_corrected_by_touch(server, open_page, device):
    page = open_page(server.url, device)
    page.get_by_role("button", name="Block Ness").click()
    done = page.get_by_role("button", name="Done with this segment")
    for holes in (((5, 4), (5, 6)), ((5, 8), (7, 8)), ((6, 6), (6, 9))):
        add_segment(page, *holes)
        done.click()
    expect(page.locator("#verdict")).to_contain_text("Orange leads")
    expect(page.locator("#notices")).to_contain_text("goes under or through")
    tap_hole(page, 6, 7)
    page.get_by_label("Height", exact=False).first.select_option("2")
    expect(page.locator("#verdict")).to_contain_text("No fouls")
    expect(page.locator("#scores")).to_contain_text("2 segments, head at height 2")
    page.get_by_role("button", name="Remove this segment").click()
    expect(page.locator("#scores")).to_contain_text("1 segment, head not placed")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#save-state")).to_have_text("Saved")
    page.reload()
    expect(page.locator("#scores")).to_contain_text("2 segments, head at height 2")


def test_a_doubt_keeps_the_result_provisional_until_it_is_settled(server, open_page, device):
    _, moves = random_game(Random(5), default_kit(), players=4)
    doubt = {"kind": "hidden", "colour": "green", "holes": [[6, 6]], "message": "Look <b>here</b>."}
    position = {**position_to_dict(position_after(moves)), "kit": "default", "doubts": [doubt]}
    page = open_game(server, open_page, device, position)
    expect(page.locator("#verdict")).to_contain_text("Provisional")
    expect(page.locator("#doubts")).to_contain_text("Look <b>here</b>.")
    page.get_by_role("button", name="Turn the lake left").click()
    page.get_by_role("button", name="It is right as drawn").click()
    expect(page.locator("#verdict")).to_contain_text("Game over")
    with page.expect_download() as download:
        page.get_by_role("button", name="Picture").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
