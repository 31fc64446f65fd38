import numpy as np
import pytest
from word_vectors import at_angles, random_rows, vectors_of

from ct2vec._vectors import neighbor_table, search
from ct2vec.cli._main import main

pd = pytest.importorskip("pandas")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv.gz", "t.parquet"])
@pytest.mark.parametrize("key", [str, lambda word: 2**63 + int(word[1:])])
def test_the_table_has_each_keys_most_similar(name, key, monkeypatch):
    monkeypatch.setattr(neighbor_table, "_PAIRS_AT_ONCE", 20)
    monkeypatch.setattr(search, "_TILE_ROWS", 16)
    vectors = vectors_of({key(word): row for word, row in random_rows(0).items()})
    vectors.save("v.ctv")
    assert main(["neighbors", "v.ctv", "--all", "--top", "3", "--output", name]) == 0
    separator = "," if "csv" in name else "\t"
    table = pd.read_parquet(name) if "parquet" in name else pd.read_csv(name, sep=separator)
    expected = [
        (own, rank, other, pytest.approx(cosine, abs=2e-6))
        for own in vectors.index_to_key
        for rank, (other, cosine) in enumerate(vectors.most_similar(own, topn=3), 1)
    ]
    assert list(table) == ["key", "rank", "neighbor", "cosine"]
    assert list(table.itertuples(index=False, name=None)) == expected


def test_odd_keys_and_vectors(capfd):
    vectors = at_angles(**{"</s>": 0, "=1+1": 0, 'a,"b\x1b': 0, "-5": 180})
    vectors.add_vectors(["zero", "nan"], [[0, 0], [np.nan, 1]])
    vectors.save("v.ctv")
    assert main(["neighbors", "v.ctv", "--all"]) == 0
    odd = '"a,""b\\x1b"'
    assert capfd.readouterr().out.splitlines()[1:] == [
        f"'=1+1,1,{odd},1.000000",
        "'=1+1,2,-5,-1.000000",
        f"{odd},1,'=1+1,1.000000",
        f"{odd},2,-5,-1.000000",
        "-5,1,'=1+1,-1.000000",
        f"-5,2,{odd},-1.000000",
    ]
    assert main(["neighbors", "v.ctv", "--all", "-o", "t.parquet"]) == 0
    assert set(pd.read_parquet("t.parquet").key) == {"=1+1", 'a,"b\x1b', "-5"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--all -o t.xlsx", ".csv, .tsv or .parquet"),
        ("--all king", "no words"),
        ("-o t.csv", "add"),
    ],
)
def test_a_mistake_is_told_before_the_vectors_are_read(capsys, flags, cause):
    assert main(["neighbors", "missing", *flags.split()]) == 2
    assert cause in capsys.readouterr().err
