"""The closed lists of words that English's rules ask about, as bits of a spelling's record."""

from spacy.lang.en.stop_words import STOP_WORDS

FUNCTION, SMALL, MARKER, LOOKALIKE = 1, 2, 4, 8

_LISTS = {
    FUNCTION: " ".join(STOP_WORDS),
    # Those that a title leaves in lower case.
    SMALL: "a an and as at but by for from in into of on or over the to v vs with 's n't",
    # Those that show a sentence to be English.
    MARKER: "the of and to is that it for with you this are be have not my at from but they",
    # Other languages' commonest words.
    LOOKALIKE: """al au con da das de dei del den des di die du e el en est et il ist la las le les
    lo los mit na o op os par para pas per po pour sa se si son sur un una van y z""",
}
MARKS: dict[str, int] = {}
for _bit, _words in _LISTS.items():
    MARKS |= {word: MARKS.get(word, 0) | _bit for word in _words.split()}
