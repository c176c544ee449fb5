"""Losses on logits. Each returns its value and its gradient."""

import numpy as np
from scipy.special import log_softmax


def focal_loss(
    logits: np.ndarray, targets: np.ndarray, weights: np.ndarray, gamma: float
) -> tuple[float, np.ndarray]:
    """The sum over rows of -weight (1 - p)^gamma log p, where p is the true class's probability."""
    rows = np.arange(len(targets))
    log_probabilities = log_softmax(logits.astype(np.float64), axis=1)
    log_p = log_probabilities[rows, targets]
    miss = np.maximum(-np.expm1(log_p), 1e-12)
    slope = weights * miss**gamma * (1 - gamma * np.exp(log_p) * log_p / miss)
    gradient = np.exp(log_probabilities)
    gradient[rows, targets] -= 1
    loss = -(weights * miss**gamma * log_p).sum()
    return float(loss), (slope[:, None] * gradient).astype(np.float32)


def binary_loss(
    logits: np.ndarray, targets: np.ndarray, weights: np.ndarray, positive_weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """Summed binary cross-entropy, with `positive_weights` on the positive term alone."""
    # Written with exp(-|x|), which cannot overflow and is several times quicker than logaddexp.
    tail = np.exp(-np.abs(logits))
    log_p = np.minimum(logits, 0) - np.log1p(tail)
    p = np.exp(log_p)
    positive, negative = weights * positive_weights * targets, weights * (1 - targets)
    loss = (negative * logits - (positive + negative) * log_p).sum()
    return float(loss), (negative * p - positive * (1 - p)).astype(np.float32)
