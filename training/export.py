"""From a trained net to the ONNX file that ships."""

import warnings
from pathlib import Path

import torch
from torch import nn


def export_net(
    net: nn.Module,
    input_shape: tuple[int, ...],
    free_axes: dict[str, dict[int, str]],
    file: Path,
    opset: int | None = None,
) -> None:
    """`free_axes` names the input and then the output. A stopped run leaves `file` as it was."""
    (input_name, output_name), unfinished = free_axes, file.with_suffix(".part")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            net, (torch.zeros(input_shape),), str(unfinished), opset_version=opset, dynamo=False,
            input_names=[input_name], output_names=[output_name], dynamic_axes=free_axes,
        )  # fmt: skip
    unfinished.replace(file)
