import shlex

import numpy as np
import pytest
from lexicon_data import random_vectors, saved

import ct2vec
from ct2vec._vectors.formats import read_vectors, write_vectors
from ct2vec.cli import _main, _train

WORDS = ["Turkey", "turkey", "hen", "b52"]
NAMES = [f"w{n}" for n in range(60)]
GROUPS = [NAMES[first : first + 4] for first in range(0, 40, 4)]
TEXT = np.random.default_rng(0).choice(NAMES, (800, 10)).tolist()
TRAIN = "-train text -min-count 1 -sample 0 -size 16 -threads 1 -lexicon groups -output out"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of small files, and gives its status and all it printed."""
    monkeypatch.chdir(tmp_path)
    random_vectors(WORDS).save_word2vec_format("v.bin", binary=True)
    saved(tmp_path, "hen turkey\nb52 hen \x1b[2J\n", "birds")
    saved(tmp_path, "".join(" ".join(words) + "\n" for words in TEXT), "text")
    lines = [f"{word} {' '.join(group)}\n" for group in GROUPS for word in group]
    saved(tmp_path, "".join(lines), "groups")

    def run(line):
        arguments = shlex.split(line)
        status = (
            _train.main(arguments) if line[0] == "-" else _main.main(["specialize", *arguments])
        )
        return status, "".join(capsys.readouterr())

    return run


def test_specialize_writes_what_python_gives_and_reports_coverage(command):
    status, printed = command("v.bin --lexicon birds --output out")
    assert status == 0
    assert "birds (list): coverage 75%, 3 of 4 words; pairs 2; no vector for '\\x1b[2J'" in printed
    new = ct2vec.load_vectors("out")
    assert new.index_to_key == WORDS
    assert np.array_equal(new.vectors, ct2vec.specialize("v.bin", "birds").wv.vectors)


@pytest.mark.parametrize(
    ("source", "layout", "rest", "expected"),
    [
        ("in", "binary", "out", "binary"),
        ("in", "native", "out", "native"),
        ("in", "glove", "out.txt", "glove"),
        ("in.bin", "text", "out.bin", "text"),
        ("in.bin", "binary", "out.txt", "text"),
        ("in.bin", "binary", "out.bin --format glove", "glove"),
    ],
)
def test_the_layout_is_kept_unless_another_is_asked_for(command, source, layout, rest, expected):
    write_vectors(source, WORDS, random_vectors(WORDS).vectors, layout)
    assert command(f"{source} --lexicon birds --method graph -o {rest}")[0] == 0
    assert read_vectors(rest.split()[0]).layout == expected


def test_a_saved_model_gives_ctsg_and_ctcb(command):
    model = ct2vec.train(TEXT, recipe="paper", vector_size=8, workers=1)
    model.save("model")
    line = "model --method complementary --lexicon groups -o sg.bin --output-cb cb.txt"
    assert command(line)[0] == 0
    expected = ct2vec.specialize(model, "groups", method="complementary")
    assert ct2vec.load_vectors("sg.bin").vectors == pytest.approx(expected.wv.vectors, abs=1e-5)
    assert ct2vec.load_vectors("cb.txt").vectors == pytest.approx(expected.wv_cb.vectors, abs=1e-5)


def test_columns_are_named_for_one_file_or_for_each(command, tmp_path):
    saved(tmp_path, "Prompt,Opposite,Same\nhen,b52,turkey\n", "a:b.csv")
    status, printed = command("v.bin --lexicon a:b.csv -o out")
    assert (status, "with the option --columns" in printed) == (1, True)
    line = "v.bin --lexicon a:b.csv --columns word,antonym,synonym -o out"
    assert "pairs 1, antonyms 1" in command(line)[1]
    assert "must say which" in command(f"{line} --lexicon birds")[1]
    line = "v.bin --lexicon a:b.csv birds --columns a:b.csv:word=Prompt,synonym=Same -o out"
    printed = command(f"{line} --columns birds:word,antonym")[1]
    assert "a:b.csv (list): coverage 100%, 3 of 3 words; pairs 1, antonyms 1" in printed
    assert "birds (list): coverage 100%, 3 of 3 words; antonyms 2" in printed
    assert "once for each file" in command(f"{line} --columns word,antonym")[1]


def test_exclusions_repeat(command, tmp_path):
    saved(tmp_path, "w0 w1 5\nw0 w9 1\n", "first")
    saved(tmp_path, "w4,w5\n", "second")
    saved(tmp_path, "w8\r\n", "words")
    random_vectors(NAMES).save("v.ctv")
    line = "v.ctv --lexicon groups --exclude first --exclude second --exclude-words words -o out"
    assert "pairs 55, excluded 5" in command(line)[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("v.bin -o out", "name a file with --lexicon"),
        ("v.bin --lexicon birds -o birds", "both an input and an output"),
        ("v.bin --lexicon birds -o v.bin", "both an input and an output"),
        ("v.bin --lexicon birds groups -o out", "groups has no pair of which both words"),
        ("v.bin --lexicon birds -o out --output-cb cb", "add --method complementary"),
        ("v.bin --lexicon birds -o out --method rcm --aim similarity", "--aim has no effect"),
        ("-train text -joint all -output out", "-joint has no effect without a lexicon"),
        ("v.bin --lexicon birds -o out --one-way", "--one-way has no effect"),
        ("-train text -one-way 1 -output out", "-one-way has no effect without a lexicon"),
        ("-train text -columns word,word -output out", "-columns has no effect"),
        (TRAIN + " -joint some", "-joint is 'some'; choose from sampled, all"),
        (TRAIN + " -lexicon birds", "birds has no pair of which both words"),
        (TRAIN + " -save-vocab groups", "both an input and an output"),
        ("-train no-text -lexicon nothing -output out", "cannot read nothing"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(command, tmp_path, line, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, printed = command(line)
    assert status != 0
    assert message in printed.splitlines()[-1]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def gap(vectors):
    """How much closer the words of a group are than those of two groups."""
    rows = vectors[NAMES[:40]]
    rows = rows - rows.mean(axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return np.mean((rows[::4] * rows[1::4]).sum(1)) - np.mean((rows[:-4] * rows[4:]).sum(1))


@pytest.mark.parametrize("model", ["-cbow 0", "-cbow 1", "-recipe paper", "-recipe fused"])
@pytest.mark.parametrize("joint", ["sampled", "all"])
def test_joint_training_learns_what_only_the_lexicon_says(command, model, joint):
    status, printed = command(f"{TRAIN} {model} -joint {joint}")
    assert status == 0
    assert "groups (list): coverage 100%, 40 of 40 words; pairs 60" in printed
    assert gap(ct2vec.load_vectors("out")) > 0.2


def test_joint_training_from_python(command, tmp_path):
    def train(**keywords):
        return ct2vec.train(TEXT, sg=1, vector_size=16, sample=0, workers=1, **keywords).wv

    sampled = train(lexicon="groups")
    assert gap(train()) < 0.2 < gap(sampled)
    assert not np.array_equal(train(lexicon="groups", joint="all").vectors, sampled.vectors)
    excluded = train(lexicon=["groups", {"w50": "w51"}], exclude=saved(tmp_path, "w51 w50\n"))
    assert np.array_equal(excluded.vectors, sampled.vectors)


def test_joint_training_takes_named_columns_and_one_way_lists(command, tmp_path):
    def train(lexicon, **keywords):
        settings = {"sg": 1, "vector_size": 16, "sample": 0, "min_count": 1, "workers": 1}
        return ct2vec.train("text", lexicon=lexicon, **settings, **keywords).wv.vectors

    one_way = train({"w0": ["w1"]}, one_way=True)
    both_ways = train({"w0": ["w1"]})
    assert np.array_equal(train({"w0": ["w1"], "w1": ["w0"]}, one_way=True), both_ways)
    assert not np.array_equal(one_way, both_ways)
    assert not np.array_equal(one_way, train({"w1": ["w0"]}, one_way=True))

    saved(tmp_path, "w1,w9,w0\nw3,w9,w2\n", "groups")
    saved(tmp_path, "5 w2 w3\n", "test")
    columns = {"groups": "synonym,skip,word", "test": "score,word,word"}
    assert np.array_equal(train("groups", exclude="test", columns=columns), both_ways)
    flags = "-columns groups:synonym,skip,word -exclude test -columns test:score,word,word"

    def written(rest):
        assert command(f"{TRAIN} -cbow 0 {rest}")[0] == 0
        return (tmp_path / "out").read_bytes()

    named = written(f"-one-way 1 {flags}")
    saved(tmp_path, "word2,word1\nw1,w0\n", "groups")
    assert written("-one-way 1") == named != written("")


def test_a_checkpoint_of_another_lexicon_is_refused(command, tmp_path):
    line = f"{TRAIN} -cbow 0 -iter 1 -checkpoint state"
    assert command(line)[0] == 0
    saved(tmp_path, "w0 w1\n", "groups")
    assert "another lexicon" in command(line)[1]
