"""Every row of the papers' tables, on a tiny data folder in which words fall into topics."""

import lzma
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest
from reproduce import markdown
from reproduce.cache import Cache
from reproduce.claims import beats, judge
from reproduce.command import main
from reproduce.data import SIMILARITY_FILES, Data, Lines, source
from reproduce.results import Results, Table
from reproduce.runs import COMPLEMENTARY, CONTROL, small_runs
from reproduce.sizes import PAPER, SMALL, WIKI_2M, WIKI_17M, Classifier
from reproduce.tables import TABLES

import ct2vec

TOPICS = [[f"{topic}{letter}" for letter in "abcdefgh"] for topic in ("sea", "sky", "oak", "ink")]
FIRST_LINES = replace(WIKI_2M, tokens=3000)
TINY = replace(
    SMALL,
    small=FIRST_LINES,
    kiela=WIKI_17M,
    after_task=FIRST_LINES,
    held_out_tokens=500,
    dimensions=8,
    kiela_dimensions=8,
    wiki_sample=0,
    classifiers=dict.fromkeys(SMALL.classifiers, Classifier("logistic", 30, 20)),
    small_seeds=2,
    large_seeds=1,
    kiela_seeds=1,
)


def write_data(folder):
    draw = random.Random(0)

    def write(name, lines):
        path, text = folder / name, "".join(f"{line}\n" for line in lines).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lzma.compress(text, preset=0) if name.endswith(".xz") else text)

    def sentence(topic):
        return " ".join(draw.choices(topic, k=10))

    for name in PAPER.large.files:
        write(f"corpus/{name}", (sentence(draw.choice(TOPICS)) for _ in range(600)))
    pairs = [f"{a[0]} {b[i]} {int(a is b)}" for a in TOPICS for b in TOPICS for i in (2, 3)]
    for name in SIMILARITY_FILES.values():
        write(f"similarity/{name}", pairs)
    others = [TOPICS[i:] + TOPICS[:i] for i in range(4)]
    write("synonym/wordnet-mc.txt", (" | ".join([t[0][0], *(w[1] for w in t)]) for t in others))
    write("lexicon/ppdb-xl.txt", (" ".join(topic) for topic in TOPICS))
    entries = (f"{topic[0]}|1\n(noun)|{'|'.join(topic[1:])}" for topic in TOPICS)
    write("lexicon/th_en_US_v2.dat.xz", ["UTF-8", *entries])
    write("lexicon/usf/pairs", (f"{t[0]} {word}".upper() for t in TOPICS for word in t[1:]))
    for part in "train", "test":
        lines = [f"{topic[0]}\t{sentence(topic).title()}." for topic in TOPICS[:2] * 200]
        for name in TINY.classifiers:  # alike, so that the cache does their work once
            write(f"classify/{name.lower()}.{part}.tsv.xz", lines)
    rows = (f"{word} {i} 1 {j / 99}" for i, t in enumerate(TOPICS) for j, word in enumerate(t))
    write("glove.txt", rows)


def reproduce(folder, *flags):
    places = [folder / "data", "--cache", folder / "cache", "--page", folder / "page.md"]
    main([*map(str, places), *map(str, flags)], {"tiny": TINY})
    return (folder / "page.md").read_text("utf-8")


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproduce")
    write_data(folder / "data")
    glove = dict.fromkeys(
        ["wiki-2m", "wiki-17m", "20NG", "ATIS", "TREC", "IMDB"], folder / "data/glove.txt"
    )
    flags = [word for pair in glove.items() for word in ("--glove", *pair)]
    teacher = str(folder / "data/glove.txt")
    flags += ["--teacher", teacher]
    data, cache = Data(folder / "data", glove, teacher), Cache(folder / "cache")
    return SimpleNamespace(
        folder=folder, flags=flags, data=data, cache=cache, page=reproduce(folder, *flags)
    )


@pytest.mark.parametrize("name", TABLES)
def test_every_row_of_the_paper_is_run_and_every_claim_judged(done, name):
    results = Results(TABLES[name], done.data, TINY, done.cache)
    for cell in [*results.found, *TABLES[name].published]:
        assert results.values(cell)
    for claim in TABLES[name].claims:
        assert judge(claim, results).seeds
    assert done.page.split(f"<!-- {name} -->")[1].startswith("\nRun: ")
    at_full_size = TABLES[name].cells(done.data, PAPER, 5)
    assert all(cell in at_full_size or "GloVe" in cell[0] for cell in results.found)


def test_the_figures_are_those_of_the_vectors(done):
    model = ct2vec.train(
        done.data.wiki(FIRST_LINES).path(done.cache),
        recipe="paper",
        vector_size=8,
        sample=0,
        ct_epochs=0,
        seed=2,
        workers=1,
    )
    score = ct2vec.evaluate_vectors(model.wv_cb, "similarity", done.data.similarity()["MEN"].path)
    table = Results(TABLES["table-1-small"], done.data, TINY, done.cache)
    figure = Results(TABLES["figure-3"], done.data, TINY, done.cache)
    assert table.values(("CB", "MEN"))[2] == 100 * score.value > 70
    assert figure.values(("CB plain, training", 3))[2] == -model.history[2].loss_cb
    assert (done.folder / "page-figure-3.png").read_bytes().startswith(b"\x89PNG")


def test_the_control_differs_only_in_the_update(done):
    runs = small_runs(done.data, TINY, 1)
    ours, control = runs.from_pretrained(COMPLEMENTARY), runs.from_pretrained(CONTROL)
    assert replace(ours, settings=control.settings) == control
    assert set(control.settings) - set(ours.settings) == {("update", "none")}


def test_no_lexicon_of_the_synonym_test_keeps_its_answers(done):
    cells = TABLES["kiela-tables"].cells(done.data, TINY, 1)
    tested = [work for (_, column), work in cells.items() if column == "Synonyms"]
    assert [work.vectors.exclude for work in tested[1:9]] == [(tested[0].test,)] * 8


def test_a_second_run_repeats_only_what_is_missing(done, capsys):
    lost = TABLES["table-2"].cells(done.data, TINY, 1)["CTSG", "MEN"]
    done.cache.path("results", lost).rename(done.cache.path("results", lost).with_suffix(".part"))
    flags = "--tables", "table-1-large", "table-2", *done.flags
    assert "| CTSG | not run (70.51) |" in reproduce(done.folder, *flags, "--page-only")
    capsys.readouterr()
    assert reproduce(done.folder, *flags) == done.page
    runs = [line for line in capsys.readouterr().err.splitlines() if line.startswith("[")]
    assert [line.partition("] ")[2] for line in runs] == ["table-2, seed 1: CTSG, MEN"]


def test_a_missing_file_is_named_before_any_work(tmp_path):
    write_data(tmp_path / "data")
    (tmp_path / "data/classify/r8.test.tsv.xz").unlink()
    with pytest.raises(SystemExit, match=r"r8\.test\.tsv\.xz is missing"):
        reproduce(tmp_path)
    assert not (tmp_path / "cache").exists()


def test_held_out_lines_follow_the_corpus_and_the_cache_goes_by_contents(tmp_path):
    for name, text in {"a": "1 2\n3 4\n5 6\n7\n", "b": "1 2\n3 4\n5 6\n7\n", "c": "1 2\n"}.items():
        (tmp_path / name).write_text(text)
    a, b, c = (Lines((source(tmp_path / name),), 0, 3) for name in "abc")
    assert list(a.lines()) == ["1 2\n"]
    assert list(replace(a, start=3, stop=6).lines()) == ["3 4\n", "5 6\n"]
    assert a.path(Cache(tmp_path)) == b.path(Cache(tmp_path)) != c.path(Cache(tmp_path))


def results_with(gains, **more):
    """Those of a table whose paper found a gain of 2."""
    table = Table(
        name="table",
        cells=lambda data, size, seed: {("new", "x"): (seed, 1), ("old", "x"): (seed, 0)},
        seeds=lambda size: len(gains),
        describe=lambda size: size.name,
        published={("new", "x"): 12, ("old", "x"): 10},
        claims=(beats("New beats old", ["x"], ("new", "old")),),
        scale=1,
    )

    def result(work):
        seed, is_new = work
        extra = {name: [is_new * value for value in values] for name, values in more.items()}
        return {"value": 10 * seed + is_new * gains[seed - 1], **extra}

    return Results(table, None, SMALL, SimpleNamespace(result=result))


@pytest.mark.parametrize(
    ("results", "verdict"),
    [
        (results_with([1.9, 2, 2.1]), "| +2.0 | +2.0 | +1.8 to +2.2 | holds |"),
        (results_with([0.9, 1, 1.1]), "| holds, but smaller |"),
        (results_with([-0.1, 0, 0.1]), "| does not hold |"),
        (results_with([-1, 1, 3]), "| cannot be told |"),
        (results_with([5]), "| +5.0 |  | cannot be told (one seed) |"),
        (results_with([2], partitions=[1, 3] * 5), "| +1.2 to +2.8 | holds (one seed) |"),
    ],
)
def test_verdicts(results, verdict):
    assert markdown.block(results).endswith(verdict)


def test_a_block_says_what_was_run_and_what_was_not():
    block = markdown.block(results_with([1, 1, 1]))
    assert block.startswith("Run: small. Seeds: 3.\n\nNot run (`SIZE=paper`): paper.")
    assert "| new | 21.0 ± 10.0 (12) |" in block
