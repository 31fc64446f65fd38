"""Every form of one graph gives the same walks, and what is no graph is refused."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import ct2vec

pytestmark = pytest.mark.filterwarnings("error")

WEIGHTED = [(1, 2, 0.5), (2, 3, 2.0), (3, 1, 1.0), (3, 10, 4.0), (10, 4, 1.5), (4, 2, 1.0)]
PLAIN = [edge[:2] for edge in WEIGHTED]
NAMES = {1: "ann", 2: "bo b", 3: "cy", 4: "di", 10: "émile"}
NAMED = [(NAMES[a], NAMES[b]) for a, b in PLAIN]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def walked(graph, **keywords):
    return list(ct2vec.Walks(graph, num_walks=3, walk_length=12, directed=True, **keywords))


def saved(text, name="edges.txt"):
    Path(name).write_bytes(text.encode())
    return name


def lines(form, edges=WEIGHTED):
    return "".join(form.format(*edge, n=n) + "\n" for n, edge in enumerate(edges))


def test_the_forms_differ():
    assert walked(PLAIN) != walked(WEIGHTED)
    assert ct2vec.Walks(PLAIN).nodes == [1, 2, 3, 4, 10]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (lines("{} {}"), PLAIN),
        (lines("  {}   {} ", PLAIN[::-1]), PLAIN),
        ("\ufeff" + lines("{}\t{}\r") + "\r\n\r\n", PLAIN),
        (lines("{},{}"), PLAIN),
        (lines("{}.0,{}"), PLAIN),
        (lines("{:.18e} {:.18e} {:.18e}"), WEIGHTED),
        (lines('"{}","{}","{}"'), WEIGHTED),
        (lines("{};{};{}").replace(".", ","), WEIGHTED),
        ("# A graph\n# Nodes: 5\n# FromNodeId\tToNodeId\n" + lines("{}\t{}"), PLAIN),
        ("% sym\n% 6 5 5\n#1 4\n" + lines("{} {} {} # seen") + "#2 10\n", WEIGHTED),
        ("#target,source\n" + lines("{1},{0}"), PLAIN),
        ("%%MatrixMarket matrix coordinate real general\n10 10 6\n" + lines("{} {} {}"), WEIGHTED),
        ("paper cited\n" + lines("{} {}"), PLAIN),
        ("My graph\n\npaper,cited\n" + lines("{},{}"), PLAIN),
        ("The graph of May\n" + lines("{} {}"), PLAIN),
        ("Weight,Target,Source\n" + lines("{2},{1},{0}"), WEIGHTED),
        ("Source,Target,Type,Id,Label,Weight\n" + lines("{},{},Directed,{n},,{}"), WEIGHTED),
        (",a,b,weight\n" + lines("{n},{},{},{}"), WEIGHTED),
        (",0,1\n" + lines("{n},{},{}"), PLAIN),
        ("a,b,kind\n" + lines("{},{},friend"), PLAIN),
        (lines("{} {} {{}}"), PLAIN),
        (lines("{} {} {{'colour': 'red', 'weight': np.float64({})}}"), WEIGHTED),
        (lines("{}\t{}", NAMED), NAMED),
        ("from,to\n" + lines("{},{}", NAMED), NAMED),
        ("protein1;protein2\n" + lines("{};{}", NAMED), NAMED),
        ("0,1\n" + lines("{},{}", NAMED), NAMED),
        ("from to\nto me\nme from\n", [("from", "to"), ("to", "me"), ("me", "from")]),
        ("#a #b\n#b c\nc #a\n", [("#a", "#b"), ("#b", "c"), ("c", "#a")]),
        ("007 7\n7 8\n", [("007", "7"), ("7", "8")]),
        ("NA null\nnull nan\n", [("NA", "null"), ("null", "nan")]),
        ("x 1\n1 2\n2 x\n2 3\n", [("x", "1"), ("1", "2"), ("2", "x"), ("2", "3")]),
    ],
)
def test_a_file_as_it_is_really_saved(text, edges):
    assert walked(saved(text)) == walked(edges)


def test_columns_that_are_named():
    path = saved("year,cited,paper,times\n" + lines("1999,{1},{0},{2}"))
    nodes = {"source": "Paper", "target": "cited"}
    assert walked(path, **nodes, weight="times") == walked(WEIGHTED)
    assert walked(path, **nodes, weighted=False) == walked(PLAIN)
    assert walked(saved(lines("{} {} {} 1999")), source=1, target=2, weight=3) == walked(WEIGHTED)
    assert walked(saved(lines("{} {} -1 1999")), weighted=False) == walked(PLAIN)
    assert walked(saved(lines("{}::{}")), separator="::") == walked(PLAIN)


def test_several_files_compressed_files_and_other_tables():
    Path("a.gz").write_bytes(gzip.compress(lines("{} {}", WEIGHTED[2:3]).encode()))
    rest = saved("from,to,weight\n" + lines("{},{},{}", WEIGHTED[:2] + WEIGHTED[3:]))
    assert walked(["a.gz", rest]) == walked([rest, "a.gz"]) == walked(WEIGHTED)
    frame = pd.DataFrame(WEIGHTED, columns=["source", "target", "weight"])
    frame.to_parquet("e.parquet")
    frame.to_json("e.jsonl", orient="records", lines=True)
    assert walked("e.parquet") == walked(Path("e.jsonl")) == walked(WEIGHTED)


def test_tables_arrays_and_matrices():
    frame = pd.DataFrame(WEIGHTED, columns=["source", "target", "weight"], index=range(9, 3, -1))
    matrix = sparse.coo_array((frame.weight, (frame.source, frame.target)), (12, 12))
    tables = [frame, frame.iloc[:, ::-1], pd.DataFrame(WEIGHTED), pl.from_pandas(frame)]
    tables += [frame.to_dict("list"), frame.to_dict("records"), frame.to_records(index=False)]
    others = [np.array(WEIGHTED), iter(WEIGHTED), matrix, sparse.lil_matrix(matrix)]
    others += [{(a, b): weight for a, b, weight in WEIGHTED}]
    for graph in *tables, *others, matrix.toarray(), pd.DataFrame(matrix.toarray()):
        assert walked(graph) == walked(WEIGHTED), graph
    for graph in np.array(PLAIN, np.uint8), np.array(PLAIN).T, set(PLAIN), matrix.toarray() > 0:
        assert walked(graph) == walked(PLAIN)
    assert walked(matrix, weighted=False) == walked(frame, weighted=False) == walked(PLAIN)
    for graph in np.array(NAMED), pd.DataFrame(NAMED, columns=["u", "v"]).astype("category"):
        assert walked(graph) == walked(NAMED)
    assert ct2vec.Walks([(1, "a"), ("a", 2)]).nodes == ["1", "2", "a"]
    assert ct2vec.Walks(np.array([[2**63, 1]], np.uint64)).nodes == [1, 2**63]


def test_a_symmetric_matrix_keeps_its_loops_in_proportion():
    edges = [(0, 1, 1), (1, 2, 1), (1, 1, 2)]
    matrix = sparse.csr_array([[0, 1, 0], [1, 2, 1], [0, 1, 0]])
    assert list(ct2vec.Walks(matrix)) == list(ct2vec.Walks(edges))


def test_networkx():
    networkx = pytest.importorskip("networkx")
    for kind in networkx.Graph, networkx.DiGraph, networkx.MultiGraph:
        graph = kind()
        graph.add_weighted_edges_from(WEIGHTED)
        graph.add_node(99)
        expected = list(ct2vec.Walks(WEIGHTED, directed=graph.is_directed()))
        networkx.write_edgelist(graph, "edges")
        assert list(ct2vec.Walks(graph)) == expected
        assert list(ct2vec.Walks("edges", directed=graph.is_directed())) == expected
    assert list(ct2vec.Walks(networkx.Graph(NAMED).edges)) == list(ct2vec.Walks(NAMED))
    graph.add_edge(4, 7)
    with pytest.raises(ct2vec.InputError, match=r"edge \(4, 7\): the weight is missing"):
        ct2vec.Walks(graph)
    with pytest.raises(ct2vec.InputError, match=r"a node is the tuple \(0, 0\)"):
        ct2vec.Walks(networkx.grid_2d_graph(2, 2))
    with pytest.raises(ct2vec.InputError, match=r"is a graph.*ct2vec\.Walks"):
        ct2vec.train(graph)


@pytest.mark.parametrize("header", ["source,target,weight", "fan,idol,weight"])
def test_merged_cells_above_the_header_are_passed_over(header):
    text = f"Nodes,,Values\n{header}\n" + lines("{},{},{}", WEIGHTED)
    assert walked(saved(text)) == walked(WEIGHTED)


def test_a_header_that_cannot_be_told_from_an_edge_is_pointed_out():
    with pytest.warns(ct2vec.InputWarning, match="line 1: took 'fan idol' for an edge"):
        ct2vec.Walks(saved("fan,idol\n" + lines("{},{}", NAMED)))
    assert walked("edges.txt", source="fan", target="idol") == walked(NAMED)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("# one\n1 2 1\n\n2 3 -1\n", "line 4: the weight is '-1'"),
        ("1 2 1\n2 3\n3 4 1\n", "line 2: the weight is missing"),
        ("1 2\n2 3 1\n3 4 1\n", "line 1: the weight is missing"),
        ("a,b,weight\n1,2,1\n2,3,\n", "line 3: the weight is missing"),
        ("1,2,\n2,3,1\n3,1,2\n", "line 1: the weight is missing"),
        ("1 2 1\n2 3 nan\n", "line 2: the weight is 'nan'"),
        ("1 2 1\n2 3 inf\n", "line 2: the weight is 'inf'"),
        ("1;2;1\n2;3;1,250\n", "line 2: the weight is '1,250'"),
        ("a likes b\nb likes c\n", "line 1: the weight is 'b'"),
        ("1 2 {'weight': 1}\n2 3 {}\n", "line 2: only some edges"),
        ("1 2\n2 3\n3\n", "line 3: a node is missing"),
        ("1,2\n,3\n3,4\n", "line 2: a node is missing"),
        ("1 2\n2 3\n3 4 5 6\n", "line 3: expected 2 cells"),
        ('a,b\nb,c\n"c,d\n', "line 3: expected each quotation mark"),
        ("0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", "has 4 columns"),
        ("a,b,year\n1,2,1999\n", "numbers in the column 'year'"),
        ("*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "not a list of edges"),
        ("source,target\n", "has no edge"),
        ("target,weight\na,1.5\nb,2\n", "only one column beside its weights"),
        ("1 1\n2 2\n", "has no edge between two nodes"),
        ("1 2 0\n", "no edge that weighs more than 0"),
        ("# nothing\n", "is empty"),
        ("1\n2\n", "has 1 column,"),
    ],
)
def test_a_fault_in_a_file_is_named(text, fault):
    with pytest.raises(ct2vec.InputError, match=f"^edges.txt.*{fault}"):
        ct2vec.Walks(saved(text))


@pytest.mark.parametrize(
    ("graph", "fault"),
    [
        ([(1, 2, 1), (2, 3, -1)], "row 2: the weight is -1"),
        ([(1, 2, 1), (2, 3)], "row 2: the weight is missing"),
        ([(1, 2), (2, 3, 1)], "row 2 is"),
        ([(1, 2), (2, None)], "row 2: a node is missing"),
        ([(1, 2), (2, [3])], "row 2: a node is the list"),
        (np.array([[1, 2.5], [2, 3], [1, 3]]), "row 1: a node is the float 2.5"),
        (pd.DataFrame({"a": [1, 2], "b": [2, None]}), "row 2: a node is missing"),
        (pd.DataFrame([(1, 2, 1), (2, 3, None)]), "row 2: the weight is missing"),
        (sparse.csr_array([[0, 1], [-2, 0]]), r"cell \(1, 0\): the weight is -2"),
        (sparse.csr_array((2, 3)), "not square"),
        (np.array([[0, 1, 1], [1, 0, 0], [1, 0, 0]]), "edges or an adjacency matrix"),
        (np.ones((9, 5), int), "has 5 columns"),
        ({"a": ["b", "c"], "b": ["a", "c"]}, "dict of neighbours"),
        ([], "has no edge"),
        (7, "is the int 7"),
    ],
)
def test_a_fault_in_memory_is_named(graph, fault):
    with pytest.raises(ct2vec.InputError, match=f"^the graph.*{fault}"):
        ct2vec.Walks(graph)


@pytest.mark.parametrize(
    "keywords",
    [
        {"p": 0},
        {"q": float("nan")},
        {"p": "1"},
        {"num_walks": 0},
        {"walk_length": 1},
        {"directed": "no"},
        {"source": 0},
        {"separator": ","},
        {"weight": 2, "weighted": False},
    ],
)
def test_a_wrong_keyword_is_named(keywords):
    with pytest.raises(ct2vec.SettingsError, match=next(iter(keywords))):
        ct2vec.Walks(WEIGHTED, **keywords)
