"""`python benchmarks/speed.py DATA WORK`: speed, start-up and memory, beside the peers.

The ONNX peer needs `pip install onnx onnxruntime`.
"""

import json
import sys
from pathlib import Path

from harness import IDEOLENS, KINDS, first_words, row, run, texts, write_lines

CONTESTANT = Path(__file__).with_name("contestant.py")
# Enough for each to run ten seconds or so on a kind of text.
WORDS = {"stock": 3_000, "default": 70_000, "fast": 600_000, "onnx": 15_000}


def main(data, work):
    work.mkdir(parents=True, exist_ok=True)
    corpora = {kind: texts(data, kind) for kind in KINDS}
    one = write_lines(work / "one.jsonl", [{"text": corpora["tweets"][0]}])
    row("words a second", *KINDS, "peak GB", "first result, s")
    row(*["---"] * 6)
    stock = []

    def report(title, rates, gigabytes, start):
        stock.extend([] if stock else rates)
        cells = [
            f"{rate:,.0f} ({rate / base:.1f}x)" for rate, base in zip(rates, stock, strict=True)
        ]
        row(title, *cells, f"{gigabytes:.2f}", f"{start:.1f}")

    for name, wanted in WORDS.items():
        samples = [first_words(corpora[kind], wanted) for kind in KINDS]
        files = [
            write_lines(work / f"{name}-{kind}.jsonl", ({"text": text} for text in sample))
            for kind, sample in zip(KINDS, samples, strict=True)
        ]
        run(CONTESTANT, name, work)  # Prepares what it caches.
        start, timed = run(CONTESTANT, name, work).seconds, run(CONTESTANT, name, work, *files)
        report(name, json.loads(timed.output.splitlines()[-1]), timed.gigabytes, start)
        if name in ("default", "fast"):
            analyze = [*IDEOLENS, "analyze", "--model", name, "--output", work / "results.jsonl"]
            runs = [run(*analyze, file) for file in files]
            words = [sum(len(text.split()) for text in sample) for sample in samples]
            peak, start = max(own.gigabytes for own in runs), run(*analyze, one).seconds
            # The rows for `nlp.pipe` leave start-up out, and it has a column of its own.
            for title, skipped in (("after", start), ("with", 0)):
                rates = [n / (own.seconds - skipped) for n, own in zip(words, runs, strict=True)]
                report(f"{name}, `analyze` {title} start-up", rates, peak, start)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
