import pytest

from ideolens_spacy.analysis.quotes import Quotations

QUOTED = [
    'She said "they are LIARS, all of them" and left.',
    "She said “they are LIARS” and left.",
    "Elle dit : « ce sont des LIARS », puis part.",
    "Sie sagte: „Das sind LIARS“ und ging.",
    "Sie sagte: »Das sind LIARS« und ging.",
    "Powiedziała: „to LIARS”.",
    "Hon sa: ”de är LIARS”.",
    "她说「他们是LIARS」。",
    "她说“他们是LIARS”。",
    "She said 'they're LIARS, aren't they' and left.",
    "“He called us ‘thieves’ and LIARS,” she said.",
    '"... and LIARS too"',
    'She said "they are all\r\nLIARS" and left.',
    'A 5" pipe, and "LIARS".',
]
OWN = [
    "They are LIARS.",
    '"Yes," said the LIARS, "we did."',
    "« Oui », disent les LIARS, « bien sûr ».",
    "„Ja“, sagen die LIARS, „gewiss“.",
    "The workers' friends aren't LIARS, whatever the bosses' papers say.",
    'A 5" pipe for LIARS and a 7" one.',
    'She said "never.\n\nThey are LIARS," he wrote.',
    # What follows the end of a quotation that began in an earlier paragraph.
    'and so we won." Then the LIARS said "no".',
    'did we win?", asked the LIARS, "or not?"',
    "et voilà. » Puis les LIARS disent « non ».",
    'She said "never.\nThe LIARS said "always".',
    f'"{"long " * 700} LIARS"',
]


@pytest.mark.parametrize("text", QUOTED + OWN, ids=lambda text: text[:40])
def test_whether_a_word_is_quoted(text):
    start = text.index("LIARS")
    assert Quotations(text).hold(start, start + 5) == (text in QUOTED)


def test_a_span_may_include_the_marks_but_not_reach_past_them():
    quotations = Quotations('The so-called "reform" failed')
    assert quotations.hold(14, 22)
    assert not quotations.hold(4, 22)
    assert not quotations.hold(15, 29)
