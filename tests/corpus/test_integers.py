"""Integer ids train as their digits would, and stay integers."""

from pathlib import Path

import numpy as np
import pytest
from corpus_texts import block_sizes, blocks_of, read, scan_corpus, seeded
from hypothesis import given
from hypothesis import strategies as st
from topic_runs import matrices, train

import ct2vec
from ct2vec.cli import _main, _train

# Each id is also the row of another, so taking one for the other shows.
WALKS = np.random.default_rng(0).integers(20, size=(200, 6))
DIGITS = WALKS.astype(str).tolist()
ids = st.sampled_from([0, 1, 10, 13, int.from_bytes(b"</s>", "little"), 2**63 - 1])


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@seeded
@given(
    st.lists(st.lists(ids | st.integers(-(2**63), 9)))
    | st.lists(st.lists(ids | st.integers(0, 2**64 - 1))),
    block_sizes,
    st.sampled_from([list, tuple, iter]),
)
def test_lists_keep_their_ids(sentences, size, kind):
    with blocks_of(size):
        assert read(map(kind, sentences), 2) == list(filter(None, sentences))


@pytest.mark.parametrize("size", [1, 32, 100, 1 << 20])
@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.asfortranarray,
        lambda walks: walks.astype(">u2"),
        lambda walks: walks.astype(np.int8),
        lambda walks: walks.astype(object),
        list,
        lambda walks: [list(row) for row in walks],
    ],
)
def test_arrays_and_their_rows_and_scalars(form, size):
    with blocks_of(size):
        sentences = read(form(WALKS[:9]))
    assert sentences == WALKS[:9].tolist()
    assert {type(each) for sentence in sentences for each in sentence} == {int}


def test_many_distinct_ids_in_one_giant_sentence():
    walk = np.arange(2**18) * 2**40 % (2**62 - 1)
    assert read(walk[None]) == read([walk]) == [walk.tolist()]


def test_padding_is_left_out():
    padded = np.array([[3, 4, -1], [-1, -1, -1], [5, 3, 4]])
    for form in (np.ma.asarray, list):
        assert read(form(np.ma.masked_equal(padded, -1))) == [[3, 4], [5, 3, 4]]
    assert read(padded) == [[3, 4], [5, 3, 4]]
    assert read(padded[:, ::-1]) == [[4, 3], [4, 3, 5]]
    for ids in [[3, -1, 4], [5, 3, -1]], [[-2, 4, -1]]:
        assert read(np.array(ids)) == ids


def test_shares_of_an_array():
    parts = [read(WALKS[:7], share=(rank, 3)) for rank in range(3)]
    assert parts == [WALKS[:2].tolist(), WALKS[2:4].tolist(), WALKS[4:7].tolist()]


@pytest.mark.parametrize("size", [1, 1 << 20])
@pytest.mark.parametrize("kind", [int, str])
def test_the_sources_own_sentences_and_the_longest_are_counted(kind, size):
    sentences = [list(map(kind, each)) for each in ([], [], [1, 2], [], [1, 2, 3], [4], [])]
    with blocks_of(size), scan_corpus(sentences, threads=2) as scan:
        assert (scan.source_sentences, scan.line_count, scan.longest_sentence) == (7, 3, 3)


def test_a_line_end_in_a_token_is_not_one_of_the_sources_sentences():
    with scan_corpus([["a", "\n", "b"]], threads=1) as scan:
        assert (scan.source_sentences, scan.line_count) == (1, 2)


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([[1], [], [2, "3"]], "sentence 3 .* the str '3', but the tokens before it are integers"),
        ([["a"], ["b", 7]], "sentence 2 .* the int 7, but the tokens before it are strings"),
        ([[1, 2.0]], "the float 2.0"),
        ([[1, True]], "the bool True"),
        ([[2**64]], "64-bit"),
        ([[-(2**63) - 1]], "64-bit"),
        ([[-1], [2**63]], "sentence 2 .*64-bit"),
        ([[2**63], [-1]], "sentence 2 .*64-bit"),
        (np.arange(4), "sentence 1 .*in a row of an array"),
        (np.zeros((2, 2)), "array of float64"),
    ],
)
def test_mistakes_name_their_place(corpus, message):
    with pytest.raises(ct2vec.InputError, match=message):
        read(corpus)


def test_ids_train_as_their_digits_do_and_stay_integers_in_every_file():
    model, digits = train(WALKS, save_vocab="vocabulary"), train(DIGITS)
    keys = list(map(int, digits.wv.index_to_key))
    assert matrices(model) == matrices(digits)
    model.save("model")
    ct2vec.read_corpus(WALKS).save("walks.ctc")
    assert list(ct2vec.read_corpus("walks.ctc")) == WALKS.tolist()
    for again in (
        ct2vec.load_model("model"),
        train("walks.ctc"),
        train(WALKS, read_vocab="vocabulary"),
        train(WALKS, checkpoint="checkpoint"),
        train(WALKS, checkpoint="checkpoint"),
    ):
        assert again.wv.index_to_key == keys
        assert matrices(again) == matrices(model)
    assert ct2vec.load_vectors("model").most_similar(7) == model.wv.most_similar(7)


def test_the_commands_take_an_encoded_corpus_of_ids():
    ct2vec.read_corpus(WALKS).save("walks.ctc")
    assert _train.main(["-train", "walks.ctc", "-output", "v", "-cbow", "0"]) == 0
    assert sorted(ct2vec.load_vectors("v", integer_keys=True).index_to_key) == list(range(20))
    assert _main.main(["phrases", "--train", "walks.ctc", "--output", "joined"]) == 0
    assert np.array_equal(np.loadtxt("joined"), WALKS)


def test_digits_continue_a_model_of_ids_and_ids_one_of_digits():
    Path("digits").write_text("\n".join(map(" ".join, [*DIGITS, ["1", "-99"]])))
    ids = [*WALKS.tolist(), [1, -99]]
    for first, same, other in ((WALKS, ids, "digits"), (DIGITS, "digits", ids)):
        expected, found = (train(text, init_model=train(first)) for text in (same, other))
        assert found.wv.index_to_key == expected.wv.index_to_key
        assert matrices(found) == matrices(expected)
    model = ct2vec.Word2Vec(WALKS, min_count=1, sample=0)
    model.build_vocab(corpus_file="digits", update=True)
    assert model.wv.index_to_key[-1] == -99
    assert model.train(corpus_file="digits", total_words=9, epochs=1)[0] == WALKS.size + 2


def test_continuing_keeps_rows_and_refuses_the_other_kind():
    model = train(WALKS)
    more = train(WALKS + 15, init_model=model)
    assert more.wv.index_to_key[:20] == model.wv.index_to_key
    assert sorted(more.wv.index_to_key[20:]) == list(range(20, 35))
    assert more.wv.get_vecattr(16, "count") == np.isin(WALKS, (1, 16)).sum()
    with pytest.raises(ct2vec.InputError, match="corpus holds words, and init_model holds integer"):
        train([*DIGITS, ["007"]], init_model=model)
    with pytest.raises(ct2vec.InputError, match="init_model holds words, and the corpus holds int"):
        train(WALKS, init_model=train([*DIGITS, ["ika"]]))
    Path("words").write_text("1 5\nika 4\n")
    with pytest.raises(ct2vec.InputError, match="lists the word 'ika'"):
        train(WALKS, read_vocab="words")


def test_text_files_of_vectors_and_lexicons_name_ids_by_their_digits():
    train(WALKS, seed=5).wv.save_word2vec_format("start")
    Path("lexicon").write_text("3 4\n4 3\n")
    for keywords in ({"init_vectors": "start"}, {"lexicon": "lexicon"}):
        assert matrices(train(WALKS, **keywords)) == matrices(train(DIGITS, **keywords))
