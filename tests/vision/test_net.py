import os
import subprocess
import sys
from importlib.resources import files

import cv2
import numpy as np
import pytest

from blocksight.vision import net

SHAPES = {"features.onnx": (1, 9, 64, 80), "arches.onnx": (1, 93, 20, 13, 15)}
MODELS = [
    model
    for game in ("blokus", "blockness")
    for model in (files(f"blocksight.vision.{game}") / "models").iterdir()
]


@pytest.mark.skipif(not net.HAS_ONNX_RUNTIME, reason="there is no ONNX Runtime to compare with")
@pytest.mark.skipif(cv2.getVersionMajor() < 5, reason="OpenCV 4 always comes with ONNX Runtime")
@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.name)
def test_opencv_gives_what_onnx_runtime_does(model, monkeypatch):
    batch = np.random.default_rng(0).random(SHAPES.get(model.name, (1, 3, 256, 256)), np.float32)
    expected = net.run_net(model, batch)
    monkeypatch.setattr(net, "HAS_ONNX_RUNTIME", False)
    assert net.run_net(model, batch) == pytest.approx(expected, abs=1e-3)


def test_reading_leaves_no_telemetry_and_pillows_limit_as_it_was(sample, tmp_path):
    program = (
        "import sys, blocksight, PIL.Image as Image; limit = Image.MAX_IMAGE_PIXELS;"
        "blocksight.read_photo(sys.argv[1]); assert Image.MAX_IMAGE_PIXELS == limit < 10**8"
    )
    # ONNX Runtime also keeps quiet where a variable says that it runs in CI.
    bare = {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"), str(tmp_path))
    subprocess.run([sys.executable, "-c", program, sample.path], env=bare | home, check=True)
    assert list(tmp_path.iterdir()) == []
