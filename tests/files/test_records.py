"""Rows of tables, as the one reader splits them."""

import csv
import io

import pytest
from corpus_texts import saved, seeded
from hypothesis import given
from hypothesis import strategies as st

import ct2vec
from ct2vec._files import table
from ct2vec._files.records import read_records


def cells(folder, text, name="t.csv", columns=("id", "text")):
    return [record.cells for record in read_records(saved(folder, text, name), columns)]


@seeded
@given(
    st.lists(st.lists(st.text('ab ,;|"\\\n#').map(str.strip), min_size=2, max_size=2)),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_csv_writes_is_read_back(tmp_path_factory, rows, separator, quoting):
    rows, text = [[str(n), *row] for n, row in enumerate(rows)], io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["id", "a", "b"], *rows])
    assert cells(tmp_path_factory.getbasetemp(), text.getvalue(), columns=["id", "a", "b"]) == rows


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("t.csv", 'id,Text,more\n7,"a\n\nb",x\n\n8,c,\n', (2, 6)),
        ("t.jsonl", '{"id":"7","Text":"a\\n\\nb","more":"x"}\n\n{"id":"8","text":"c"}', (1, 3)),
    ],
)
def test_a_record_has_its_line_its_cells_and_its_whole_row(tmp_path, name, text, lines):
    first, second = read_records(saved(tmp_path, text, name), ["text", "id"], whole=True)
    assert (first.cells, second.cells) == (["a\n\nb", "7"], ["c", "8"])
    assert first.fields == {"id": "7", "Text": "a\n\nb", "more": "x"}
    assert [first.place, second.place] == [f"{tmp_path / name}, line {line}" for line in lines]


@pytest.mark.parametrize("separator", "\t|")
@pytest.mark.parametrize("header", ["id text", "text id", "id text more"])
def test_stray_marks_join_no_rows(tmp_path, separator, header):
    rows = [["1", '"I came.'], ["2", "I saw."], ["3", 'I won."'], ["4", '"So" it "went']]
    lines = [{"id": n, "text": text, "more": "x"} for n, text in [["id", "text"], *rows]]
    text = "\n".join(separator.join(map(line.get, header.split())) for line in lines)
    assert cells(tmp_path, text) == rows


@pytest.mark.parametrize("separator", ",\t")
def test_backslashes_as_spark_writes_them(tmp_path, separator):
    texts = ['say "hi", then', '5"', "x", '"a", b\nc\\d "', '""']
    quoted = (text.replace("\\", "\\\\").replace('"', '\\"') for text in texts)
    text = "".join(f'{n}{separator}"{each}"\n' for n, each in enumerate(quoted))
    assert cells(tmp_path, f"id{separator}text\n{text}", columns=["text"]) == [[t] for t in texts]


def test_marks_that_chain_from_row_to_row_are_parsed_a_few_times_each(tmp_path, monkeypatch):
    parsed, counts = table._parsed, []
    monkeypatch.setattr(table, "_parsed", lambda *a: (counts.append((r := parsed(*a))[1]), r)[1])
    assert cells(tmp_path, "id\ttext\n" + 'a"\t"b\n' * 500) == [['a"', '"b']] * 500
    assert sum(counts) <= 4 * 500


@pytest.mark.parametrize("cell", ["x" * 101, '"' + "x\n" * 60 + '"', '"' + "x\n" * 60], ids=len)
def test_a_row_over_the_limit_names_it(tmp_path, monkeypatch, cell):
    monkeypatch.setattr(table, "LONGEST_ROW", 100)
    with pytest.raises(ct2vec.InputError, match="line 3: the row is over the limit of 100 char"):
        cells(tmp_path, f"id,text\n1,a\n2,{cell}\n")
