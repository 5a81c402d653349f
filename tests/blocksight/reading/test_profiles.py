import copy
import json
from random import Random

import pytest

from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import default_kit
from blocksight.engine.errors import BlocksightError
from blocksight.reading.profiles import ProfileStore, find_profile, parse_profile, profile_to_dict
from blocksight.vision.lens import Lens
from tests.material import RELEASES

FORMAT_1 = RELEASES / "format-1" / "profile.json"


def code_of(call, *arguments):
    with pytest.raises(BlocksightError) as caught:
        call(*arguments)
    return caught.value.code


def test_format_1_opens_whole():
    profile = find_profile(FORMAT_1)
    assert profile.lens == Lens(0.25)
    assert profile.sets["blokus"].colours == {"blue": (0.5, 0.2, 0.6), "red": (1.0, 0.5, 0.7)}
    kit = find_profile(FORMAT_1.with_name("profile-with-kit.json")).sets["blockness"]
    assert (kit.lake, kit.sets, kit.calibrated) == (default_kit().lake, default_kit().sets, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_saved_by_notepad_opens(tmp_path, encoding):
    (tmp_path / "mine.json").write_text(FORMAT_1.read_text(), encoding, newline="\r\n")
    assert find_profile(str(tmp_path / "mine.json")).lens == Lens(0.25)


def test_a_profile_is_saved_listed_found_and_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("BLOCKSIGHT_DATA", str(tmp_path))
    profiles, profile = (
        ProfileStore.in_data_folder(),
        Profile("Küche 2", Lens(0.1), {"blockness": default_kit()}),
    )
    profiles.save(profile)
    assert (profiles.names(), find_profile("Küche 2")) == (["Küche 2"], profile)
    profiles.delete("Küche 2")
    assert code_of(find_profile, "Küche 2") == "no-profile"


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a\\b", ".", "x" * 41, "new\nline"])
def test_a_name_cannot_leave_the_folder(tmp_path, name):
    assert code_of(ProfileStore(tmp_path).save, Profile(name)) == "bad-name"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("", "bad-profile"),
        ("[" * 100_000, "bad-profile"),
        (" " * 300_000, "bad-profile"),
        ('{"format": "blocksight-profile", "version": 2}', "newer-format"),
        ('{"format": "blocksight-profile", "version": 1, "lens": {"barrel": NaN}}', "bad-profile"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_profile_is_refused(tmp_path, content, code):
    (tmp_path / "p.json").write_text(content)
    assert code_of(find_profile, tmp_path / "p.json") == code


def test_a_profile_with_any_value_swapped_loads_or_is_refused():
    rng, whole = (
        Random(0),
        profile_to_dict(find_profile(FORMAT_1).with_set("blockness", default_kit())),
    )
    oddities = [None, True, -1, 0.5, 10**400, float("inf"), "", "blue", [], [[]], {}, {"": {}}]
    refused = 0
    for _ in range(1500):
        data = parent = copy.deepcopy(whole)
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.8):
                break
            parent = parent[key]
        parent[key] = rng.choice(oddities)
        try:
            profile = parse_profile("p", json.dumps(data).encode())
        except BlocksightError:
            refused += 1
        else:
            assert parse_profile("p", json.dumps(profile_to_dict(profile)).encode()) == profile
    assert 500 < refused < 1500
