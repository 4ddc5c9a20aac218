"""Ordinary input, which must just work."""

import numpy as np
import pandas as pd
import pytest

import crowdlens
from crowdlens.core.crowd import Crowd
from helpers import crowd_of, frame, triples

ROWS = [("a", "Zoë", "no"), ("a", "w2", "yes"), ("b", "Zoë", "yes"), ("b", "w2", "yes")]
PLAIN = frame(ROWS).to_csv(index=False)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "labels.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return crowdlens.read(path, **options)

    return read


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_separators_encodings_and_line_ends(read, separator, encoding, ending):
    content = PLAIN.replace(",", separator).replace("\n", ending).encode(encoding)
    assert triples(read(content)) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        f"Labels of the spring study\n\n{PLAIN}",
        f"Exported by the lab, in spring,\n,,\n{PLAIN}",
        "sep=;\n" + PLAIN.replace(",", ";"),
        PLAIN.replace("\n", "\n\n") + ",,\n",
        PLAIN.replace("item,annotator,label", " Item ID , ANNOTATOR,Label "),
        PLAIN.replace(",", ", "),
        PLAIN + PLAIN,
    ],
)
def test_titles_blank_rows_and_headers(read, content):
    assert triples(read(content)) == ROWS


def test_decimal_commas_and_quoted_line_breaks(read):
    content = 'item;worker;label;text;size\na;w;1,0;"two\r\nlines; ""quoted""";2,5\nb;w;0;one;3\n'
    crowd = read(content, features="size")
    assert crowd.classes == ["0", "1"]
    assert crowd.texts[0][0] == 'two\nlines; "quoted"'
    assert crowd.features.ravel().tolist() == [2.5, 3]


def test_ids_stay_as_typed(read):
    crowd = read(
        "item,worker,label\n007,NA,None\n7,null,none of these\n1234567890123456789,NA,None\n"
    )
    assert triples(crowd) == [
        ("007", "NA", "None"),
        ("1234567890123456789", "NA", "None"),
        ("7", "null", "none of these"),
    ]


@pytest.mark.parametrize(
    ("labels", "classes", "positive"),
    [
        (["Yes", "yes ", "YES", "yes", "no"], ["no", "yes"], "yes"),
        ([1, 1.0, "1", 0, "0.0"], ["0", "1"], "1"),
        ([True, False, True], ["false", "true"], "true"),
        ([10, 9, 2], ["2", "9", "10"], None),
        (["toxic", "not toxic"], ["not toxic", "toxic"], "toxic"),
    ],
)
def test_words_numbers_and_booleans(labels, classes, positive):
    crowd = crowd_of([(k, "w", label) for k, label in enumerate(labels)])
    assert (crowd.classes, crowd.positive) == (classes, positive)


def test_merged_spellings_get_a_notice():
    notes = crowd_of([("a", "w", "Yes"), ("b", "w", "yes")]).notes
    assert any("as one label" in note for note in notes)


def test_partial_gold_and_groups_and_an_unused_class(read):
    content = "item,worker,label,gold,group\na,v,x,x,\na,w,y,,\nb,w,y,,g1\nc,w,x,,g2\nd,w,x,y,g3\n"
    crowd = read(content, classes=["x", "y", "z"])
    assert crowd.gold.tolist() == [0, -1, -1, 1]
    assert crowd.group.tolist() == [-1, 0, 1, 2]
    assert crowd.votes.counts().sum(axis=0).tolist() == [3, 2, 0]


def test_side_tables():
    items = pd.DataFrame({"item": ["b", "a", "z"], "text": ["B", "A", "Z"], "truth": "yes"})
    people = pd.DataFrame({"annotator": ["w2", "Zoë"], "region": ["north", "south"]})
    crowd = crowdlens.read(frame(ROWS), items=items, annotators=people)
    assert crowd.items.to_dict("list") == {"text": ["A", "B"], "gold": ["yes", "yes"]}
    assert crowd.annotators["region"].to_dict() == {"Zoë": "south", "w2": "north"}


@pytest.mark.parametrize(("setting", "kept"), [("first", ["no"]), ("last", ["yes"]), ("drop", [])])
def test_repeats_follow_the_setting_and_are_counted(setting, kept):
    rows = [("a", "w", "no"), ("a", "w", "yes"), ("b", "w", "no"), ("b", "w", "no")]
    crowd = crowd_of(rows, repeats=setting)
    assert [label for *_, label in triples(crowd)] == [*kept, "no"]
    notes = " ".join(crowd.notes)
    assert "1 exact repeat" in notes
    assert "1 time an annotator gave one item different labels" in notes


def test_a_wide_table_without_ids_counts_its_rows(read):
    crowd = read("w1,w2\n1.0,1\n,0\n0,0\n")
    assert triples(crowd) == [
        ("1", "w1", "1"),
        ("1", "w2", "1"),
        ("2", "w2", "0"),
        ("3", "w1", "0"),
        ("3", "w2", "0"),
    ]


def test_correctness_cells_become_answers():
    items = pd.DataFrame({"item": ["a", "b"], "gold": [0, 1]})
    rows = [("a", "v", 1), ("a", "w", -1), ("b", "v", 1), ("b", "w", -1)]
    crowd = crowd_of(rows, items=items, answers="correctness", classes=[0, 1])
    assert crowd.votes.label.tolist() == [0, 1, 1, 0]


def test_a_crowd_is_stored_whole(tmp_path):
    crowd = crowd_of(ROWS, classes=["yes", "unused", "no"])
    crowd.save(tmp_path / "crowd.json")
    loaded = Crowd.load(tmp_path / "crowd.json")
    assert (triples(loaded), loaded.classes) == (ROWS, ["yes", "unused", "no"])
    assert np.array_equal(loaded.votes.label, [2, 0, 0, 0])


def sizes(*written):
    items = pd.DataFrame({"item": ["a", "b"], "size": written})
    return crowd_of(ROWS, items=items, features="size").features.ravel().tolist()


@pytest.mark.parametrize(
    "written",
    [("1,200.5", "2.5"), ("1.200,5", "2,5"), ("1 200,5", "2,500"), ("1200.5", "2,5")],
)
def test_thousands_separators(written):
    assert sizes(*written) == [1200.5, 2.5]


def test_a_comma_that_could_be_either_is_refused():
    with pytest.raises(crowdlens.CrowdlensError, match="1,200 could have a decimal comma"):
        sizes("1,200", "950")


@pytest.mark.parametrize("before", ["# my export\n", "// a\r\n\r\n// b\r\n", "```json\n[\n"])
def test_json_after_a_comment_is_not_taken_for_csv(read, before):
    with pytest.raises(crowdlens.CrowdlensError, match="comment or code fence"):
        read(before + '{"item": "a", "annotator": "w", "label": "no"}\n' * 2)
    assert triples(read(f"# my export\n{PLAIN}")) == ROWS


def test_a_total_row_is_no_item(read):
    crowd = read("item,v,w\na,1,1.00E+00\nb,1,0\nc,0,0\nTotal,2,1\n")
    assert (list(crowd.items.index), crowd.classes) == (["a", "b", "c"], ["0", "1"])


def test_a_word_among_the_ages_is_named(read):
    ages = [*range(20, 30), "declined"]
    content = "item,annotator,label,age,town\n" + "".join(
        f"a,w{k},{k % 2},{age},town {k}\n" for k, age in enumerate(ages)
    )

    def warned(**options):
        notes = read(content, attributes=["age", "town"], **options).notes
        return [note for note in notes if "missing_attribute" in note]

    [note] = warned()
    assert note.startswith('"age" is read as categories, not numbers, because it holds: declined.')
    assert warned(missing_attribute=["declined"]) == []


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("odd", ["", ",,", " , ,", "item,worker,label", "b,w,x,", "b, w"])
def test_a_long_file_reads_alike_with_and_without_quotes(read, ending, odd):
    """Without any, a faster parser reads it."""
    rows = [f" {k // 2}, w{k % 2},{'xy'[k % 3 % 2]}" for k in range(300)]
    content = ending.join(["A title", "", "item,worker,label", *rows, odd, "z,w,NA", "z,v,?"])
    quoted = content.replace("A title", '"A title"')
    fast, slow = (read(text, missing="?") for text in (content, quoted))
    assert (triples(fast), fast.notes) == (triples(slow), slow.notes)
    with pytest.raises(crowdlens.CrowdlensError, match="line 306"):
        read(content)
