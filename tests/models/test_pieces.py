import random
import shutil

import numpy as np
import pytest
import safetensors.torch
import torch

from ideolens_spacy.models.encoder import pieces, source


def table_of(folder):
    return safetensors.torch.load_file(folder / "model.safetensors")[
        "embeddings.word_embeddings.weight"
    ]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_rows_are_those_that_safetensors_reads(tiny_encoder, tmp_path, dtype):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    tensors = safetensors.torch.load_file(tiny_encoder / "model.safetensors")
    tensors = {name: tensor.to(dtype) for name, tensor in tensors.items()}
    safetensors.torch.save_file(tensors, folder / "model.safetensors")
    table = table_of(folder)
    for ids in (np.array([len(table) - 1, 0, 7, 7]), np.zeros(0, int)):
        assert torch.equal(pieces.vectors(str(folder), ids), table[ids].float())


def test_remembering_words_changes_none_of_their_pieces(tiny_encoder, monkeypatch):
    monkeypatch.setattr(pieces, "REMEMBERED_WORDS", 20)
    name, chooser = str(tiny_encoder), random.Random(0)
    for _ in range(30):
        lengths = chooser.choices([0, 1, 2, 3, 50], k=chooser.randrange(25))
        words = ["".join(chooser.choices("taxé", k=length)) for length in lengths]
        encodings = [source.tokenizer(name).encode(w, add_special_tokens=False) for w in words]
        assert pieces.of_words(name, words) == [encoding.ids for encoding in encodings]
        assert len(pieces._remembered[name]) <= 20 + 25
