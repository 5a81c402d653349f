"""Going on from a shipped net, whose batch norms have been folded into its convolutions."""

from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn

from training.muon import Muon


def without_norms(net: Any) -> Any:
    """The net in the shape that it is shipped in: each convolution has a bias in their place."""
    for parent in list(net.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.BatchNorm2d):
                setattr(parent, name, nn.Identity())
            elif isinstance(layer, nn.Conv2d) and layer.bias is None:
                layer.bias = nn.Parameter(torch.zeros(layer.out_channels))
    return net


def load_shipped(net: Any, file: Path, input_shape: tuple[int, ...]) -> None:
    """Give `net` the weights of `file`, in the order in which both use their convolutions."""
    graph, used = onnx.load(file).graph, []
    arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    hooks = [
        layer.register_forward_hook(lambda layer, *_: used.append(layer))
        for layer in net.modules()
        if isinstance(layer, nn.Conv2d | nn.Conv3d | nn.ConvTranspose2d)
    ]
    net(torch.zeros(input_shape))
    for hook in hooks:
        hook.remove()
    nodes = [node for node in graph.node if node.op_type in ("Conv", "ConvTranspose")]
    for layer, node in zip(used, nodes, strict=True):
        for own, name in zip((layer.weight, layer.bias), node.input[1:], strict=True):
            own.data.copy_(torch.tensor(arrays[name]))


def scaled_optimisers(rated_nets: list[tuple[Any, float]]) -> list[Any]:
    """Each step changes a layer by about its net's rate, as a share of the layer's own size."""
    kernels, others = [], []
    for net, rate in rated_nets:
        *hidden, _ = (weights for weights in net.parameters() if weights.ndim > 1)
        for weights in net.parameters():
            if any(weights is each for each in hidden):
                size = weights.norm().item() / min(weights.flatten(1).shape) ** 0.5
                kernels.append({"params": [weights], "lr": rate * size})
            else:
                others.append({"params": [weights], "lr": rate / 5})
    return [Muon(kernels, lr=0), torch.optim.AdamW(others, weight_decay=0)]


def step(optimisers: list[Any], pace: float) -> None:
    """One step, at this share of each group's full rate."""
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = group.setdefault("full_lr", group["lr"]) * pace
        optimiser.step()
