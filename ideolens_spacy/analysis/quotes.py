"""Whether a span lies inside quotation marks."""

import re
from bisect import bisect_right

_LONGEST = 3000  # characters; a mark that is not closed by then was not an opening one
_PAIRS = ["«»", "»«", '„“”"', "“”", "””", '""', "‹›", "‚‘’", "「」", "『』"]
# An opening mark follows no letter (Chinese and Japanese aside), and a quotation ends with its line.
_QUOTATION = re.compile(
    "|".join(
        rf"(?<![^\W\u3040-\u9fff]){pair[0]}[^\n{pair}]{{1,{_LONGEST}}}[{pair[1:]}]"
        for pair in _PAIRS
    )
    # Single marks double as apostrophes, so they count only at the edges of words.
    + rf"|(?<!\w)[‘'](?=\w)(?:[^\n‘’']|(?<=\w)[’'](?=\w)){{1,{_LONGEST}}}+[’'](?!\w)"
)


class Quotations:
    def __init__(self, text: str) -> None:
        self._spans = [match.span() for match in _QUOTATION.finditer(text)]

    def hold(self, start: int, end: int) -> bool:
        before = bisect_right(self._spans, start, key=lambda span: span[0])
        return before > 0 and end <= self._spans[before - 1][1]
