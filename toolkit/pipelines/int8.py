"""Linear layers in 8-bit integers, for CPUs that multiply them quickly.

Each row of the input has its own scale. torch's dynamic quantisation shares one over the batch, which would make a
sentence's result depend on its neighbours.
"""

import torch
from torch import Tensor, nn

from paraform.loading import cpu_has


def has_fast_int8() -> bool:
    """Without VNNI, torch falls back to a plain loop that is slower than floating point."""
    return torch.backends.mkldnn.is_available() and cpu_has("avx512_vnni")


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-12).div_(127)
    return (rows / scales).round_().to(torch.int8), scales


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, scales = _quantised(linear.weight.detach())
        self.scales = scales[:, 0]
        self.bias = torch.zeros_like(self.scales) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, scales = _quantised(inputs.reshape(-1, inputs.shape[-1]))
        products = torch._int_mm(rows, self.weight.T).float().mul_(scales)
        return torch.addcmul(self.bias, products, self.scales, out=products).view(*inputs.shape[:-1], -1)


def quantise(model: nn.Module) -> None:
    """In place, and for inference alone."""
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
