"""Song and Shi, table 2: six ways to retrofit with PPDB."""

from ..claims import beats
from ..results import Table, by_cell
from ..runs import default_rows, large_runs
from ..vectors import Cbow, Retrofitted, settings
from .similarity import PUBLISHED, SETS, similarity_cells

_PUBLISHED = {
    "CB": PUBLISHED["CB"][1],
    "SG": PUBLISHED["SG"][1],
    "Yu and Dredze CB": (65.68, 30.41, 70.39),
    "Faruqui CB": (66.15, 30.97, 69.97),
    "Faruqui SG": (65.97, 28.39, 68.02),
    "Kiela SG": (66.34, 26.25, 65.92),
    "CTCB": (70.01, 34.50, 71.30),
    "CTSG": (70.51, 35.26, 71.86),
}


def cells(data, size, seed, exclude=()):
    plain, ppdb = large_runs(data, size, seed).plain, data["lexicon/ppdb-xl.txt"]

    def retrofitted(start, method, **keywords):
        return Retrofitted(start, ppdb, settings(method=method, seed=seed, **keywords), exclude)

    complementary = retrofitted(plain, "complementary", update="advantage")
    control = retrofitted(plain, "complementary", update="none")
    rows = {
        "CB": Cbow(plain),
        "SG": plain,
        "Yu and Dredze CB": retrofitted(plain, "rcm"),
        "Faruqui CB": retrofitted(Cbow(plain), "graph"),
        "Faruqui SG": retrofitted(plain, "graph"),
        "Kiela SG": retrofitted(plain, "skipgram"),
        "CTCB": Cbow(complementary),
        "CTSG": complementary,
        "CB control": Cbow(control),
        "SG control": control,
    }
    if seed <= size.side_seeds:
        for name, start in default_rows(data, plain.text, size.dimensions, seed).items():
            rows[f"{name}, mixed"] = retrofitted(start, "mixed")
    return similarity_cells(data, rows)


def unseen_cells(data, size, seed):
    return cells(data, size, seed, exclude=tuple(data.similarity().values()))


_GAIN = beats("CTSG beats SG", SETS, ("CTSG", "SG"))
_CLAIMS = (
    _GAIN,
    beats("CTSG beats Faruqui SG", SETS, ("CTSG", "Faruqui SG")),
    beats("CTSG beats Kiela SG", SETS, ("CTSG", "Kiela SG")),
    beats("CTCB beats Faruqui CB", SETS, ("CTCB", "Faruqui CB")),
    beats("CTCB beats Yu and Dredze CB", SETS, ("CTCB", "Yu and Dredze CB")),
    beats("CTSG beats CTCB", SETS, ("CTSG", "CTCB")),
    _GAIN.against("**CTSG beats the control**", "SG control"),
    beats("", SETS, ("CTCB", "CB")).against("**CTCB beats the control**", "CB control"),
)
WHOLE = Table(
    name="table-2",
    cells=cells,
    seeds=lambda size: size.large_seeds,
    describe=lambda size: f"{size.on(size.large)}; PPDB XL",
    published=by_cell(SETS, _PUBLISHED),
    claims=_CLAIMS,
)
UNSEEN = Table(
    name="table-2-unseen",
    cells=unseen_cells,
    seeds=lambda size: size.large_seeds,
    describe=lambda size: f"{size.on(size.large)}; PPDB XL less every pair of the three test sets",
)
