"""Takes a book in parts, so that memory does not grow with it, and joins the parts' traits."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from .. import keys

PART_CHARS = 50_000


def parts(text: str) -> Iterator[tuple[int, str]]:
    """(offset, text) pairs, cut at a line's end where there is one, else a sentence's or word's."""
    start = 0
    while len(text) - start > PART_CHARS:
        reach = (start + PART_CHARS // 2, start + PART_CHARS)
        cuts = (text.rfind(mark, *reach) + len(mark) for mark in ("\n", ". ", "。", " "))
        end = next((cut for cut in cuts if cut > reach[0]), reach[1])
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def joined_trait(
    results: list[tuple[int, int, dict[str, Any]]],
    decide: Callable[[dict[str, float], str | None], dict[str, Any]],
) -> dict[str, Any]:
    """The mean, by length, of (offset, length, result) triples that are in scope.

    The whole is out of scope if most of it is.
    """
    reasons: Counter[str | None] = Counter()
    for _, length, result in results:
        reasons[result["reason"] if result["reason"] in keys.OUT_OF_SCOPE else None] += length
    reason = reasons.most_common(1)[0][0]
    used = [
        (offset, length, result)
        for offset, length, result in results
        if result["scores"] and (reason or result["reason"] not in keys.OUT_OF_SCOPE)
    ]
    total = sum(length for _, length, _ in used)
    scores: Counter[str] = Counter()
    for _, length, result in used:
        scores.update({label: score * length / total for label, score in result["scores"].items()})
    joined = decide(dict(scores), reason)
    for kind, own in results[0][2].get("evidence", {}).items():
        found = [
            item | {"start": offset + item["start"], "end": offset + item["end"]}
            for offset, _, result in used
            for item in result["evidence"][kind]
        ]
        found.sort(key=lambda item: -item["weight"])
        joined.setdefault("evidence", {})[kind] = found[: max(len(own), 3)]
    return joined
