"""Large photos and films, made small in the browser."""

import hashlib
import io
import shutil
import subprocess

import pytest
from flask import request
from PIL import Image
from playwright.sync_api import expect

from tests.material import bare_table
from tests.webui.pages.browsing import (
    as_a_phone_takes_it,
    as_file,
    choose,
    expect_true_scores,
    press,
    stored_game,
)


@pytest.fixture
def received(app):
    """The sizes of the pictures in each upload, and the fields beside them."""
    uploads = []

    @app.before_request
    def note():
        if request.path == "/api/v1/games" and (files := request.files.getlist("photo")):
            uploads.append(([file.stream.seek(0, 2) for file in files], request.form.to_dict()))
            for file in files:
                file.stream.seek(0)

    return uploads


def test_a_shrunk_photo_keeps_its_date_its_turn_and_its_identity(
    received, open_page, server, sample
):
    page, photo = open_page(server.url, expected=["409"]), as_a_phone_takes_it(sample.data)
    choose(page, as_file(photo))
    expect_true_scores(page, sample)
    game = stored_game(page)
    ([size], fields), *_ = received
    assert (size < 400_000, fields["fingerprint"]) == (True, hashlib.sha256(photo).hexdigest())
    assert game["played_at"].startswith("2021-03-05T04:30:00")
    assert game["position"]["grid"] == sample.truth["grid"]
    assert server.upload("/games", photo)[1]["id"] == game["id"]

    server.call("DELETE", f"/games/{game['id']}")
    page.goto(server.url)
    choose(page, as_file(photo))
    press(page, "Bring it back")
    expect_true_scores(page, sample)
    assert stored_game(page)["id"] == game["id"]


def test_the_original_goes_if_the_small_one_fails_or_cannot_be_made(
    received, open_page, server, sample
):
    page, tiff = open_page(server.url, expected=["422"]), io.BytesIO()
    choose(page, as_file(bare := as_a_phone_takes_it(bare_table())))
    press(page, "Try another photo")
    Image.open(sample.path).save(tiff, "TIFF")
    choose(page, as_file(tiff.getvalue(), "photo.tif"))
    expect_true_scores(page, sample)
    small, *whole = (size for (size,), _ in received)
    assert small < len(bare) and whole == [len(bare), len(tiff.getvalue())]


def test_a_saved_film_goes_as_a_few_frames_with_its_date(
    received, open_page, server, sample, tmp_path
):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    film = tmp_path / "film.mp4"
    tags = ["-metadata", "creation_time=2022-05-06T07:08:09Z", "-pix_fmt", "yuv420p"]
    still = ["-loop", "1", "-r", "5", "-t", "2", "-i", sample.path, "-vf", "scale=1000:-2"]
    subprocess.run(["ffmpeg", "-v", "error", *still, *tags, film], check=True)
    with film.open("ab") as end:
        end.write((2_000_000).to_bytes(4) + b"free".ljust(1_999_996, b"\0"))
    page = open_page(server.url)
    assert "video/*" in page.locator("input[name=photo]:not([capture])").get_attribute("accept")
    choose(page, film)
    expect_true_scores(page, sample)
    expect(page.locator("#undated")).to_be_empty()
    ((sizes, _),) = received
    assert len(sizes) == 5 and sum(sizes) < 1_000_000
    assert stored_game(page)["played_at"].startswith("2022-05-06T07:08:09")
