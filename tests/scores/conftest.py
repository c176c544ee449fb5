import numpy as np
import pytest
from scipy.special import expit

from ideolens_spacy.keys import NEAR_CHANCE
from ideolens_spacy.metrics.learned_pooling import fit_weights
from ideolens_spacy.metrics.pooling import Pooler


def _text(left, reason=None):
    if reason is None and abs(left - 0.5) < 0.1:
        reason = NEAR_CHANCE
    label = None if reason else "left" if left > 0.5 else "right"
    scores = {"left": float(left), "right": float(1 - left)}
    return {"side": {"label": label, "scores": scores, "reason": reason}}


def _author(rng, side, n, tilt=0.0):
    """Weak texts that share their author's quirk. `tilt` biases the classifier to the left."""
    habit = (0.3 if side == "left" else -0.3) + rng.normal(0, 0.2) + tilt
    return [_text(p) for p in expit(habit + rng.normal(0, 0.7, n))]


@pytest.fixture(scope="session")
def text():
    """Makes one text's results from its probability of being left."""
    return _text


@pytest.fixture(scope="session")
def author():
    return _author


@pytest.fixture(scope="session")
def learned():
    rng = np.random.default_rng(0)
    clusters = [(_author(rng, side, 30), {"side": side}) for side in ["left", "right"] * 100]
    return Pooler("learned", fit_weights(clusters))
