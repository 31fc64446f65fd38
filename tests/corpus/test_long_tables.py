"""A table with a row for each item gives the same corpus as its baskets do."""

import datetime
import tracemalloc

import numpy as np
import pytest

import ct2vec
from ct2vec._corpus import Reading, grouping
from ct2vec._corpus.scratch import Scratch
from ct2vec.cli import _main, _train

pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
pytestmark = pytest.mark.filterwarnings("error::ct2vec.InputWarning")

RANDOM = np.random.default_rng(0)
ORDERS = pd.DataFrame(
    {"order": RANDOM.integers(60, size=300), "item": RANDOM.integers(40, size=300)}
)
BASKETS = ORDERS.groupby("order", sort=False).item.agg(list).tolist()
NAMES = {"column": "item", "group_by": "order"}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, frame=ORDERS, **options):
    if "parquet" in name:
        frame.to_parquet(name)
    elif "json" in name:
        frame.to_json(name, orient="records", lines=True)
    else:
        frame.to_csv(name, index=False, **options)
    return name


def baskets_of(source, **options):
    return list(ct2vec.read_corpus(source, **options))


@pytest.mark.parametrize("rows_in_memory", [7, 300, 1000])
@pytest.mark.parametrize(
    ("source", "names"),
    [
        (lambda: ORDERS, NAMES),
        (lambda: ORDERS.astype(float), NAMES),
        (lambda: pl.LazyFrame(ORDERS.to_dict("list")), NAMES),
        (lambda: pa.table(ORDERS), NAMES),
        (lambda: iter(ORDERS.to_dict("records")), NAMES),
        (lambda: ORDERS.to_numpy(), {"column": 1, "group_by": 0}),
        (lambda: saved("t.csv.gz", sep=";"), NAMES),
        (lambda: saved("t.tsv", sep="\t", header=False), {"column": 2, "group_by": 1}),
        (lambda: saved("t.jsonl"), NAMES),
        (lambda: [saved("t.parquet", ORDERS[:99]), saved("t.csv", ORDERS[99:])], NAMES),
    ],
)
def test_any_table_gives_its_baskets(source, names, rows_in_memory, monkeypatch):
    monkeypatch.setattr(grouping, "_ROWS_IN_MEMORY", rows_in_memory)
    monkeypatch.setattr(grouping, "_PARTS", 3)
    monkeypatch.setattr(grouping, "_GROUPS_IN_A_PIECE", 4)
    assert baskets_of(source(), **names) == BASKETS


def test_items_are_strings_unless_all_are_integers():
    frame = pd.DataFrame({"order": list("aabb"), "item": ["7", "007", "oat milk", "7"]})
    for source in frame, saved("t.csv", frame):
        assert baskets_of(source, **NAMES) == [["7", "007"], ["oat milk", "7"]]


def test_a_row_with_an_empty_cell_joins_no_basket():
    frame = pd.DataFrame({"order": [1, None, 1, None, 1], "item": [5, 6, None, 7, 8]})
    for source in frame, saved("t.csv", frame):
        with pytest.warns(ct2vec.InputWarning, match="skipped 3 of 5 rows"):
            assert baskets_of(source, **NAMES) == [[5, 8]]


@pytest.mark.parametrize(
    "times",
    [
        [10, 9, 10, -1.5],
        [2**62 + 2, 2**62 + 1, 2**62 + 2, 2**62],
        pd.to_datetime([10, 9, 10, 0], unit="h"),
        [datetime.date(2024, month, 1) for month in (10, 9, 10, 1)],
        ["2024-01-01T10:00Z", "2024-01-01T11:00+02:00", "2024-01-01T10:00Z", "2023-12-31"],
    ],
)
def test_clicks_are_put_in_time_order(times):
    frame = pd.DataFrame({"order": 1, "item": list("zbya"), "time": times})
    for source in frame, saved("t.csv", frame):
        assert baskets_of(source, **NAMES, order_by="time") == [list("abzy")]


def test_the_shares_of_a_cluster_are_whole_baskets():
    reading = Reading.of(saved("t.csv"), "utf-8", None, **NAMES)
    counts = []
    for rank in range(3):
        with reading.scan(1, share=(rank, 3)) as scan:
            counts.append((scan.line_count, scan.token_count))
    assert np.sum(counts, axis=0).tolist() == [len(BASKETS), len(ORDERS)]


def test_memory_does_not_follow_the_rows(monkeypatch):
    monkeypatch.setattr(grouping, "_ROWS_IN_MEMORY", 2000)
    monkeypatch.setattr(grouping, "_PARTS", 16)
    rows = ((n % 20_000, n) for n in range(60_000))  # which would take 5 MB
    tracemalloc.start()
    count, groups = grouping.gathered(rows, scratch := Scratch(None))
    assert count == sum(group == [n, n + 20_000, n + 40_000] for n, group in enumerate(groups))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    scratch.close()
    assert (count, peak < 2e6) == (20_000, True)


def test_every_door_trains_the_same_items():
    flags = ["-min-count", "1", "-threads", "1", "-size", "4"]
    expected = ct2vec.train(BASKETS, recipe="items", min_count=1, workers=1, vector_size=4).wv
    found = [ct2vec.train(ORDERS, **NAMES, min_count=1, workers=1, vector_size=4).wv]
    saved("t.csv")
    assert (
        _main.main(["encode", "t.csv", "--column", "item", "--group-by", "order", "-o", "t.ctc"])
        == 0
    )
    for text in "t.csv -column item -group-by order", "t.ctc -recipe items":
        assert _train.main([*f"-train {text} -save-model m".split(), *flags]) == 0
        found.append(ct2vec.load_model("m").wv)
    for wv in found:
        assert wv.index_to_key == expected.index_to_key
        np.testing.assert_array_equal(wv.vectors, expected.vectors)


def test_ordered_items_are_not_shuffled():
    clicks = ORDERS.assign(time=range(len(ORDERS)))
    for given, shuffle in ({}, False), ({"recipe": "items"}, False), ({"shuffle": True}, True):
        model = ct2vec.train(clicks, **NAMES, order_by="time", epochs=1, **given)
        assert (model.settings.recipe, model.settings.shuffle) == ("items", shuffle)


@pytest.mark.parametrize(
    "source",
    [
        lambda: ORDERS.to_numpy(),
        lambda: ORDERS.to_numpy().astype(str),
        lambda: ORDERS.sort_values("order").to_numpy().tolist(),
        lambda: ORDERS.assign(order=ORDERS.order + 1000, quantity=1).to_numpy(),
        lambda: saved("t.txt", ORDERS.sort_values("order"), sep=" "),
    ],
)
def test_orders_never_train_as_products(source):
    with pytest.raises(ct2vec.InputError, match="group_by"):
        ct2vec.train(source(), recipe="items")


def test_baskets_of_one_size_still_train():
    printers = RANDOM.integers(30, size=600)
    for baskets in np.c_[printers, printers + 100].tolist(), RANDOM.integers(40, size=(600, 3)):
        assert len(ct2vec.train(baskets, recipe="items", epochs=1).wv) >= 40


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (ORDERS, {"group_by": "order"}, "name that of their items with column"),
        (ORDERS, {"column": "item", "order_by": "order"}, "add group_by"),
        (ORDERS, NAMES | {"group_by": "orders"}, "did you mean 'order'"),
        (ORDERS, NAMES | {"group_by": ["order"]}, "name one column"),
        (ORDERS.to_numpy(), {"column": 2, "group_by": 1}, "number its cells from 0"),
        (ORDERS.assign(item=None), NAMES, "an empty cell in every row"),
        (ORDERS.assign(item=0.5), NAMES, "row 1: the item is the float 0.5"),
        (ORDERS.assign(time="01/02/2024"), NAMES | {"order_by": "time"}, "row 1: order_by has"),
    ],
)
def test_a_mistake_is_told(source, options, cause):
    with pytest.raises(ct2vec.Error, match=cause):
        ct2vec.read_corpus(source, **options)
