"""`python benchmarks/training.py DATA WORK`: training beside analysing, and beside stock spaCy."""

import io
import sys
import time
from pathlib import Path

from contestant import blank_stock
from harness import IDEOLENS, records, row, run

STEPS, BATCH, WORDS = 4, 8, 150


def fine_tuning_rate(name, data, work):
    """Words a second in `spacy train`, from its second step on, so without the first evaluation."""
    import spacy
    from spacy.tokens import DocBin
    from spacy.training.initialize import init_nlp
    from spacy.training.loop import train

    from ideolens_spacy.training.recipes import find_config

    blank, speeches = spacy.blank("xx"), records(data, "speeches/de-dev.tsv.gz", None)
    long = [words for speech in speeches if len(words := speech.text.split()) >= WORDS]
    docs = [blank(" ".join(words[:WORDS])) for words in long[: BATCH * (STEPS + 2)]]
    for i, doc in enumerate(docs):
        doc.cats = {"side:left": float(i % 2), "side:right": float(1 - i % 2)}
    DocBin(docs=docs).to_disk(work / "train.spacy")
    DocBin(docs=docs[:2]).to_disk(work / "dev.spacy")
    if name == "stock":
        config = blank_stock().config
    else:
        config = spacy.util.load_config(find_config("default"))
        encoder = {"layers": None, "trainable": name, "train_windows": None}
        config["components"]["transformer"]["model"].update(encoder)
        config["components"]["ideolens_textcat"]["solver"] = None
    config["paths"].update(train=str(work / "train.spacy"), dev=str(work / "dev.spacy"))
    times = []
    spacy.registry.callbacks("clock", func=lambda: lambda *_: times.append(time.perf_counter()))
    config["training"].update(
        max_steps=STEPS + 1,
        eval_frequency=1000,
        patience=0,
        batcher={"@batchers": "spacy.batch_by_sequence.v1", "size": BATCH, "get_length": None},
        before_update={"@callbacks": "clock"},
    )
    train(init_nlp(config), stdout=io.StringIO())
    return STEPS * BATCH * WORDS / (times[-1] - times[1])


def main(data, work):
    work.mkdir(parents=True, exist_ok=True)
    row("fine-tuning 12 layers", "words a second", "peak GB")
    row(*["---"] * 3)
    stock = None
    for name in ("stock", "layers", "all"):
        done = run(__file__, data, work, name)
        rate = float(done.output.splitlines()[-1])
        stock = stock or rate
        row(name, f"{rate:,.0f} ({rate / stock:.1f}x)", f"{done.gigabytes:.1f}")
    speeches = data / "speeches" / "dk-train.tsv.gz"
    training = run(*IDEOLENS, "train", speeches, "--output", work / "model")
    analysing = run(*IDEOLENS, "analyze", speeches, "--output", work / "results.jsonl")
    print(f"\n3,000 speeches: train {training.seconds:.0f} s, analyze {analysing.seconds:.0f} s")


if __name__ == "__main__":
    folders = map(Path, sys.argv[1:3])
    print(fine_tuning_rate(sys.argv[3], *folders)) if sys.argv[3:] else main(*folders)
