"""When a text gets no label, and why."""

from dataclasses import dataclass
from typing import Any

from .. import keys


@dataclass(frozen=True)
class Abstention:
    min_words: int
    # How far the leading class must be along the way from chance to certainty.
    min_confidence: float

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence < 1:
            raise ValueError(f"min_confidence is {self.min_confidence}; it must be from 0 up to 1")

    def out_of_scope(self, n_words: int, is_political: bool, is_familiar: bool) -> str | None:
        if n_words < self.min_words:
            return keys.TOO_SHORT
        if not is_political:
            return keys.NOT_POLITICAL
        return None if is_familiar else keys.UNFAMILIAR

    def result(self, scores: dict[str, float], reason: str | None) -> dict[str, Any]:
        if reason == keys.EMPTY:
            return {"label": None, "scores": {}, "reason": reason}
        best, chance = max(scores, key=scores.__getitem__), 1 / len(scores)
        if reason is None and scores[best] < chance + self.min_confidence * (1 - chance):
            reason = keys.NEAR_CHANCE
        return {"label": None if reason else best, "scores": scores, "reason": reason}
