"""Half precision, which nearly halves a training step where the processor has it."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def in_half_precision(work: Callable[[Tensor], Tensor]) -> Any:
    """`work` in bfloat16, with a float32 result. Other processors emulate that, and slowly."""

    def quicker(values: Tensor) -> Tensor:
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            return work(values).float()

    return quicker
