"""The parts of `ideolens_textcat`'s training that see a whole corpus at once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ..models.traits.classifier import params, standardised
from ..models.traits.columns import columns
from ..models.traits.solver import Rows, Solver, whitening_of
from ..models.traits.vocabulary import Counted
from .trait_gold import MISSING, Gold, codes


class HeldOut(NamedTuple):
    """The model's outputs for texts by speakers it has not seen; NaN where there is none."""

    outputs: np.ndarray
    n_words: np.ndarray
    familiarity: np.ndarray
    targets: dict[str, np.ndarray]
    speakers: list[object]

    @classmethod
    def of(
        cls, outputs: np.ndarray, n_words: np.ndarray, familiarity: np.ndarray, gold: Gold
    ) -> "HeldOut":
        targets = {trait: own[gold.owners] for trait, own in gold.targets.items()}
        speakers = [gold.speakers[owner] for owner in gold.owners]
        return cls(outputs, n_words, familiarity, targets, speakers)

    @classmethod
    def joined(cls, parts: list["HeldOut"]) -> "HeldOut":
        outputs, n_words, familiarity, targets, speakers = zip(*parts, strict=True)
        return cls(
            np.concatenate(outputs),
            np.concatenate(n_words),
            np.concatenate(familiarity),
            {trait: np.concatenate([own[trait] for own in targets]) for trait in targets[0]},
            [speaker for own in speakers for speaker in own],
        )

    def by_speaker(
        self, classes: dict[str, list[str]]
    ) -> Iterator[tuple[list[int], dict[str, str]]]:
        """Each speaker's rows, with the traits on which they all agree."""
        rows = defaultdict(list)
        for row, speaker in enumerate(self.speakers):
            rows[speaker].append(row)
        for own in rows.values():
            seen = {trait: set(targets[own].tolist()) for trait, targets in self.targets.items()}
            agreed = {trait: found.pop() for trait, found in seen.items() if len(found) == 1}
            yield own, {t: classes[t][target] for t, target in agreed.items() if target != MISSING}


def solve(
    model: Model,
    solver: Solver,
    classes: dict[str, list[str]],
    gold: Gold,
    counted: Counted,
    vectors: np.ndarray,
    pool_clusters: bool,
) -> HeldOut:
    """Set the model's weights, and return its cross-validated outputs."""
    model.attrs["centre"] = vectors.mean(axis=0)
    model.attrs["spread"] = (vectors.std(axis=0) + 1e-3) * np.float32(vectors.shape[1] ** 0.5)
    vectors = standardised(model, vectors)
    average, examples = gold.units(pool_clusters)
    speakers, subsets = codes(gold.speakers)[examples], codes(gold.subsets)[examples]
    ngrams, whitening = average @ counted.vectors, whitening_of(vectors)
    outputs = np.full((len(vectors), len(model.get_param("bias"))), np.nan, np.float32)
    for trait, own in columns(classes).items():
        targets = gold.targets[trait][examples]
        labelled = np.flatnonzero(targets != MISSING)
        rows = Rows(ngrams, average @ vectors, targets, speakers, subsets).take(labelled)
        solution, folds = solver(rows, len(classes[trait]), whitening)
        for param, weights in zip(params(model), solution, strict=True):
            param[..., own] = weights
        for test, fold in folds:
            texts = average[labelled[test]].indices
            outputs[texts, own] = fold(counted.vectors[texts], vectors[texts])
    return HeldOut.of(outputs, counted.n_words, np.ones_like(outputs), gold)


def class_weights(gold: Gold, pool_clusters: bool) -> dict[str, dict[str, list[float]]]:
    """Inverse-frequency weights, by trait and subset."""
    examples = gold.units(pool_clusters)[1]
    subsets = np.array(gold.subsets)[examples]
    weights: dict[str, dict[str, list[float]]] = {}
    for trait, all_targets in gold.targets.items():
        targets, weights[trait] = all_targets[examples], {}
        for subset in np.unique(subsets[targets != MISSING]).tolist():
            own = targets[(subsets == subset) & (targets != MISSING)]
            counts = np.bincount(own, minlength=targets.max() + 1)
            weights[trait][subset] = (len(own) / (counts > 0).sum() / counts.clip(min=1)).tolist()
    return weights
