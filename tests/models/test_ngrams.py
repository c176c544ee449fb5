import random
from collections import Counter

import numpy as np
import pytest

from ideolens_spacy.models.traits import ngrams
from ideolens_spacy.models.traits.vocabulary import Vocabulary

WORDS = ["a", "tax", "taxes", "taxation", "taxations", "wages", "справедливость", "égalité", "7"]


def plain_hash(key):
    base, size = 0x9E3779B97F4A7C15, 2**64
    value = sum(ord(char) * base**i for i, char in enumerate(key)) % size
    return (value ^ value >> 32) * base % size >> 32


def plain_ngrams(text):
    words = text.split()
    runs = [words[i : i + n] for n in (1, 2, 3) for i in range(len(words) - n + 1)]
    stems = [f" {word[:5]}" for word in words if len(word) > 5]
    return [plain_hash(key) for key in [*(f" {' '.join(run)} " for run in runs), *stems]]


def random_texts(n):
    chooser = random.Random(0)
    return [" ".join(chooser.choices(WORDS, k=chooser.randrange(7))) for _ in range(n)]


@pytest.mark.parametrize("texts", [random_texts(200), [""], ["tax"], ["", "a tax"], []])
def test_hashes_equal_plain_pythons(texts):
    found = ngrams.extract(texts, 3, 5)
    pairs = zip(found.word_text[found.first_word].tolist(), found.hashes.tolist(), strict=True)
    assert Counter(pairs) == Counter((i, h) for i, t in enumerate(texts) for h in plain_ngrams(t))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\ufeffTAX,  the\r\nE\u0301lite!", "tax the élite !"),
        ("加税now✊", "加 税 now ✊"),
        ("नीति और", "नीति और"),
    ],
)
def test_what_counts_as_a_word(text, words):
    assert ngrams.extract([text], 1, 0).hashes.tolist() == [
        plain_hash(f" {word} ") for word in words.split()
    ]
    assert len(ngrams.word_starts(text)) == len(words.split())


def test_vectors_hold_the_known_ngrams_at_unit_length():
    texts = random_texts(1200)
    vocabulary = Vocabulary(3, 5, 10**6)
    vocabulary.fit(texts[:20], np.zeros(20, dtype=int))
    known = {h for text in texts[:20] for h in plain_ngrams(text)}
    for text, row in zip(texts, vocabulary.count(texts).vectors, strict=True):
        assert set(vocabulary.hashes[row.indices].tolist()) == known & set(plain_ngrams(text))
        assert np.square(row.data).sum() == pytest.approx(min(row.nnz, 1), abs=1e-5)


def test_one_speakers_own_words_are_left_out():
    vocabulary = Vocabulary(1, 0, 10**6)
    vocabulary.fit(["tax"] * 20 + ["mine"] * 5, np.array([*range(20), 0, 0, 0, 0, 0]))
    assert vocabulary.hashes.tolist() == [plain_hash(" tax ")]
