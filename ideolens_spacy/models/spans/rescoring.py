"""The default decoder: scores candidate spans, keeps the best, and learns both on dev."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from ...metrics.spans import credit
from .candidates import INSIDE, Spans, describe, propose
from .layout import Layout
from .scorer import SpanScorer, fit_scorer

LOWEST_THRESHOLD = 0.02


class Labelled(NamedTuple):
    """A batch's token probabilities, and its gold spans as rows (start, end, label).

    Gold offsets count characters, as `layout.offsets` does.
    """

    probabilities: np.ndarray
    layout: Layout
    gold: np.ndarray
    known: np.ndarray  # texts x labels: whether the label was looked for


class RescoringDecoder:
    n_tags = 3
    first_is_inside = True

    def __init__(self, macro_weight: float) -> None:
        self.macro_weight = macro_weight
        self.scorer: SpanScorer | None = None
        self.thresholds: np.ndarray | None = None

    def __call__(self, probabilities: np.ndarray, layout: Layout) -> tuple[Spans, np.ndarray]:
        spans = propose(probabilities[:, INSIDE], layout)
        if self.scorer is None or self.thresholds is None:
            # Before any tuning, a span is a run of tokens that are more likely in than out.
            sums = np.vstack([probabilities[:1, INSIDE] * 0, probabilities[:, INSIDE].cumsum(0)])
            scores = sums[spans.end, spans.label] - sums[spans.start, spans.label]
            scores /= spans.end - spans.start
            return _best(spans, scores, scores >= 0.5)
        scores = self.scorer(describe(spans, probabilities, layout), spans.label)
        return _best(spans, scores, scores >= self.thresholds[spans.label])

    def tune(self, batches: Iterable[Labelled]) -> None:
        proposed, features, credits, gold_counts = [], [], [], []
        for probabilities, layout, gold, known in batches:
            spans = propose(probabilities[:, INSIDE], layout)
            spans = spans.take(known[layout.text[spans.start], spans.label])
            proposed.append(spans)
            features.append(describe(spans, probabilities, layout))
            credits.append(_credits(spans, layout, gold))
            gold_counts.append(np.bincount(gold[:, 2], minlength=known.shape[1]))
        if not any(len(earned) for earned in credits):
            return
        n_gold = np.sum(gold_counts, axis=0)
        labels = np.concatenate([spans.label for spans in proposed])
        self.scorer = fit_scorer(
            np.concatenate(features), labels, np.concatenate(credits), len(n_gold)
        )
        kept = []
        for spans, rows in zip(proposed, features, strict=True):
            scores = self.scorer(rows, spans.label)
            kept.append(_best(spans, scores, scores >= LOWEST_THRESHOLD))
        self.thresholds = _thresholds(kept, n_gold, self.macro_weight)

    def to_dict(self) -> dict[str, Any]:
        return {"scorer": self.scorer and asdict(self.scorer), "thresholds": self.thresholds}

    def from_dict(self, saved: dict[str, Any]) -> None:
        self.scorer = saved["scorer"] and SpanScorer(**saved["scorer"])
        self.thresholds = saved["thresholds"]


def _credits(spans: Spans, layout: Layout, gold: np.ndarray) -> np.ndarray:
    """What each candidate would earn alone. Candidates are sorted by label."""
    starts, ends = layout.offsets[spans.start, 0], layout.offsets[spans.end - 1, 1]
    earned = np.zeros(len(starts))
    for label in np.unique(gold[:, 2]):
        own, truth = slice(*np.searchsorted(spans.label, [label, label + 1])), gold[:, 2] == label
        pairs = credit(starts[own, None], ends[own, None], gold[truth, 0], gold[truth, 1])
        earned[own] = pairs.max(axis=1)
    return earned


def _best(spans: Spans, scores: np.ndarray, allowed: np.ndarray) -> tuple[Spans, np.ndarray]:
    """Where allowed spans of one label overlap, the best alone."""
    order = np.flatnonzero(allowed)
    order = order[np.argsort(-scores[order], kind="stable")]
    taken = {label: bytearray(spans.end.max()) for label in np.unique(spans.label[order]).tolist()}
    kept = []
    for index, start, end, label in np.column_stack([order, *spans.take(order)]).tolist():
        if taken[label].find(1, start, end) < 0:
            taken[label][start:end] = b"\1" * (end - start)
            kept.append(index)
    chosen = np.array(kept, dtype=np.int64)
    return spans.take(chosen), scores[chosen]


def _thresholds(
    kept: Sequence[tuple[Spans, np.ndarray]], n_gold: np.ndarray, macro_weight: float
) -> np.ndarray:
    """The thresholds that maximise the expected micro-F1 + `macro_weight` x macro-F1.

    A span adds to an F1 if its chance exceeds half that F1, so each label's threshold lies between
    half the pooled F1 and half its own. Expected credit is steadier than a rare label's real hits.
    """
    labels = np.concatenate([spans.label for spans, _ in kept])
    scores = np.concatenate([scores for _, scores in kept])
    thresholds = np.full(len(n_gold), 0.1)
    for _ in range(20):
        above = scores >= thresholds[labels]
        hits = np.bincount(labels[above], scores[above], len(n_gold))
        sizes = np.bincount(labels[above], minlength=len(n_gold)) + n_gold + 1
        pooled, own = 1 / sizes.sum(), macro_weight / (len(n_gold) * sizes)
        thresholds = (pooled * hits.sum() / sizes.sum() + own * hits / sizes) / (pooled + own)
        thresholds = thresholds.clip(min=LOWEST_THRESHOLD)
    return thresholds
