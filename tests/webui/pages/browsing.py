"""Using the pages as a person does."""

import io
import time

import cv2
import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import ExifTags, Image
from playwright.sync_api import expect

from benchmarks.serving import PHONE

SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
BOARD = ".correction .board-picture > svg"
# A page takes two taps on one spot for one, if they come closer than this.
UNHURRIED_MS = 500
_ON_SCREEN = """(svg, [x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
  return [point.x, point.y];
}"""


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def dialog_of(page):
    return page.get_by_role("dialog").last


def press(scope, *names):
    """Each in turn: in the topmost dialog, if one is open."""
    for name in names:
        target = button(scope, name).last
        target.wait_for()
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        pause_before(target.page, (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))
        (target.tap if has_touch(target.page) else target.click)()


def pause_before(page, point):
    """So that a tap near the last one is no double tap."""
    wait = page.evaluate(
        """([x, y, gap]) => {
          const last = window.lastClick;
          const isNear = last && Math.hypot(last.clientX - x, last.clientY - y) < 40;
          return isNear ? last.timeStamp + gap - performance.now() : 0;
        }""",
        [*point, UNHURRIED_MS],
    )
    page.wait_for_timeout(max(0, wait))


def has_touch(page):
    return page.evaluate("navigator.maxTouchPoints > 0")


def touch(page, *steps):
    """Real touch events. Each step is a kind, and where the fingers then are."""
    session = page.context.new_cdp_session(page)
    for kind, *fingers in steps:
        points = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def double_tap(target):
    """With the touches' own times, so that a busy machine cannot draw them apart."""
    expect(target).to_be_enabled()
    target.scroll_into_view_if_needed()
    page, box = target.page, target.bounding_box()
    page.wait_for_timeout(UNHURRIED_MS)
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session, began = page.context.new_cdp_session(page), time.time()
    for after in (0, 0.2):
        for kind, points, held in (("touchStart", [point], 0), ("touchEnd", [], 0.04)):
            event = {"type": kind, "touchPoints": points, "timestamp": began + after + held}
            session.send("Input.dispatchTouchEvent", event)
        page.wait_for_timeout(160)


def as_file(data, name="photo.jpg"):
    return {"name": name, "mimeType": "image/jpeg", "buffer": data}


def as_a_phone_takes_it(data):
    """Large, on its side with a tag that says so, and dated."""
    tags, file, picture = Image.Exif(), io.BytesIO(), Image.open(io.BytesIO(data))
    tags[ExifTags.Base.Orientation] = 6
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2021:03:04 23:30:00"
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.OffsetTimeOriginal] = "-05:00"
    large = picture.resize((2400, 2400 * picture.height // picture.width))
    large.transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", quality=98, exif=tags)
    return file.getvalue().ljust(600_000, b"\0")


def choose(page, files):
    page.locator("input[name=photo]").last.set_input_files(files)


def fits_the_width(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def serious_findings(page):
    """What axe-core finds serious or critical on the page as it stands, in light and in dark."""
    findings = []
    # Only the contrast differs in the dark.
    for scheme, rules in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        report = Axe().run(page, options={"resultTypes": ["violations"], **rules}).response
        findings += [
            f"{scheme}: {violation['id']}: {node['html']}"
            for violation in report["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
    return findings


def is_uncovered(locator):
    """Whether all of it is on the screen, with nothing else over its middle or its lower edge."""
    return locator.evaluate(
        """(element) => {
          const { left, right, top, bottom } = element.getBoundingClientRect();
          const whole = element.closest("button, svg[viewBox], div");
          return top >= 0 && [(top + bottom) / 2, bottom - 3].every((y) =>
            whole.contains(document.elementFromPoint((left + right) / 2, y)));
        }"""
    )


def score_of(page, colours):
    return page.locator(f'.side[data-colours="{colours}"] .points')


def shown(score):
    return str(score).replace("-", "\N{MINUS SIGN}")


def expect_true_scores(page, sample):
    for colour, facts in sample.truth["colours"].items():
        expect(score_of(page, colour)).to_have_text(shown(facts["score"]))


def stored_game(page):
    return page.request.get(page.url.replace("/games/", "/api/v1/games/")).json()


def saved_game(page):
    """What the server holds, once the page says that it has saved."""
    expect(page.locator("#save-state")).to_have_text("Saved")
    return stored_game(page)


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


def press_at(page, point):
    pause_before(page, point)
    (page.touchscreen.tap if has_touch(page) else page.mouse.click)(*point)


def drag(page, handle, drawing, point):
    handle.hover()
    page.mouse.down()
    page.mouse.move(*on_screen(page, drawing, point), steps=3)
    page.mouse.up()
