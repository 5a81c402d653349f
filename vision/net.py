"""Running the shipped nets."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from blocksight.vision.arrays import Floats

# It has no build for some Macs and Pythons. OpenCV then does the same work, more slowly.
HAS_ONNX_RUNTIME = find_spec("onnxruntime") is not None


def run_net(model_path: Path, batch: Floats) -> Floats:
    """The net's output for a float32 NCHW batch. Safe to call from many threads."""
    if HAS_ONNX_RUNTIME:
        session = _session(model_path)
        output: Floats = session.run(None, {session.get_inputs()[0].name: batch})[0]
        return output
    net = cv2.dnn.readNetFromONNX(np.fromfile(model_path, np.uint8))
    net.setInput(np.ascontiguousarray(batch))
    return np.asarray(net.forward())


@cache
def _session(model_path: Path) -> Any:
    # Unless told before it is imported, it keeps a device id and a log of events to send home.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # The nets are too small to gain from more. An idle thread must not spin, since photos and
    # tables already run side by side.
    options.intra_op_num_threads = 2
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Pictures come in every size, and a plan kept for each would grow without end.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(model_path), options, ["CPUExecutionProvider"])
