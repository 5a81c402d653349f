"""Upload to score, and a live table, in Firefox and WebKit. Selenium drives the system's builds."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.engine.blokus.follow.tabletop import OPENING
from tests.stills import SIDE_BY_SIDE, still
from tests.webui.pages.browsing import as_a_phone_takes_it

PATIENCE_SECONDS = 60


def program(*names):
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{names[0]} is not installed; docs/architecture.md says where to get it")
    return path


def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    driver, command = (
        program("WebKitWebDriver"),
        [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"],
    )
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(driver, env=environment)
    )


class Visitor:
    def __init__(self, driver):
        self.driver = driver
        self._wait = WebDriverWait(driver, PATIENCE_SECONDS, 0.1, [StaleElementReferenceException])

    def find(self, selector):
        return self._wait.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector))

    def sees(self, selector, text):
        return self._wait.until(lambda _: text in self.find(selector).text)

    def press(self, label):
        path = f"//button[normalize-space()='{label}' and not(ancestor::fieldset[@disabled])]"
        self._wait.until(lambda driver: driver.find_element(By.XPATH, path)).click()

    def choose(self, file):
        self.find("input[name=photo]").send_keys(str(file))


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request):
    with ExitStack() as stack:
        yield Visitor(stack.enter_context(request.param(stack)))


def test_upload_to_a_named_score(visitor, server, sample, tmp_path):
    winner = sample.truth["winners"][0]
    visitor.driver.get(server.url)
    (photo := tmp_path / "large.jpg").write_bytes(as_a_phone_takes_it(sample.data))
    visitor.choose(photo)
    assert visitor.sees("#verdict", f"{winner.capitalize()} wins")
    assert visitor.find("#board svg").size["height"] > 150
    visitor.press("Players")
    visitor.find(f"input[aria-label='Who played {winner}?']").send_keys("Ann")
    assert visitor.sees("dialog [role=status]", "Saved")
    game = server.call("GET", f"/games/{visitor.driver.current_url.rsplit('/', 1)[1]}")[1]
    assert (game["players"], game["position"]["grid"]) == ({winner: "Ann"}, sample.truth["grid"])
    assert (game["photos"][0]["width"], game["played_at"][:10]) == (1600, "2021-03-05")


def test_a_live_table_calls_a_foul(visitor, server, tmp_path):
    visitor.driver.get(f"{server.url}/live")
    visitor.press("A photo after each move")
    for number, (pieces, heading) in enumerate(
        [(OPENING, "to move"), ([*OPENING, SIDE_BY_SIDE], "Blue must put it right")]
    ):
        (tmp_path / f"{number}.jpg").write_bytes(still(*pieces))
        visitor.choose(tmp_path / f"{number}.jpg")
        assert visitor.sees("#verdict", heading)
    assert visitor.find("#board .foul-ring").is_displayed()
    visitor.press("Let it stand")
    assert visitor.sees("#verdict", "Yellow to move")
