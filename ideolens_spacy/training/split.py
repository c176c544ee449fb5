"""Holds out a dev set, with each speaker or cluster on one side."""

import random
from collections import Counter, defaultdict

from ..errors import IdeoLensError
from ..record import Record

DEV_SHARE = 0.1


def split(records: list[Record], share: float = DEV_SHARE) -> tuple[list[Record], list[Record]]:
    """Train and dev. Each subset and mix of classes gives its share; train keeps every class."""
    groups = _groups(records)
    strata = defaultdict(list)
    for group in groups:
        first = records[group[0]]
        strata[first.subset or "", first.spans is None, *sorted(first.traits.items())].append(group)
    shuffle = random.Random(0).shuffle
    order = []
    for _, own in sorted(strata.items()):
        shuffle(own)
        order += own

    def labels(group: list[int]) -> set[object]:
        traits = {label for i in group for label in records[i].traits.items()}
        return traits | {span.label for i in group for span in records[i].spans or ()}

    left = Counter(label for group in groups for label in labels(group))
    held_out: set[int] = set()
    # With few groups, a tenth would miss whole classes.
    share, owed = max(share, min(1 / 3, 4 / len(groups))), 0.5
    for group in order:
        owed += share
        if owed >= 1 and all(left[label] > 1 for label in labels(group)):
            owed -= 1
            left.subtract(labels(group))
            held_out.update(group)
    if not held_out:
        raise IdeoLensError(
            f"{len(groups)} speakers, clusters or texts are too few to hold any out for checking; "
            "add more, or give a --dev set"
        )
    train = [record for i, record in enumerate(records) if i not in held_out]
    return train, [records[i] for i in sorted(held_out)]


def _groups(records: list[Record]) -> list[list[int]]:
    """Records that share a cluster or a speaker, directly or through others, stay together."""
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet(range(len(records)))
    first: dict[tuple[str, str], int] = {}
    for i, record in enumerate(records):
        # A text without either is tied to its own copies.
        ties = {"cluster": record.cluster, "speaker": record.speaker}
        for tie in [(k, v) for k, v in ties.items() if v] or [("text", record.text)]:
            sets.merge(i, first.setdefault(tie, i))
    return sorted(sorted(group) for group in sets.subsets())
