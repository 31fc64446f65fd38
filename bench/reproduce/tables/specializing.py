"""Kiela et al., tables 1 and 2 and figure 1: a thesaurus or association norms, used three ways."""

from dataclasses import replace

from ..claims import beats
from ..results import Table, by_cell
from ..runs import default_rows
from ..scores import TextScore, WordScore, labelled_texts
from ..vectors import Retrofitted, Trained, settings

LEXICONS = {"Norms": "lexicon/usf", "Thesaurus": "lexicon/th_en_US_v2.dat.xz"}
_QUESTIONS = "synonym/wordnet-mc.txt"
ITERATIONS = (1, 2, 5, 10, 20)
DASHED = ("Skip-gram", "Joint-Norms-Sampled", "Joint-Thesaurus-All")
# The paper's last two columns are TOEFL and RCV1.
_PUBLISHED = by_cell(
    ("SimLex", "MEN", "Synonyms", "R8"),
    {
        "Skip-gram": (31, 68, 77.50, 83.96),
        "Fit-Norms": (8, 14, None, None),
        "Fit-Thesaurus": (26, 14, None, None),
        "Joint-Norms-Sampled": (43, 72, 78.75, 84.46),
        "Joint-Norms-All": (42, 67, 66.25, 84.82),
        "Joint-Thesaurus-Sampled": (38, 69, 81.25, 83.90),
        "Joint-Thesaurus-All": (44, 60, 80.00, 83.56),
        "GB-Retrofit-Norms": (32, 71, 80.00, 80.58),
        "GB-Retrofit-Thesaurus": (38, 68, 83.75, 80.24),
        "SG-Retrofit-Norms": (35, 71, 80.00, 84.56),
        "SG-Retrofit-Thesaurus": (47, 69, 88.75, 84.55),
    },
)


def _rows(data, size, seed):
    plain = _plain(data, size, seed)
    rows = {"Skip-gram": plain}
    for lexicon in LEXICONS:
        rows[f"Fit-{lexicon}"] = _retrofitted(data, plain, lexicon, "fit", seed)
        for rule in "sampled", "all":
            rows[f"Joint-{lexicon}-{rule.title()}"] = replace(
                plain,
                settings=settings(**dict(plain.settings), joint=rule),
                lexicon=data[LEXICONS[lexicon]],
                exclude=(data[_QUESTIONS],),
                saved=False,
            )
        rows[f"GB-Retrofit-{lexicon}"] = _retrofitted(data, plain, lexicon, "graph", seed)
        rows[f"SG-Retrofit-{lexicon}"] = _retrofitted(data, plain, lexicon, "skipgram", seed)
    return rows


def cells(data, size, seed):
    found, classifier = {}, size.classifiers["R8"]
    texts = labelled_texts(data, "R8", classifier)
    rows = _rows(data, size, seed)
    if seed <= size.side_seeds:
        rows |= default_rows(data, data.wiki(size.kiela), size.kiela_dimensions, seed)
    for row, vectors in rows.items():
        found |= _correlations(data, row, vectors)
        if not row.startswith("Fit"):  # which the paper's table 2 leaves out
            found[row, "Synonyms"] = WordScore(vectors, "synonyms", data[_QUESTIONS])
            found[row, "R8"] = TextScore(vectors, texts, classifier, seed)
    return found


def iteration_cells(data, size, seed):
    rows, found = _rows(data, size, seed), {}
    for row in DASHED:
        found |= _correlations(data, row, rows[row])
    for lexicon in LEXICONS:
        for count in ITERATIONS:
            vectors = _retrofitted(data, rows["Skip-gram"], lexicon, "skipgram", seed, count)
            found |= _correlations(data, f"{lexicon} × {count}", vectors)
    return found


def _plain(data, size, seed):
    model = {"method": "word2vec", "sg": 1, "hs": 1, "negative": 0, "epochs": 1}
    sizes = {"vector_size": size.kiela_dimensions, "sample": size.wiki_sample}
    return Trained(data.wiki(size.kiela), settings(**model, **sizes, seed=seed))


def _retrofitted(data, plain, lexicon, method, seed, iterations=1):
    chosen = settings(method=method, epochs=iterations, seed=seed)
    return Retrofitted(plain, data[LEXICONS[lexicon]], chosen, (data[_QUESTIONS],))


def _correlations(data, row, vectors):
    tests = data.similarity()
    return {
        (row, name): WordScore(vectors, "similarity", tests[name]) for name in ("SimLex", "MEN")
    }


_WAYS = ("Joint-{}-Sampled", "Joint-{}-All", "GB-Retrofit-{}", "SG-Retrofit-{}")


def _pairs(ahead, behind, ways=_WAYS):
    """For each way, its row with the lexicon ``ahead`` and with ``behind``, or else skip-gram."""
    return [(way.format(ahead), way.format(behind) if behind else "Skip-gram") for way in ways]


def _describe(size):
    return size.on(size.kiela, size.kiela_dimensions)


_NOT_GRAPH = [way for way in _WAYS if not way.startswith("GB")]
TABLE = Table(
    name="kiela-tables",
    cells=cells,
    seeds=lambda size: size.kiela_seeds,
    describe=lambda size: f"{_describe(size)}; R8: {size.classifiers['R8'].describe()}",
    published=_PUBLISHED,
    claims=(
        beats("The thesaurus raises SimLex", ["SimLex"], *_pairs("Thesaurus", None)),
        beats("The norms raise MEN", ["MEN"], *_pairs("Norms", None)),
        beats("The thesaurus beats the norms on SimLex", ["SimLex"], *_pairs("Thesaurus", "Norms")),
        beats("The norms beat the thesaurus on MEN", ["MEN"], *_pairs("Norms", "Thesaurus")),
        beats(
            "Skip-gram beats fitting a lexicon alone",
            ["SimLex", "MEN"],
            *(("Skip-gram", f"Fit-{lexicon}") for lexicon in LEXICONS),
        ),
        beats(
            "Sampled beats All with the norms on MEN",
            ["MEN"],
            ("Joint-Norms-Sampled", "Joint-Norms-All"),
        ),
        beats(
            "All beats Sampled with the thesaurus on SimLex",
            ["SimLex"],
            ("Joint-Thesaurus-All", "Joint-Thesaurus-Sampled"),
        ),
        beats(
            "SG retrofitting beats GB on SimLex and MEN",
            ["SimLex", "MEN"],
            *((f"SG-Retrofit-{lexicon}", f"GB-Retrofit-{lexicon}") for lexicon in LEXICONS),
        ),
        beats("The thesaurus helps with synonyms", ["Synonyms"], *_pairs("Thesaurus", None)),
        beats(
            "With it, SG retrofitting beats joint learning on synonyms",
            ["Synonyms"],
            *(("SG-Retrofit-Thesaurus", way.format("Thesaurus")) for way in _WAYS[:2]),
        ),
        beats("The norms help with topics, GB aside", ["R8"], *_pairs("Norms", None, _NOT_GRAPH)),
        beats(
            "The norms beat the thesaurus on topics, GB aside",
            ["R8"],
            *_pairs("Norms", "Thesaurus", _NOT_GRAPH),
        ),
    ),
)
FIGURE = Table(
    name="kiela-figure-1",
    cells=iteration_cells,
    seeds=lambda size: size.kiela_seeds,
    describe=_describe,
    # The figure's points that the paper also gives as numbers.
    published={
        ("Thesaurus × 1", "SimLex"): _PUBLISHED["SG-Retrofit-Thesaurus", "SimLex"],
        ("Thesaurus × 5", "SimLex"): 53,
    },
    claims=(
        beats(
            "Five passes over the thesaurus beat one on SimLex",
            ["SimLex"],
            ("Thesaurus × 5", "Thesaurus × 1"),
        ),
        beats("Five also beat twenty", ["SimLex"], ("Thesaurus × 5", "Thesaurus × 20")),
        beats(
            "Two to ten passes over the norms beat joint learning on MEN",
            ["MEN"],
            *((f"Norms × {count}", "Joint-Norms-Sampled") for count in (2, 5, 10)),
        ),
    ),
)
