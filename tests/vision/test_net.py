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
