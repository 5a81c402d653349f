"""Using the pages as a person does."""

import cv2
import numpy as np
from playwright.sync_api import expect

BOARD = ".board-window > svg"
_ON_SCREEN = """(svg, [x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
  return [point.x, point.y];
}"""


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def as_file(data):
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": data}


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def score_of(page, colours):
    return page.locator(f'.side[data-colours="{colours}"] .points')


def shown(score):
    return f"{score} points".replace("-", "\N{MINUS SIGN}")


def saved_game(page):
    """What the server holds, once the page says that it has saved."""
    expect(page.locator("#save-state")).to_have_text("Saved")
    return page.request.get(page.url.replace("/games/", "/api/v1/games/")).json()


def on_screen(page, drawing, point):
    return page.locator(drawing).evaluate(_ON_SCREEN, [float(at) for at in point])


def cell_on_screen(page, cell, corners=None):
    """`corners` are the board's in the photo, if the photo is what is shown."""
    point = np.float32([cell[1] + 0.5, cell[0] + 0.5])
    if corners:
        square = np.float32([[0, 0], [20, 0], [20, 20], [0, 20]])
        to_photo = cv2.getPerspectiveTransform(square, np.float32(corners))
        point = cv2.perspectiveTransform(point[None, None], to_photo)[0, 0]
    return on_screen(page, BOARD, point)


def press_cell(page, cell, corners=None):
    page.locator(BOARD).evaluate("(board) => board.scrollIntoView({ block: 'center' })")
    has_touch = page.evaluate("navigator.maxTouchPoints > 0")
    (page.touchscreen.tap if has_touch else page.mouse.click)(*cell_on_screen(page, cell, corners))


def drag(page, handle, drawing, point):
    handle.hover()
    page.mouse.down()
    page.mouse.move(*on_screen(page, drawing, point), steps=3)
    page.mouse.up()
