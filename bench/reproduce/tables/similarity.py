"""Song and Shi, table 1: word similarity on a small and on a large corpus."""

from ..claims import Claim, beats
from ..data import SIMILARITY_FILES
from ..results import Table, by_cell
from ..runs import (
    COMPLEMENTARY,
    CONTROL,
    FULL_GRADIENT,
    MAGNITUDE,
    default_rows,
    large_runs,
    small_runs,
)
from ..scores import WordScore
from ..vectors import Cbow, Combined, Given

SETS = tuple(SIMILARITY_FILES)
# The paper's small corpus, and then its large one.
PUBLISHED = {
    "GloVe": ((48.84, 18.87, 59.78), (66.08, 26.12, 61.44)),
    "CB": ((53.57, 19.40, 59.02), (64.70, 25.42, 64.96)),
    "SG": ((60.28, 24.97, 63.03), (65.70, 25.57, 65.60)),
    "CB⊕SG": ((60.63, 25.34, 63.01), (65.46, 25.86, 65.29)),
    "Avg(CB, SG)": ((58.89, 24.05, 62.91), (64.75, 25.42, 64.81)),
    "FGSG R": ((59.75, 24.15, 63.14), (65.65, 25.78, 65.71)),
    "FGSG P": ((60.01, 24.84, 63.55), (66.21, 25.98, 65.92)),
    "CTCB R": ((51.20, 19.79, 55.19), (64.67, 24.44, 63.02)),
    "CTSG R": ((61.80, 25.32, 59.61), (66.12, 25.88, 64.97)),
    "CTCB P": ((53.33, 20.69, 58.17), (66.80, 26.33, 63.88)),
    "CTSG P": ((63.73, 26.28, 65.04), (67.00, 27.69, 66.81)),
}


def small_cells(data, size, seed):
    return _cells(data, small_runs(data, size, seed), size.small)


def large_cells(data, size, seed):
    return _cells(data, large_runs(data, size, seed), size.large, seed <= size.side_seeds)


def _cells(data, runs, corpus, has_side_rows=True):
    both = Cbow(runs.plain), runs.plain
    rows = {
        "CB": Cbow(runs.plain),
        "SG": runs.plain,
        "CB⊕SG": Combined(both, "concatenate"),
        "Avg(CB, SG)": Combined(both, "average"),
        "CB control": Cbow(runs.from_pretrained(CONTROL)),
        "SG control": runs.from_pretrained(CONTROL),
        "CTCB P": Cbow(runs.from_pretrained(COMPLEMENTARY)),
        "CTSG P": runs.from_pretrained(COMPLEMENTARY),
    }
    side_rows = {
        "FGSG P": runs.from_pretrained(FULL_GRADIENT),
        "CTCB P, magnitude": Cbow(runs.from_pretrained(MAGNITUDE)),
        "CTSG P, magnitude": runs.from_pretrained(MAGNITUDE),
        "CTCB R": Cbow(runs.from_random(COMPLEMENTARY)),
        "CTSG R": runs.from_random(COMPLEMENTARY),
        "FGSG R": runs.from_random(FULL_GRADIENT),
        **default_rows(data, runs.text, runs.dimensions, runs.seed),
    }
    if corpus.name in data.glove:
        rows["GloVe"] = Given(data.glove[corpus.name])
    return similarity_cells(data, rows | side_rows if has_side_rows else rows)


def similarity_cells(data, rows):
    return {
        (row, column): WordScore(vectors, "similarity", test)
        for row, vectors in rows.items()
        for column, test in data.similarity().items()
    }


_CTSG = beats("CTSG P beats SG", SETS, ("CTSG P", "SG"))
_CTCB = beats("CTCB P beats CB", SETS, ("CTCB P", "CB"))
_CLAIMS = (
    _CTSG,
    _CTSG.against("**CTSG P beats the control**", "SG control"),
    Claim(
        "So it does under `magnitude`",
        beats("", SETS, ("CTSG P, magnitude", "SG control")).terms,
        _CTSG.terms,
    ),
    _CTCB,
    _CTCB.against("**CTCB P beats the control**", "CB control"),
    beats("CTSG P beats FGSG P", SETS, ("CTSG P", "FGSG P")),
    beats("CTSG P beats CB⊕SG", SETS, ("CTSG P", "CB⊕SG")),
    beats("P beats R", SETS, ("CTSG P", "CTSG R"), ("CTCB P", "CTCB R")),
    beats("SG beats CB", SETS, ("SG", "CB")),
    beats("SG beats Avg(CB, SG)", SETS, ("SG", "Avg(CB, SG)")),
    beats("CTSG P beats GloVe", SETS, ("CTSG P", "GloVe")),
)
SMALL = Table(
    name="table-1-small",
    cells=small_cells,
    seeds=lambda size: size.small_seeds,
    describe=lambda size: size.on(size.small),
    published=by_cell(SETS, {row: both[0] for row, both in PUBLISHED.items()}),
    claims=_CLAIMS,
)
LARGE = Table(
    name="table-1-large",
    cells=large_cells,
    seeds=lambda size: size.large_seeds,
    describe=lambda size: size.on(size.large),
    published=by_cell(SETS, {row: both[1] for row, both in PUBLISHED.items()}),
    claims=_CLAIMS,
)
