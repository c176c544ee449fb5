"""Static int8 quantisation of an encoder's linear layers.

The ranges are fixed in training, so a text's result never depends on its batch.
"""

from collections.abc import Iterable

import torch
from torch import nn

# How much of the spread between channels moves from the activations into the weights.
SMOOTHING = 0.45
# Seven bits: without VNNI, a CPU sums pairs of products in 16 bits, which eight would overflow.
WEIGHT_LIMIT = 63


def _linear_layers(model: nn.Module) -> dict[str, nn.Linear]:
    return {name: layer for name, layer in model.named_modules() if isinstance(layer, nn.Linear)}


@torch.no_grad()
def measure_ranges(model: nn.Module, windows: Iterable[torch.Tensor]) -> dict[str, torch.Tensor]:
    """The lowest and highest input to each linear layer, by channel."""
    ranges: dict[str, torch.Tensor] = {}
    names = {layer: name for name, layer in _linear_layers(model).items()}

    def record(layer: nn.Linear, inputs: tuple[torch.Tensor, ...]) -> None:
        seen = inputs[0].reshape(-1, layer.in_features)
        seen = torch.cat([seen, ranges.get(names[layer], seen[:0])])
        ranges[names[layer]] = torch.stack(torch.aminmax(seen, dim=0))

    hooks = [layer.register_forward_pre_hook(record) for layer in names]
    for ids in windows:
        model(input_ids=ids[None])
    for hook in hooks:
        hook.remove()
    return {name: values.half() for name, values in ranges.items()}


class Int8Linear(nn.Module):
    """Rounds like an int8 layer, in the form that a runtime compiles into one."""

    def __init__(self, linear: nn.Linear, input_range: torch.Tensor) -> None:
        super().__init__()
        low, high = input_range.float()
        # XLM-R has a few huge channels. Shifting and scaling each saves the rest from rounding.
        centre = (low + high) / 2
        reach = (high - low) / 2
        reach = reach.clamp(min=max(float(reach.median()), 1e-6))
        step = reach**SMOOTHING * reach.max() ** (1 - SMOOTHING) / 127
        weight = linear.weight.detach() * step
        weight_step = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / WEIGHT_LIMIT
        rounded = (weight / weight_step).round()
        zero = (centre / step).round()
        self.scale = 1 / step
        self.shift = -zero
        self.weight = rounded * weight_step
        self.weight_step = weight_step.flatten()
        self.weight_zero = torch.zeros(len(weight), dtype=torch.int32)
        self.bias = self.weight @ zero + (0 if linear.bias is None else linear.bias.detach())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = torch.fake_quantize_per_tensor_affine(
            inputs * self.scale + self.shift, 1.0, 0, -128, 127
        )
        weight = torch.fake_quantize_per_channel_affine(
            self.weight, self.weight_step, self.weight_zero, 0, -127, 127
        )
        return nn.functional.linear(inputs, weight, self.bias)


def quantise(model: nn.Module, ranges: dict[str, torch.Tensor]) -> None:
    for name, layer in _linear_layers(model).items():
        if name in ranges:
            model.set_submodule(name, Int8Linear(layer, ranges[name]))
