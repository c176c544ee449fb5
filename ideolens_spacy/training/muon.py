"""Muon (Jordan et al., 2024): momentum whose update is made orthogonal.

torch's own always computes in bf16, which most laptops can only emulate.
"""

import torch

from ..models.torch_support import mixed_precision

MOMENTUM = 0.95
# The published Newton-Schulz iteration, which takes every singular value to about 1.
COEFFICIENTS, ITERATIONS = (3.4445, -4.775, 2.0315), 5


def muon_update(gradient: torch.Tensor, momentum: torch.Tensor) -> torch.Tensor:
    """Advances `momentum`, and returns an update about as large as AdamW's."""
    momentum.lerp_(gradient, 1 - MOMENTUM)
    x = gradient.lerp(momentum, MOMENTUM)
    is_tall, (a, b, c) = len(x) > x.shape[1], COEFFICIENTS
    x = (x.T if is_tall else x) / x.norm().clamp(min=1e-7)
    with mixed_precision(x.device):
        for _ in range(ITERATIONS):
            square = x @ x.T
            x = torch.addmm(x, torch.addmm(square, square, square, beta=b, alpha=c), x, beta=a)
    return (x.T if is_tall else x).float() * 0.2 * max(x.shape) ** 0.5
