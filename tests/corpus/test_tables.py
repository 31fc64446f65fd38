"""A column of a file or of a data frame reads as its cells would, and so do folders of files."""

import io
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from corpus_texts import blocks_of, read, saved

import ct2vec
from ct2vec.cli import _main, _train

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))

TEXTS = ['she said, "yes"\tand; left', "café 語\nagain", '"quoted" first', "[deleted]", "NA"]
CELLS = {
    "text": (TEXTS, [line.split() for text in TEXTS for line in text.split("\n")]),
    "tokens": ([["sea cow", "it's", '"'], ["a,b", "\\", "..."]],) * 2,
    "ids": ([[3, -1, 2**40], list(range(60))],) * 2,
}
WRITERS = {
    "t.csv": lambda frame, path: frame.to_csv(path),
    "semicolons.CSV": lambda frame, path: frame.to_csv(path, sep=";", lineterminator="\r\n"),
    "t.csv.gz": lambda frame, path: frame.to_csv(path, encoding="utf-8-sig", index=False),
    "t.tsv": lambda frame, path: frame.to_csv(path, sep="\t"),
    "t.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "t.json.xz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "t.parquet": lambda frame, path: frame.to_parquet(path, row_group_size=2),
}
FRAMES = [lambda data: pd.DataFrame(data)[::-1][::-1].set_index("n"), pl.DataFrame, pa.table]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def data_with_gaps(kind):
    cells = [None, *CELLS[kind][0], None]
    return {"n": list(range(len(cells), 0, -1)), "body": cells}


def sentences(corpus, **keywords):
    return list(ct2vec.read_corpus(corpus, **{"tokenize": "spaces"} | keywords))


@pytest.mark.parametrize("kind", CELLS)
@pytest.mark.parametrize("name", WRITERS)
def test_files_as_pandas_writes_them(name, kind):
    WRITERS[name](pd.DataFrame(data_with_gaps(kind)), name)
    with pytest.warns(ct2vec.InputWarning, match=r"skipped 2 of \d cells as empty"):
        assert sentences(name, column="body") == sentences(name, column="BODY") == CELLS[kind][1]
    with pytest.raises(ct2vec.InputError, match=r"is a table, with the columns .*'n', 'body'"):
        sentences(name)
    with pytest.raises(ct2vec.InputError, match=r"no column 'Bodi', .*did you mean 'body'"):
        sentences(name, column="Bodi")


def test_the_array_behind_a_column_of_pandas():
    texts = pd.array(["a b", None, "c"], "string")
    with pytest.warns(ct2vec.InputWarning, match="skipped 1 of 3 cells"):
        assert list(ct2vec.read_corpus(texts)) == [["a", "b"], ["c"]]


@pytest.mark.parametrize("kind", CELLS)
@pytest.mark.parametrize("make", FRAMES)
def test_frames_and_their_columns(make, kind):
    frame = make(data_with_gaps(kind))
    for corpus, column in ((frame, "body"), (frame["body"], None)):
        with pytest.warns(ct2vec.InputWarning, match="skipped 2 of"):
            assert list(ct2vec.read_corpus(corpus, column=column)) == CELLS[kind][1]
    with pytest.raises(ct2vec.InputError, match=r"is a table, with the columns .*'body'"):
        sentences(frame)


def test_other_containers_of_columns():
    data = {"n": [1, 2], "t": ["a b", "c"]}
    for table in pl.LazyFrame(data), data, pd.DataFrame(data).to_records():
        assert sentences(table, column="t") == [["a", "b"], ["c"]]
        with pytest.raises(ct2vec.InputError, match=r"is a table, with the columns .*'t'"):
            sentences(table)
    assert sentences(iter(pa.array([["a", "b"], None, ["c"]]))) == [["a", "b"], ["c"]]
    assert list(ct2vec.read_corpus(iter(pa.array([[1, 2], [3]])))) == [[1, 2], [3]]


@pytest.mark.filterwarnings("ignore:.*skipped")
@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_the_string_types_of_pandas_and_numpy(dtype):
    for column in (pd.Series(["A b.", None, " "], dtype=dtype), np.array(["A b.", ""])):
        assert sentences(column, tokenize="words") == [["a", "b"]]


@pytest.mark.parametrize("kind", ["tokens", "ids"])
def test_arrays_that_pandas_printed_into_a_csv_file(kind):
    pd.DataFrame({"body": list(map(np.array, CELLS[kind][0]))}).to_csv("t.csv")
    assert sentences("t.csv", column="body") == CELLS[kind][1]


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("t.csv", 'My export,\n\nid, text \n1, a b\n\n,\n2,"c",,\n', "text"),
        ("t.csv", "sep=|\nid|text\r1|a b\r2|c", "text"),
        ("t.csv", "text\na b\nc\n", "text"),
        ("t.tsv", 'id\ttext\n"1\ta b\n"2" x\tc\n', "text"),
        ("t.tsv", "2\ta b\n1\tc\n", 2),
        ("t.txt", '{"text": "a b"}\n\n{}\n{"id": 1, "text": "c"}', "text"),
        ("t.csv", "Text\nMade by;Ann\nid;TEXT;n\n1;a b;1,5\n2;c;2,5\n", "text"),
        ("t.csv", "tags,text\nx|y;z,a b\nx|z;y,c\n", "text"),
        ("t.csv", "Text,text\nx,a b\ny,c\n", "text"),
        ("t.csv", "0,1\nx,a b\ny,c\n", "1"),
        ("t.csv", ",0,1\n0,a b,7\n1,c,8\n", 0),
        ("t.csv", "id,2024,1\n7,x,a b\n8,y,c\n", "1"),
        ("t.tsv", "2\ta b\n3.5\tc\n", "2"),
        ("t.txt", "id,text\n1,a b\n2,c\n", "text"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*skipped")
def test_files_as_people_save_them(tmp_path, monkeypatch, name, content, column):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    for path in (saved(tmp_path, content, name), "-"):
        assert sentences(path, column=column) == [["a", "b"], ["c"]]


@pytest.mark.parametrize("content", ["a b\nc\n", "a\tb\nc\n"])
def test_a_text_that_is_only_named_like_a_table_is_text(tmp_path, content):
    assert sentences(saved(tmp_path, content, "t.tsv")) == [["a", "b"], ["c"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "t.csv",
            'id,t\n1,"a\nb"\n2,c,d\n',
            "t.csv, line 4: the row has 3 cells, and line 1 has 2",
        ),
        ("t.csv", "id,t\n1,a\n2\n", "line 3: the row has 1 cell,"),
        ("t.csv", 'id,t\n1,a\n2,"cut\nshort', "line 3: a quotation mark is not closed"),
        ("t.tsv", 'id\tt\n1\t"a\n2\tb\n3\tc\td\n', "line 4: the row has 3 cells"),
        ("t.csv", "t,t\na,b\n", "several columns called 't'"),
        ("t.csv", "t\n[1 2 ... 9]\n", "line 2: the cell is a list that was cut short"),
        ("t.csv", "t\n[1]\n[2]\na b\n", "line 4: the cell is the str 'a b', not a list"),
        ("t.csv", "id,t\n1,a\0b\n", "line 2: .*NUL"),
        ("t.csv", b"id,t\n1,caf\xe9\n", "not utf-8 text"),
        ("t.csv", "id,t\n1,\n", "has no words"),
        ("t.csv", "", "has no words"),
        ("t.jsonl", '{"t": "a"}\n{"t": "b', "line 2: not a whole JSON object"),
        ("t.json", '[{"t": "a"}]', "line 1: not a whole JSON object; put one on each line"),
        ("t.jsonl", '{"t": "a"}\n{"t": ["b"]}', "line 2: the cell .*texts come before it"),
        ("t.jsonl", '{"t": [1]}\n\n{"t": [2, "b"]}', "line 3: the cell has the str 'b'"),
        ("t.jsonl", '{"t": 7}', "line 1: the cell is the int 7"),
        ("t.jsonl", '{"t": {"a": 1}}', "line 1: the cell is the dict"),
        ("t.parquet", "PAR1 and no more", "cannot read .*t.parquet as Parquet"),
    ],
)
def test_a_broken_table_names_the_place(tmp_path, name, content, message):
    with pytest.raises(ct2vec.InputError, match=message) as caught:
        sentences(saved(tmp_path, content, name), column="t")
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_heading_wins_in_a_frame_as_in_a_file(make):
    frame = make({"0": ["x"], "1": ["a b"], "TEXT": ["c"]})
    assert sentences(frame, column="1") == sentences(frame, column=1) == [["a", "b"]]
    assert sentences(frame, column="text") == [["c"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["[np.int64(1), np.int64(-2)]", "[np.uint8(3)]"], [[1, -2], [3]]),
        (["(1, 2)", "(3,)", "()"], [[1, 2], [3]]),
        (["{1, 2}", "frozenset({3})", "set()"], [[1, 2], [3]]),
        (["array([1,\n 2], dtype=int32)", "tensor([3])", "c(4, 5)"], [[1, 2], [3], [4, 5]]),
        (["[np.str_('a b'), np.str_(\"it's\")]", "('(c)',)"], [["a b", "it's"], ["(c)"]]),
        (
            ['{"oat milk",rye}', "[tea]", "[jam, rye bread]"],
            [["oat milk", "rye"], ["tea"], ["jam", "rye bread"]],
        ),
        (["[1]", "a b", "(c)"], [["[1]"], ["a", "b"], ["(c)"]]),
        (["[deleted]", "[removed]", "a"], [["[deleted]"], ["[removed]"], ["a"]]),
        (["[a] b [c]"], [["[a]", "b", "[c]"]]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*skipped")
def test_printed_lists_in_every_container(cells, expected):
    frame = pd.DataFrame({"t": cells})
    for name in "t.csv", "t.jsonl", "t.parquet":
        WRITERS[name](frame, name)
        assert sentences(name, column="t") == expected
    for column in frame["t"], np.array(cells), pa.array(cells):
        assert sentences(column) == expected


def test_printed_lists_under_another_rule():
    column = pd.Series(["[np.str_('Oat milk'), np.str_('Tea')]"])
    assert sentences(column, tokenize="words") == [["oat", "milk", "tea"]]
    assert sentences(column, tokenize=lambda cell: [cell[:3]]) == [["[np"]]


def test_a_basket_on_each_line(capsys):
    Path("t.csv").write_text('oat milk,rye bread,butter\r\ntea,,\r\n"jam, red", tea,x,y\r\n')
    baskets = [["oat milk", "rye bread", "butter"], ["tea"], ["jam, red", "tea", "x", "y"]]
    assert sentences("t.csv", separator=",") == baskets
    for more in [], ["-column", "1"]:
        assert _train.main(["-train", "t.csv", "-output", "v", *more])
        assert "set only -separator, to ','" in capsys.readouterr().err
    assert not _train.main(
        ["-train", "t.csv", "-separator", ",", "-min-count", "1", "-save-model", "m"]
    )
    assert "oat milk" in ct2vec.load_model("m").wv
    Path("t.csv").write_text("a,b\tc,d\n")
    assert not _main.main(["encode", "t.csv", "--separator", "tab", "--output", "c.ctc"])
    assert list(ct2vec.read_corpus("c.ctc")) == [["a,b", "c,d"]]
    assert sentences("t.csv", separator=",", column=3) == [["d"]]
    for corpus, separator in ("t.csv", ""), ("t.csv", '"'), (baskets, ","), ("c.ctc", ","):
        with pytest.raises(ct2vec.SettingsError, match="separator"):
            ct2vec.read_corpus(corpus, separator=separator)


def test_a_table_that_changes_while_it_is_read(tmp_path):
    path = saved(tmp_path, "t\na b\n", "t.csv")
    with pytest.raises(ct2vec.InputError, match="changed while it was being read"):
        sentences(path, column="t", tokenize=lambda _: [str(path.write_text("t\n"))])


def test_parquet_without_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ct2vec.MissingExtraError, match=r"ct2vec\[parquet\]"):
        sentences(saved(tmp_path, "", "t.parquet"), column="t")


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet"])
def test_shares_and_bounded_memory(name):
    frame = pd.DataFrame({"t": [f"{row} " + "word " * 20 for row in range(7)]})
    WRITERS[name](frame, name)
    whole = [text.split() for text in frame["t"]]
    for corpus, column, copies in (([name, name], "t", 2), (frame["t"], None, 1)):
        parts = [read(corpus, column=column, share=(rank, 3)) for rank in range(3)]
        assert all(parts)
        assert [each for part in parts for each in part] == whole * copies

    large = pd.DataFrame({"t": ["word " * 200] * 30_000})
    large.to_parquet(name) if name.endswith("parquet") else WRITERS[name](large, name)
    tracemalloc.start()
    try:
        with blocks_of(1 << 16):
            assert ct2vec.read_corpus(name, column="t").token_count == 6_000_000
        assert tracemalloc.get_traced_memory()[1] < 12_000_000
    finally:
        tracemalloc.stop()


@pytest.fixture
def folder():
    for name in ("b.txt", "a/z.txt", "a/y[1].txt", ".hidden", "a/.git/x", "_SUCCESS", "c.md"):
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(Path(name).name[0] + " end\n")
    Path("in/a/up").symlink_to(".")


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("in", "yzbc"),
        (Path("in/*.txt"), "b"),
        (["in/c.md", "in/[ab]*"], "cyzb"),
        ("in/a/y[1].txt", "y"),
        ("i?/a/*.txt", "yz"),
    ],
)
def test_folders_and_patterns(names, expected):
    assert "".join(sentence[0] for sentence in sentences(names)) == expected


@pytest.mark.usefixtures("folder")
def test_no_file_or_an_output_among_them_is_refused(capsys):
    Path("empty").mkdir()
    for name, message in (("empty", "no file in empty"), ("in/*.csv", r"cannot read in/\*\.csv")):
        with pytest.raises(ct2vec.InputError, match=message):
            sentences(name)
    assert _train.main(["-train", "in", "-output", "in/b.txt"])
    assert _main.main(["encode", "in", "--output", "in/b.txt"])
    assert _main.main(["phrases", "--train", "in/*.txt", "--output", "in/b.txt"])
    assert _train.main(["-train", "not a text", "-tokenize", "words"])
    assert capsys.readouterr().err.count("\n") == 4
    assert Path("in/b.txt").read_text() == "b end\n"


def test_the_commands_take_several_tables(capsys):
    Path("a.csv").write_text("id,text\n1,Ika!\n2,\n")
    Path("b.jsonl").write_text('{"text": "Tako, ika."}\n')
    options = ["--column", "text", "--tokenize", "words"]
    assert not _train.main(
        ["-train", "a.csv", "b.jsonl", *options, "-min-count=1", "-save-vocab=v"]
    )
    assert Path("v").read_text() == "</s> 2\nika 2\ntako 1\n"
    assert not _main.main(["encode", "a.csv", "b.jsonl", *options, "--output", "c.ctc"])
    assert list(ct2vec.read_corpus("c.ctc")) == [["ika"], ["tako", "ika"]]
    assert not _main.main(["phrases", "--train", "a.csv", "b.jsonl", *options, "--output", "p"])
    assert Path("p").read_text() == "ika\n\ntako ika\n"
    assert _train.main(["-train", "a.csv", "-output", "v"])
    assert "'id', 'text'; choose one with -column" in capsys.readouterr().err
