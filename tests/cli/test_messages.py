"""Whatever a name or a word holds, what is printed of it is short and stays text."""

import io

import pytest
from word_vectors import at_angles, written

import ct2vec
from ct2vec._machine.cores import checked_threads, usable_cores
from ct2vec.cli import _main, _train

ODD = "a\x1b]0;x\x07\x9b\u202e\r"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "neighbors {}.missing king",
        "neighbors {} king",
        "neighbors {} {}x",
        "neighbors {} --{}",
        "info {}",
        "align {} {}",
        "combine {} {} -o {}/v",
        "convert {} {}.odd",
        "encode {}.missing -o out",
        "evaluate {} --similarity {}",
        "plot {} king -o {}",
        "train -train {}.missing -output v",
        "train -train {} -output {}.txt -min-count 1 -size 2",
    ],
)
def test_no_command_prints_an_escape(tmp_path, capfd, line):
    written(tmp_path / ODD, f"king 1 2\n{ODD}s 3 4\nking 5 6\n")
    arguments = [each.replace("{}", ODD) for each in line.split()]
    _train.main(arguments[1:]) if arguments[0] == "train" else _main.main(arguments)
    said = "".join(capfd.readouterr())
    assert said.strip()
    assert said.replace("\n", "").isprintable()


def test_nor_does_an_error_or_a_warning_in_python(tmp_path):
    with pytest.raises(ct2vec.InputError) as error:
        ct2vec.load_vectors(ODD)
    with pytest.warns(ct2vec.InputWarning) as warned:
        ct2vec.load_vectors(written(tmp_path / ODD, "king 1 2\nking 5 6\n"))
    for message in error.value, warned[0].message:
        assert r"a\x1b]0;x\x07\x9b\u202e\r" in str(message)


@pytest.mark.parametrize("kind", [bytes, bytearray, bytes.decode])
def test_content_in_the_place_of_a_name_is_told(kind):
    for content in b"2 2\nika 1 2\ntako 3 4\n", b"ika 1 2 " * 100_000:
        with pytest.raises(ct2vec.InputError, match=r"^.{1,200}io\.BytesIO"):
            ct2vec.KeyedVectors.load_word2vec_format(kind(content))
    assert len(ct2vec.load_vectors(io.BytesIO(b"2 2\nika 1 2\ntako 3 4\n"))) == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda long: at_angles(king=0)[long],
        lambda long: at_angles(king=0).most_similar("king", indexer=long),
        lambda long: at_angles(king=0).evaluate_word_pairs(long),
        lambda long: at_angles(king=0).save(long),
        ct2vec.load_model,
        ct2vec.train,
    ],
)
def test_a_message_is_short_whatever_it_quotes(call):
    with pytest.raises(ct2vec.Error) as error:
        call("x" * 1_000_000)
    assert len(str(error.value)) < 500


def test_minus_one_is_all_the_cores_at_every_door(tmp_path):
    assert checked_threads(-1) == usable_cores()
    written(tmp_path / "text", "ika tako ebi\n" * 20)
    written(tmp_path / "lexicon", "ika tako\n")
    wv = ct2vec.train(ct2vec.read_corpus("text", workers=-1), workers=-1, sample=0).wv
    assert len(ct2vec.specialize(wv, "lexicon", workers=-1).wv) == 3
    assert _train.main(["-train", "text", "-output", "v", "-sample", "0", "-threads", "-1"]) == 0
    for line in (
        "encode text -o text.ctc --threads -1",
        "specialize v --lexicon lexicon -o better --threads -1",
        "skipgram -input text -output fast -bucket 10 -t 0 -thread -1",
    ):
        assert _main.main(line.split()) == 0
    with pytest.raises(ct2vec.SettingsError, match="workers is -2"):
        ct2vec.train("text", workers=-2)


def test_a_plot_has_no_empty_boxes(tmp_path, capsys):
    # Of matplotlib's own fonts, only STIX has the script letter. None has a private character.
    written(tmp_path / "v", "\U0001d49c 1 2\n\U0010fffd 3 4\n")
    assert _main.main(["plot", "v", "\U0001d49c", "-n", "0", "-o", "a.png"]) == 0
    assert _main.main(["plot", "v", "\U0001d49c", "-o", "b.svg"]) == 0
    assert not capsys.readouterr().err
    assert _main.main(["plot", "v", "\U0001d49c", "-o", "b.png"]) == 1
    assert "write a .svg file" in capsys.readouterr().err
