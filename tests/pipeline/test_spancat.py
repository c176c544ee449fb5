import numpy as np
import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

from ideolens_spacy.training.optimizer import build_layerwise_adamw_v1

TEXT = "Friends , " + "they waste our money and lie " * 20 + "so vote today"
SPANS = [(2, 122, "Doubt"), (3, 4, "Loaded"), (120, 125, "Loaded")]
SMALL = {"width": 32, "depth": 2, "dropout": 0.0}


def example(nlp, spans, unknown=()):
    gold = nlp.make_doc(TEXT)
    if spans is not None:
        gold.spans["persuasion"] = [Span(gold, *span) for span in spans]
        gold.spans["persuasion"].attrs["unknown_labels"] = unknown
    return Example(nlp.make_doc(TEXT), gold)


def test_it_learns_long_and_overlapping_spans(with_encoder):
    nlp = with_encoder()
    nlp.add_pipe("ideolens_spancat", config={"model": SMALL})
    examples, optimizer = [example(nlp, SPANS)], build_layerwise_adamw_v1(0.01)
    nlp.initialize(lambda: examples)
    for _ in range(100):
        nlp.update(examples, sgd=optimizer)
    doc = nlp(TEXT)
    group = doc.spans["persuasion"]
    assert [(span.start, span.end, span.label_) for span in group] == SPANS
    assert len(group.attrs["scores"]) == 3 and min(group.attrs["scores"]) > 0.5


@pytest.mark.parametrize(
    ("spans", "unknown", "taught"),
    [(None, (), [False, False]), ([], (), [True, True]), ([], ("Doubt",), [False, True])],
)
def test_labels_that_nobody_looked_for_are_masked(with_encoder, spans, unknown, taught):
    nlp = with_encoder()
    spancat = nlp.add_pipe("ideolens_spancat", config={"model": SMALL})
    nlp.initialize(lambda: [example(nlp, SPANS)])
    _, gradient = spancat.get_loss(
        [example(nlp, spans, unknown)], spancat.model.predict([nlp(TEXT)])
    )
    assert gradient.reshape(-1, 2).any(axis=0).tolist() == taught


def test_tuned_thresholds_are_saved_and_applied(tiny_pipeline, dev_texts, tmp_path):
    def found(nlp):
        docs = list(nlp.pipe(dev_texts))
        groups = [doc.spans["persuasion"] for doc in docs]
        return [(s.label_, p) for g in groups for s, p in zip(g, g.attrs["scores"], strict=True)]

    nlp = spacy.load(tiny_pipeline)
    spancat, before = nlp.get_pipe("ideolens_spancat"), found(nlp)
    thresholds = dict(zip(spancat.labels, spancat.decoder.thresholds, strict=True))
    assert before and all(score >= thresholds[label] for label, score in before)

    strict = np.median([score for _, score in before])
    spancat.decoder.thresholds = np.maximum(spancat.decoder.thresholds, strict)
    nlp.to_disk(tmp_path)
    assert found(spacy.load(tmp_path)) == [pair for pair in before if pair[1] >= strict]
