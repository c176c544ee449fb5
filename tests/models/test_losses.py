import numpy as np
import pytest
import torch

from ideolens_spacy.models.losses import binary_loss, focal_loss


@pytest.mark.parametrize("gamma", [0, 0.5, 2])
@pytest.mark.parametrize("n_classes", [2, 5])
def test_focal_loss_equals_autograd(gamma, n_classes):
    random = np.random.default_rng(0)
    logits, weights = 3 * random.normal(size=(40, n_classes)), random.random(40)
    targets = random.integers(n_classes, size=40)
    x = torch.tensor(logits, requires_grad=True)
    entropy = torch.nn.functional.cross_entropy(x, torch.tensor(targets), reduction="none")
    expected = (torch.tensor(weights) * (1 - torch.exp(-entropy)) ** gamma * entropy).sum()
    expected.backward()
    loss, gradient = focal_loss(logits, targets, weights, gamma)
    assert loss == pytest.approx(expected.item())
    np.testing.assert_allclose(gradient, x.grad, atol=1e-6)


@pytest.mark.parametrize("gamma", [0, 0.5, 2])
def test_focal_loss_is_right_at_certainty(gamma):
    logits = np.array([[1e4, -1e4], [-1e4, 1e4]], dtype="f")
    loss, gradient = focal_loss(logits, np.array([0, 0]), np.ones(2), gamma)
    assert loss == pytest.approx(2e4)
    np.testing.assert_allclose(gradient, [[0, 0], [-1, 1]], atol=1e-6)


@pytest.mark.parametrize("scale", [1, 300])
def test_binary_loss_equals_autograd(scale):
    random = np.random.default_rng(0)
    logits, weights = scale * random.normal(size=(30, 4)), random.random((30, 4))
    targets, positive = random.integers(2, size=(30, 4)).astype(float), np.array([1.0, 2, 5, 50])
    x = torch.tensor(logits, requires_grad=True)
    expected = torch.nn.BCEWithLogitsLoss(
        torch.tensor(weights), reduction="sum", pos_weight=torch.tensor(positive)
    )(x, torch.tensor(targets))
    expected.backward()
    loss, gradient = binary_loss(logits, targets, weights, positive)
    assert loss == pytest.approx(expected.item())
    np.testing.assert_allclose(gradient, x.grad, atol=1e-5)
