"""The span head: token vectors to per-token logits, through dilated convolutions."""

import numpy as np
import torch
from torch import nn

from ..torch_support import mixed_precision, with_neighbours
from .layout import N_SURFACE, Layout


class _Block(nn.Module):
    """Mixes each token with two others, `reach` tokens away, and with the sentences about it."""

    def __init__(self, width: int, reach: int, dropout: float) -> None:
        super().__init__()
        self.reach, self.dropout = reach, dropout
        self.norm = nn.LayerNorm(width)
        self.tokens = nn.Linear(3 * width, width)
        self.sentences = nn.Linear(3 * width, width, bias=False)
        self.output = nn.Linear(width, width)

    def forward(
        self, x: torch.Tensor, text: torch.Tensor, sentence: torch.Tensor, owner: torch.Tensor
    ) -> torch.Tensor:
        normed = self.norm(x).to(x.dtype)
        sums = torch.zeros(len(owner), x.shape[1], device=x.device)
        means = sums.index_add(0, sentence, normed.float()) / torch.bincount(sentence)[:, None]
        mixed = self.tokens(with_neighbours(normed, text, self.reach))
        mixed += self.sentences(with_neighbours(means, owner, 1)).index_select(0, sentence)
        return x + self.output(_drop(nn.functional.gelu(mixed), self.dropout, self.training))


def _drop(x: torch.Tensor, rate: float, training: bool) -> torch.Tensor:
    """Dropout that reuses 256 masks: drawing one a token costs more than the layer itself."""
    if not training or not rate:
        return x
    masks = (torch.rand(256, x.shape[1], device=x.device) >= rate).to(x.dtype) / (1 - rate)
    return x * masks[torch.randint(256, (len(x),), device=x.device)]


class _Member(nn.Module):
    """With `depth` 0, it is dropout and one linear layer."""

    def __init__(self, n_in: int, n_out: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.blocks = nn.ModuleList(_Block(width, 2**i, dropout) for i in range(depth))
        if depth:
            self.vectors = nn.Linear(n_in, width)
            self.surface = nn.Linear(N_SURFACE, width, bias=False)
            self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width if depth else n_in, n_out)

    def forward(
        self, x: torch.Tensor, surface: torch.Tensor, *groups: torch.Tensor
    ) -> torch.Tensor:
        x = _drop(x, self.dropout, self.training)
        if self.blocks:
            x = nn.functional.gelu(self.vectors(x)) + self.surface(surface)
            for block in self.blocks:
                x = block(x, *groups)
            x = self.norm(x)
        return self.output(x)


class SpanNetwork(nn.Module):
    """Independent heads on the same vectors. Their mean is steadier than any one of them."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(
        self, n_in: int, n_out: int, width: int, depth: int, dropout: float, members: int
    ) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(n_in))
        self.register_buffer("spread", torch.ones(n_in))
        self.members = nn.ModuleList(
            _Member(n_in, n_out, width, depth, dropout) for _ in range(members)
        )

    @torch.no_grad()
    def start_from(self, sample: np.ndarray, logits: np.ndarray) -> None:
        self.centre.copy_(torch.from_numpy(sample.mean(axis=0)))
        self.spread.copy_(torch.from_numpy(sample.std(axis=0) + 1e-3))
        for member in self.members.children():
            output = member.get_submodule("output")
            output.get_parameter("bias").copy_(torch.from_numpy(logits))
            output.get_parameter("weight").mul_(0.3)

    def forward(self, vectors: torch.Tensor, layout: Layout) -> torch.Tensor:
        """Logits, as members x tokens x outputs."""
        sentence_text = layout.text[layout.sentence_bounds[:-1]]
        arrays = (layout.surface, layout.text, layout.sentence, sentence_text)
        others = [torch.from_numpy(array).to(vectors.device) for array in arrays]
        x = (vectors - self.centre) / self.spread
        # On a CPU, bf16 would make a score depend on its batch, so only training uses it.
        with mixed_precision(x.device, self.training or x.is_cuda):
            if torch.is_autocast_enabled(x.device.type):
                x = x.bfloat16()
            return torch.stack([member(x, *others) for member in self.members]).float()
