"""Paragraphs, sentences and words, as (start, end) offsets, in any script."""

from collections.abc import Iterable, Iterator

import regex

Range = tuple[int, int]

# Alignment compares every piece of a paragraph with every piece of its translation.
MAX_PARAGRAPH_CHARS = 1000
# Translation models are trained on sentences, and skip parts of anything much longer.
MAX_SENTENCE_CHARS = 500

_EDGE = r"[^\s\x1c-\x1f\ufeff]"
_LINE = regex.compile(rf"{_EDGE}(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*{_EDGE})?")
_SENTENCE_END = regex.compile(
    r"""
    (?<! \b (?: \p{Lu}\p{Ll}{0,2} | \p{Ll} | \d{1,2} ) (?=\.) )  # Mr. Vale, e.g. Bo, 3. Mai
    \p{Sentence_Terminal} (?: ["'\p{Pi}\p{Pf}\p{Pe}] | [ \xa0\u202f]»){0,3}
    (?= \s+ [^\s\p{Ll}»] )
    | [。！？] [」』”]? (?! [。！？] )
    """,
    regex.VERBOSE,
)
_SHORT_ENOUGH = regex.compile(
    rf"\S(?:.{{0,{MAX_SENTENCE_CHARS - 2}}}\S)?(?!\S)|\S{{1,{MAX_SENTENCE_CHARS}}}", regex.DOTALL
)
# In scripts without spaces, each character counts as a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[^\W{_UNSPACED}]+|\p{{So}}")


def paragraphs(text: str) -> list[Range]:
    """Lines that are not blank. A long one is cut between sentences."""
    found: list[Range] = []
    for line in _LINE.finditer(text):
        parts: list[Range] = []
        for start, end in sentences(line[0]):
            if parts and end - parts[-1][0] <= MAX_PARAGRAPH_CHARS:
                start = parts.pop()[0]
            parts.append((start, end))
        found += [(line.start() + start, line.start() + end) for start, end in parts]
    return found


def sentences(paragraph: str) -> Iterator[Range]:
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(paragraph)), len(paragraph)]:
        yield from (match.span() for match in _SHORT_ENOUGH.finditer(paragraph, start, end))
        start = end


def words(text: str) -> list[Range]:
    """Without punctuation, which aligns well but says nothing of whether a phrase survived."""
    return [match.span() for match in _WORD.finditer(text)]


def has_letters(text: str) -> bool:
    """Without any, there is nothing to translate, and a model would make something up."""
    return any(map(str.isalpha, text))


def paragraphs_to_translate(texts: Iterable[str]) -> list[str]:
    """Each only once, in order."""
    found = (text[start:end] for text in texts for start, end in paragraphs(text))
    return list(dict.fromkeys(filter(has_letters, found)))
