import numpy as np
import pytest
from scipy.special import softmax

from ideolens_spacy.models.traits.calibration import fit_calibration


def probabilities(calibration, logits, n_words):
    return softmax(logits * calibration.scales(n_words)[:, None], axis=1)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("distortion", [0.2, 6])
def test_true_probabilities_are_recovered(n_classes, distortion):
    random = np.random.default_rng(0)
    n_words = np.exp(random.uniform(np.log(10), np.log(2000), 8000))
    logits = random.normal(size=(8000, n_classes))
    truth = softmax(logits * (n_words[:, None] / 100) ** 0.3, axis=1)
    targets = (truth.cumsum(axis=1) > random.random((8000, 1))).argmax(axis=1)
    fitted = fit_calibration(distortion * logits, n_words, targets)
    found = probabilities(fitted, distortion * logits, n_words)
    assert np.abs(found - truth).mean() < 0.015
    assert (found.argmax(axis=1) == logits.argmax(axis=1)).all()


def test_a_small_perfect_dev_set_earns_no_certainty():
    logits, n_words = np.array([[9.0, -9], [-9, 9]] * 4), np.full(8, 50)
    fitted = fit_calibration(logits, n_words, np.array([0, 1] * 4))
    # Laplace's rule of succession, after 8 right out of 8.
    assert probabilities(fitted, logits, n_words).max() == pytest.approx(0.9, abs=0.01)


def test_a_model_that_knows_nothing_says_so():
    random = np.random.default_rng(0)
    logits, n_words = 20 * random.normal(size=(2000, 2)), np.full(2000, 50)
    fitted = fit_calibration(logits, n_words, random.integers(2, size=2000))
    assert probabilities(fitted, logits, n_words).max(axis=1).mean() < 0.53
