"""The nets. Their inputs and outputs are defined in vision/blokus/nets.py."""

from torch import Tensor, nn
from torch.nn.functional import interpolate, relu

from blocksight.vision.blokus.nets import CLASSIFIER_CHANNELS, DUO_KINDS, Lying


def _layer(
    inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1
) -> nn.Module:
    # An even kernel with a stride of two keeps the output centred on its input.
    padding = dilation * (kernel - 1) // 2
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _Context(nn.Module):
    """Adds what the neighbours show to each place's own features."""

    def __init__(self, width: int, narrow: int, dilation: int = 1) -> None:
        super().__init__()
        self.gather = nn.Sequential(
            _layer(width, narrow, dilation=dilation),
            nn.Conv2d(narrow, width, 1, bias=False),
            nn.BatchNorm2d(width),
        )

    def forward(self, features: Tensor) -> Tensor:
        return relu(features + self.gather(features))


class _Overview(nn.Module):
    """Lets every place know how the whole picture looks."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.pick = _layer(width, width, 1)
        self.tell = nn.Conv2d(width, width, 1)

    def forward(self, features: Tensor) -> Tensor:
        # Not a sum, which OpenCV 5 would fuse into the layer, and then refuse to broadcast.
        return features - self.tell(self.pick(features).mean((2, 3), keepdim=True))


class Locator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = _layer(3, 16, 4, 2)
        self.middle = nn.Sequential(_layer(16, 32, 4, 2), _layer(32, 32))
        self.coarse = nn.Sequential(
            _layer(32, 48, 4, 2),
            _Context(48, 48),
            _Context(48, 48),
            _Context(48, 48, dilation=2),
            nn.Conv2d(48, 32, 1),
        )
        self.merge = nn.Sequential(_layer(32, 32), _layer(32, 32), nn.Conv2d(32, 4, 1))
        self.unfold = nn.PixelShuffle(2)

    def forward(self, picture: Tensor) -> Tensor:
        middle = self.middle(self.fine(picture))
        return self.unfold(self.merge(middle + interpolate(self.coarse(middle), scale_factor=2.0)))


def _down_to_cells() -> list[nn.Module]:
    return [
        _layer(3, 16, 4, 2),
        _layer(16, 32, 3, 2),
        _layer(32, 32),
        _layer(32, 48, 3, 2),
        _layer(48, 48),
        _layer(48, 96, 2, 2),
    ]


def classifier() -> nn.Module:
    return nn.Sequential(
        *_down_to_cells(),
        _Context(96, 48),
        _Context(96, 48, dilation=2),
        _Context(96, 48),
        _layer(96, 96, 1),
        nn.Conv2d(96, CLASSIFIER_CHANNELS, 1),
    )


def duo_classifier() -> nn.Module:
    return nn.Sequential(
        *_down_to_cells(),
        _Overview(96),
        _Context(96, 48),
        _Context(96, 48, dilation=2),
        _Overview(96),
        _Context(96, 48),
        _layer(96, 96, 1),
        nn.Conv2d(96, DUO_KINDS.stop - DUO_KINDS.start, 1),
    )


def clutter_net() -> nn.Module:
    """A third of the classifier's work, since every photo pays for it."""
    return nn.Sequential(
        _layer(3, 16, 4, 2),
        _layer(16, 24, 3, 2),
        _layer(24, 32, 3, 2),
        _layer(32, 32),
        _layer(32, 64, 2, 2),
        _Context(64, 32),
        _Overview(64),
        _Context(64, 32, dilation=2),
        _Context(64, 32),
        nn.Conv2d(64, len(Lying), 1),
    )
