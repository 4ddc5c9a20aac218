import pytest

from crowdlens.core.errors import counted


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ((0, "item"), "0 items"),
        ((1, "test item"), "1 test item"),
        ((1, "row", "have"), "1 row has"),
        ((1, "label", "are"), "1 label is"),
        ((1, "label", "read"), "1 label reads"),
        ((1200, "row", "have"), "1,200 rows have"),
    ],
)
def test_a_count_agrees_with_its_noun_and_verb(words, phrase):
    assert counted(*words) == phrase
