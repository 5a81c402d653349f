import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageCms

from benchmarks.copies import saved_as
from blocksight.engine.errors import BlocksightError
from blocksight.vision.jpeg import halves
from blocksight.vision.photo import MAX_FILE_BYTES, decode_cost_bytes, load_photo

QUARTERS = np.array([[[200, 40, 40], [40, 200, 40]], [[40, 40, 200], [230, 230, 230]]], np.uint8)
PICTURE = QUARTERS.repeat(32, 0).repeat(48, 1)


def encoded(image, file_format, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def assert_is_the_picture(photo, tolerance=14):
    assert photo.size == (96, 64)
    assert np.abs(photo.bgr[16::32, 24::48].astype(int) - QUARTERS).max() <= tolerance


def refusal(source):
    with pytest.raises(BlocksightError) as caught:
        load_photo(source)
    assert "\n" not in caught.value.message
    return caught.value.code


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IDAT"


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_turn_comes_out_upright(file_format, orientation):
    assert_is_the_picture(load_photo(saved_as(PICTURE, file_format, orientation)))


@pytest.mark.parametrize(
    ("mode", "file_format"), [("CMYK", "JPEG"), ("P", "PNG"), ("RGBA", "PNG"), ("RGB", "BMP")]
)
def test_other_colour_modes_read_as_rgb(mode, file_format):
    image = Image.fromarray(PICTURE[..., ::-1]).convert(mode, palette=Image.Palette.ADAPTIVE)
    assert_is_the_picture(load_photo(encoded(image, file_format)))


def test_a_phones_jpeg_with_extra_frames_gives_the_first():
    image = Image.fromarray(PICTURE[..., ::-1])
    data = encoded(image, "MPO", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    assert_is_the_picture(load_photo(data))


def test_sixteen_bits_are_scaled_not_clipped():
    grey = cv2.imencode(".png", np.full((8, 8), 30000, np.uint16))[1].tobytes()
    assert (load_photo(grey).bgr == 117).all()
    assert_is_the_picture(load_photo(cv2.imencode(".png", PICTURE * np.uint16(257))[1].tobytes()))


def test_transparency_lies_on_white():
    assert (load_photo(encoded(Image.new("RGBA", (8, 8)), "PNG")).bgr == 255).all()


def test_a_colour_profile_is_applied():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_and_blue_swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ")
    profile = red_and_blue_swapped.replace(b"?XYZ", b"bXYZ")
    data = encoded(Image.fromarray(PICTURE), "PNG", icc_profile=profile)
    assert np.abs(load_photo(data).bgr[16::32, 24::48].astype(int) - QUARTERS).max() <= 2


def test_a_broken_colour_profile_is_ignored():
    data = encoded(Image.fromarray(PICTURE[..., ::-1]), "JPEG", icc_profile=b"nonsense")
    assert_is_the_picture(load_photo(data))


@pytest.mark.parametrize(
    "array", [PICTURE, PICTURE / 255, PICTURE * np.uint16(257), PICTURE.astype(int)]
)
def test_arrays_of_any_depth(array):
    assert_is_the_picture(load_photo(array), tolerance=0)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_big_photo_is_reduced_and_can_be_had_finer(suffix):
    photo = load_photo(cv2.imencode(suffix, np.zeros((1500, 2200, 3), np.uint8))[1].tobytes())
    assert (photo.size, photo.bgr.shape, photo.scale) == ((2200, 1500), (750, 1100, 3), 0.5)
    assert photo.finer(1500).bgr.shape == (1500, 2200, 3)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_a_cut_off_file_is_refused(file_format):
    noise = np.random.default_rng(0).integers(0, 255, (96, 96, 3), np.uint8)
    data = saved_as(noise, file_format)
    assert refusal(data[: len(data) * 2 // 3]) == "damaged-image"


@pytest.mark.parametrize("subsampling", [0, 1, 2])
@pytest.mark.parametrize("restarts", [{"restart_marker_rows": 1}, {"restart_marker_blocks": 5}])
def test_a_jpeg_decoded_in_halves_is_the_same_picture(subsampling, restarts):
    spots = np.random.default_rng(0).integers(0, 255, (30, 20, 3), np.uint8)
    image, exif = Image.fromarray(spots).resize((403, 1301)), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    whole, marked = (
        encoded(image, "JPEG", subsampling=subsampling, exif=exif, **more)
        for more in ({}, restarts)
    )
    assert (halves(whole), len(halves(marked))) == (None, 2)
    expected, photo = (load_photo(each, long_side=300) for each in (whole, marked))
    assert photo.size == expected.size == (1301, 403)
    assert np.abs(photo.bgr.astype(int) - expected.bgr).max() <= 4
    for kept in (0.3, 0.8):
        with pytest.raises(BlocksightError, match="cut off"):
            load_photo(marked[: int(len(marked) * kept)], long_side=300)


def test_other_bad_input_names_its_cause(tmp_path):
    assert refusal(b"") == "empty-file"
    assert refusal(b"Dear diary") == "not-an-image"
    assert refusal(np.zeros((0, 5, 3), np.uint8)) == "not-an-image"
    assert refusal(tmp_path / "missing.jpg") == "not-found"
    assert refusal(tmp_path) == "unreadable"


def test_the_limits_are_checked_before_decoding(tmp_path):
    with (tmp_path / "big.jpg").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert refusal(tmp_path / "big.jpg") == "too-large"
    assert refusal(png_claiming(15000, 15000)) == "too-large"
    assert refusal(png_claiming(60000, 60000)) == "too-large"
    assert refusal(png_claiming(100_000_000, 1)) == "too-large"
    assert decode_cost_bytes(png_claiming(16320, 12240)) > 16320 * 12240 * 4


def test_a_progressive_jpeg_costs_what_its_channels_hold():
    def cost(**options):
        return decode_cost_bytes(encoded(Image.new("RGB", (1000, 1000)), "JPEG", **options))

    assert cost(progressive=True) - cost() == pytest.approx(3e6, rel=0.02)
    assert cost(progressive=True, subsampling=0) - cost() == pytest.approx(6e6, rel=0.02)


def test_damage_anywhere_in_a_file_never_crashes():
    rng, outcomes = np.random.default_rng(0), set()
    for file_format in ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF"):
        whole = saved_as(PICTURE, file_format, 6)
        for _ in range(30):
            data = bytearray(whole)
            data[rng.integers(min(len(data), 400))] = rng.integers(256)
            try:
                outcomes.add(load_photo(data).bgr.dtype.name)
            except BlocksightError as error:
                outcomes.add(error.code)
    assert (
        {"uint8", "damaged-image"}
        <= outcomes
        <= {"uint8", "damaged-image", "not-an-image", "too-large"}
    )


def test_a_heics_own_colour_tag_is_applied():
    def red_in(primaries):
        image = Image.new("RGB", (64, 64), (200, 80, 60))
        tags = {
            "color_primaries": primaries,
            "transfer_characteristics": 13,
            "matrix_coefficients": 6,
        }
        return int(load_photo(encoded(image, "HEIF", **tags)).bgr[32, 32, 2])

    srgb, display_p3, bt2020 = map(red_in, (1, 12, 9))
    assert srgb + 8 < display_p3 < bt2020 - 8


def test_a_large_grey_picture_with_transparency_is_reduced_in_strips():
    image = Image.new("LA", (3000, 2500), (0, 0))
    image.paste((100, 255), (0, 1200, 3000, 2500))
    bgr = load_photo(encoded(image, "PNG", compress_level=1)).bgr
    assert (bgr.shape, bgr[0, 0, 0], bgr[-2, -1, 0]) == ((834, 1000, 3), 255, 100)
