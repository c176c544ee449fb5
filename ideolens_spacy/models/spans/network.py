"""The span head: token vectors to per-token logits, through dilated convolutions."""

import torch
from torch import nn

from ..torch_support import mixed_precision, with_neighbours
from .layout import N_SURFACE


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


class SpanNetwork(nn.Module):
    """With `depth` 0, it is dropout and one linear layer."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, n_in: int, n_out: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.register_buffer("centre", torch.zeros(n_in))
        self.register_buffer("spread", torch.ones(n_in))
        self.blocks = nn.ModuleList(_Block(width, 2**i, dropout) for i in range(depth))
        if depth:
            self.vectors = nn.Linear(n_in, width)
            self.surface = nn.Linear(N_SURFACE, width, bias=False)
            self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width if depth else n_in, n_out)

    def forward(
        self,
        vectors: torch.Tensor,
        surface: torch.Tensor,
        text: torch.Tensor,
        sentence: torch.Tensor,
    ) -> torch.Tensor:
        with mixed_precision(vectors.device, self.training):
            x = _drop((vectors - self.centre) / self.spread, self.dropout, self.training)
            if self.blocks:
                owner = text[torch.diff(sentence, prepend=sentence[:1] - 1) > 0]
                x = nn.functional.gelu(self.vectors(x)) + self.surface(surface)
                for block in self.blocks:
                    x = block(x, text, sentence, owner)
                x = self.norm(x)
            return self.output(x).float()
