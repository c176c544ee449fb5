"""`contestant.py NAME WORK FILE...`: prints one pipeline's words a second on each file."""

import json
import os
import sys
import time
from pathlib import Path

ENCODER = "FacebookAI/xlm-roberta-base"
STOCK_TEXTCAT = {
    "@architectures": "spacy.TextCatCNN.v2",
    "exclusive_classes": True,
    "tok2vec": {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    },
}


def blank_stock():
    import spacy

    nlp = spacy.blank("xx")
    nlp.add_pipe("transformer", config={"model": {"name": ENCODER}})
    nlp.add_pipe("textcat", config={"model": STOCK_TEXTCAT})
    return nlp


def stock(work):
    import spacy

    if not (work / "stock").exists():
        nlp = blank_stock()
        for label in ("left", "right"):
            nlp.get_pipe("textcat").add_label(label)
        nlp.initialize()
        nlp.to_disk(work / "stock")
    return spacy.load(work / "stock").pipe


def onnx_int8(work):
    """All 12 layers and no head, on windows cut and batched as ours are."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import numpy as np
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic

    from ideolens_spacy.models.encoder import source, windows

    class Bare(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = source.lower_layers(ENCODER, None)

        def forward(self, ids, mask):
            return self.model(input_ids=ids, attention_mask=mask).last_hidden_state

    onnxruntime.disable_telemetry_events()
    if not (work / "int8.onnx").exists():
        torch.onnx.export(
            Bare().eval(),
            (torch.zeros(2, 8, dtype=torch.long), torch.ones(2, 8, dtype=torch.long).tril(6)),
            work / "fp32.onnx",
            input_names=["ids", "mask"],
            dynamic_axes={name: {0: "batch", 1: "pieces"} for name in ("ids", "mask")},
            dynamo=False,
        )
        quantize_dynamic(work / "fp32.onnx", work / "int8.onnx", op_types_to_quantize=["MatMul"])
    session = onnxruntime.InferenceSession(work / "int8.onnx")

    def pipe(texts):
        pieces = windows.split(source.tokenizer(ENCODER), texts, windows.Windowing())
        rows = [np.r_[0, own.ids[a:b], 2] for own in pieces for a, b in own.windows]
        for batch in windows.batches([len(row) for row in rows], 1024, max_padding=0.05):
            size = len(rows[batch[0]])
            ids = np.stack([np.r_[rows[i], np.ones(size - len(rows[i]), int)] for i in batch])
            yield session.run(None, {"ids": ids, "mask": (ids != 1).astype(np.int64)})

    return pipe


def main(name, work, *files):
    if name in ("default", "fast"):
        import ideolens_spacy

        pipe = ideolens_spacy.load(name).pipe
    else:
        pipe = {"stock": stock, "onnx": onnx_int8}[name](Path(work))
    list(pipe(["The first text also pays for loading."]))
    rates = []
    for file in files:
        with Path(file).open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in lines]
        start = time.perf_counter()
        for _ in pipe(texts):
            pass
        rates.append(sum(len(text.split()) for text in texts) / (time.perf_counter() - start))
    print(json.dumps(rates))


if __name__ == "__main__":
    main(*sys.argv[1:])
