"""A trainable U-net from a shipped one, whose batch norms were folded into its convolutions."""

from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn

# Muon's steps have one size, so each kernel is given the length at which they suit it.
KERNEL_LENGTH = 2.0
NEW_LAYER_GAIN = 0.02


def load_shipped(net: Any, file: Path, inputs: Any) -> None:
    """Make `net` answer as `file` does. Residual blocks that the file lacks start nearly silent.

    `inputs` is a typical batch, from which the batch norms get their statistics back.
    """
    graph = onnx.load(file).graph
    arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    shipped = {
        node.name.split("/")[-2]: [torch.tensor(arrays[name]) for name in node.input[1:]]
        for node in graph.node
        if node.op_type.startswith("Conv")
    }
    hooks = []
    with torch.no_grad():
        for name, module in net.named_modules():
            if name in shipped and module.bias is not None:
                module.weight.copy_(shipped[name][0])
                module.bias.copy_(shipped[name][1])
            elif isinstance(module, nn.Sequential) and f"{name}.0" in shipped:
                hooks.append(_unfold(module[0], module[1], *shipped[f"{name}.0"]))
            elif isinstance(module, nn.Sequential):
                module[1].weight.fill_(NEW_LAYER_GAIN)
        net.train()(inputs)
    for hook in hooks:
        hook.remove()


def _unfold(conv: Any, norm: Any, kernels: Any, bias: Any) -> Any:
    scale = kernels.flatten(1).norm(dim=1).clamp(min=1e-6) / KERNEL_LENGTH
    conv.weight.copy_(kernels / scale[:, None, None, None])

    def undo_the_norm(_: Any, seen: tuple[Any]) -> None:
        variance, mean = torch.var_mean(seen[0], (0, 2, 3), correction=0)
        norm.weight.copy_(scale * (variance + norm.eps).sqrt())
        norm.bias.copy_(bias + scale * mean)

    return norm.register_forward_pre_hook(undo_the_norm)
