"""An encoder's word pieces: those of single words, and their rows in the embedding table."""

import json
import struct
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np
import torch

from . import source

REMEMBERED_WORDS = 100_000
# Longer words are rare, and would make the memory's size unknown.
LONGEST_REMEMBERED = 40
_DTYPES = {"F32": torch.float32, "F16": torch.float16, "BF16": torch.bfloat16}

_remembered: dict[str, dict[str, list[int]]] = defaultdict(dict)


def of_words(name: str, words: Collection[str]) -> list[list[int]]:
    """Each word's piece ids. Splitting costs more than a small model does, so it is remembered."""
    known = _remembered[name]
    new = [word for word in set(words) if word not in known]
    encodings = source.tokenizer(name).encode_batch_fast(new, add_special_tokens=False)
    fresh = {word: encoding.ids for word, encoding in zip(new, encodings, strict=True)}
    found = [known[word] if word in known else fresh[word] for word in words]
    if len(known) > REMEMBERED_WORDS:
        known = _remembered[name] = {}
    known.update((word, ids) for word, ids in fresh.items() if len(word) <= LONGEST_REMEMBERED)
    return found


@cache
def _table(name: str) -> tuple[Path, int, torch.dtype, int]:
    """The embedding table's file, first byte, type and width, from the safetensors header."""
    path = source.locate(name) / source.WEIGHTS
    with path.open("rb") as file:
        (size,) = struct.unpack("<Q", file.read(8))
        header = json.loads(file.read(size))
    entry = next(own for key, own in header.items() if key.endswith("word_embeddings.weight"))
    return path, 8 + size + entry["data_offsets"][0], _DTYPES[entry["dtype"]], entry["shape"][1]


def vectors(name: str, ids: np.ndarray) -> torch.Tensor:
    """Rows of the table. Mapping it instead would soon keep all of it in memory: 0.8 GB."""
    path, start, dtype, width = _table(name)
    rows = torch.empty(len(ids), width, dtype=dtype)
    size = width * dtype.itemsize
    with path.open("rb", buffering=0) as file:
        for row, piece in zip(rows.view(torch.uint8).numpy(), ids.tolist(), strict=True):
            file.seek(start + piece * size)
            file.readinto(row)
    return rows.float()
