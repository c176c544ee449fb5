"""Whether a span lies inside quotation marks."""

import re
from bisect import bisect_right

_LONGEST = 3000  # characters; a mark that is not closed by then was not an opening one
# Each is an opening mark, then those that close it.
_PAIRS = ["«»", '„“”"', "“”", "‹›", "‚‘’", "「」", "『』"]
# These opening marks also close quotations, so they count only when they touch what they quote.
_TIGHT_PAIRS = ["»«", "””", '""']
_TOUCHES = r"(?![\s,;:)]|\.(?!\.))"
# A quotation may run over the lines of a wrapped paragraph, but not past a blank line.
_LINE_BREAK = r"\n(?![ \t\r]*\n)"


def _pattern(pair: str, tight: bool) -> str:
    # An opening mark follows no letter, Chinese and Japanese aside.
    opening = rf"(?<![^\W\u3040-\u9fff]){pair[0]}"
    inside = rf"(?:[^\n{pair}]|{_LINE_BREAK}){{1,{_LONGEST}}}+"
    if not tight:
        return rf"{opening}{inside}[{pair[1:]}]"
    # A mark between a space and a word opens the next quotation: this one was never closed.
    return rf"{opening}{_TOUCHES}{inside}(?!(?<=\s).\w)[{pair[1:]}]"


_QUOTATION = re.compile(
    "|".join(_pattern(pair, pair in _TIGHT_PAIRS) for pair in _PAIRS + _TIGHT_PAIRS)
    # Single marks double as apostrophes, so they count only at the edges of words.
    + rf"|(?<!\w)[‘'](?=\w)(?:[^\n‘’']|(?<=\w)[’'](?=\w)){{1,{_LONGEST}}}+[’'](?!\w)"
)


class Quotations:
    def __init__(self, text: str) -> None:
        self._spans = [match.span() for match in _QUOTATION.finditer(text)]

    def hold(self, start: int, end: int) -> bool:
        before = bisect_right(self._spans, start, key=lambda span: span[0])
        return before > 0 and end <= self._spans[before - 1][1]
