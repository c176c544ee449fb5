"""A small encoder, distilled from a transformer: its piece vectors and a few convolutions."""

import numpy as np
import torch
from torch import nn

from ..torch_support import mixed_precision, with_neighbours
from . import source
from .network import Network


class SmallNetwork(Network):
    """It reads the named encoder's own embedding table, so it stores no vocabulary."""

    def __init__(self, name: str, width: int, depth: int) -> None:
        super().__init__(name)
        self.project = nn.Linear(source.width(name), width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, width))
            for _ in range(depth)
        )
        self.norm = nn.LayerNorm(width, elementwise_affine=False)

    @property
    def width(self) -> int:
        return self.project.out_features

    def own_tensors(self) -> dict[str, torch.Tensor]:
        return {name: tensor.half() for name, tensor in self.state_dict().items()}

    def set_own_tensors(self, tensors: dict[str, torch.Tensor]) -> None:
        self.load_state_dict(tensors)

    def forward(self, ids: list[np.ndarray]) -> list[torch.Tensor]:
        device, lengths = self.project.weight.device, [len(row) for row in ids]
        distinct, places = np.unique(np.concatenate(ids), return_inverse=True)
        window = torch.from_numpy(np.repeat(np.arange(len(ids)), lengths)).to(device)
        vectors = source.piece_vectors(self.name)[distinct].float().to(device)
        with mixed_precision(device):
            vectors = nn.functional.layer_norm(vectors, vectors.shape[1:])
            x = self.project(nn.functional.dropout(vectors, 0.2, self.training))
            x = x.index_select(0, torch.from_numpy(places).to(device))
            if self.training:  # A missing piece teaches it to read the context.
                x = x * (torch.rand(len(x), 1, device=device) > 0.1)
            for i, block in enumerate(self.blocks):
                x = x + block(with_neighbours(self.norm(x).to(x.dtype), window, 2 ** (i % 3)))
        return list(self.norm(x).float().split(lengths))
