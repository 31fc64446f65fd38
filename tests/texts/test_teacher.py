"""A pretrained model as the second learner."""

import sys
import types

import numpy as np
import pytest
from text_topics import Encoder, messages, precision

import ct2vec
from ct2vec.cli._train import main

TEXTS, _ = messages()
SMALL = {"vector_size": 16, "workers": 1}
GROUPS, GROUP_SIZE = 24, 12
WORDS = [f"w{number}" for number in range(GROUPS * GROUP_SIZE)]


def sentences(names=WORDS, count=3000):
    """A sentence has words of one group."""
    random = np.random.default_rng(0)
    numbers = GROUP_SIZE * random.integers(GROUPS, size=(count, 1))
    return np.array(names)[numbers + random.integers(GROUP_SIZE, size=(count, 8))].tolist()


def teacher_vectors():
    """They know the groups, and also that words 2n and 2n + 1 are twins, which no text shows."""
    random = np.random.default_rng(1)
    groups = random.standard_normal((GROUPS, 40)).repeat(GROUP_SIZE, axis=0)
    twins = random.standard_normal((len(WORDS) // 2, 40)).repeat(2, axis=0)
    wv = ct2vec.KeyedVectors(40)
    wv.add_vectors(WORDS, groups + 0.6 * twins + 0.1 * random.standard_normal(groups.shape))
    return wv


def train(corpus=None, **options):
    options = {"vector_size": 48, "workers": 1, "epochs": 3, "sample": 0} | options
    return ct2vec.train(corpus or sentences(), **options)


def twin_share(wv):
    return np.mean([wv.most_similar(w, topn=1)[0][0] == WORDS[n ^ 1] for n, w in enumerate(WORDS)])


def group_of(wv, word, names=WORDS):
    return names.index(wv.most_similar(word, topn=1)[0][0]) // GROUP_SIZE


@pytest.fixture(scope="module")
def taught():
    return train(teacher=teacher_vectors())


@pytest.fixture(scope="module")
def untaught():
    return train()


def test_words_learn_what_only_the_teacher_knows(taught, untaught):
    assert twin_share(taught.wv) > 0.9 > 0.3 > twin_share(untaught.wv)


def test_renamed_and_swapped_words_follow_the_corpus():
    names = list(WORDS)
    renamed, swapped = range(3, 288, 48), range(5, 144, 24)
    for number in renamed:
        names[number] = f"new{number}"
    for number in swapped:
        names[number], names[number + 144] = names[number + 144], names[number]
    wv = train(sentences(names), teacher=teacher_vectors()).wv
    changed = [*renamed, *swapped, *(number + 144 for number in swapped)]
    assert [group_of(wv, names[n], names) for n in changed] == [n // GROUP_SIZE for n in changed]
    forced = train(sentences(names), teacher=teacher_vectors(), teacher_weight=10).wv
    assert all(group_of(forced, names[n], names) != n // GROUP_SIZE for n in swapped)


def test_a_teacher_that_knows_nothing_does_no_harm():
    noise = ct2vec.KeyedVectors(40)
    noise.add_vectors(WORDS, np.random.default_rng(0).standard_normal((len(WORDS), 40)))
    wv = train(teacher=noise).wv
    assert [group_of(wv, word) for word in WORDS] == [n // GROUP_SIZE for n in range(len(WORDS))]


def test_a_weight_of_zero_leaves_the_vectors_untaught(untaught):
    wv = train(teacher=teacher_vectors(), teacher_weight=0).wv
    assert np.array_equal(wv.vectors, untaught.wv.vectors)


def test_the_command_takes_a_file_and_the_result_needs_none(taught, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    teacher_vectors().save_word2vec_format("teacher.txt")
    (tmp_path / "text").write_text("\n".join(map(" ".join, sentences())))
    line = "-train text -size 48 -threads 1 -iter 3 -sample 0 -teacher teacher.txt -output "
    assert main((line + "teacher.txt").split())
    assert not main((line + "v.ctv").split())
    (tmp_path / "teacher.txt").unlink()
    assert np.array_equal(ct2vec.load_vectors("v.ctv").vectors, taught.wv.vectors)


@pytest.mark.parametrize("options", [{"sg": 1}, {"sg": 0, "min_n": 2, "max_n": 3}])
def test_one_model_can_be_taught_too(options):
    assert twin_share(train(teacher=teacher_vectors(), **options).wv) > 0.9


def test_a_taught_model_continues_and_takes_a_lexicon(taught, tmp_path):
    taught.save(tmp_path / "m")
    more = [["fresh", *WORDS[:GROUP_SIZE]]] * 30
    wv = ct2vec.train(more, init_model=tmp_path / "m", workers=1).wv
    assert twin_share(wv) > 0.9
    assert group_of(wv, "fresh") == 0
    assert wv.n_similarity(["fresh"], WORDS[:GROUP_SIZE]) > 0.5
    better = ct2vec.specialize(taught, {"w0": ["w100"]}).wv
    assert better.similarity("w0", "w100") > taught.wv.similarity("w0", "w100") + 0.1
    assert twin_share(better) > 0.8


def test_texts_learn_which_words_mean_the_same():
    def topic(kinds):
        return kinds[:, 0]

    alone = ct2vec.train(TEXTS, recipe="texts", **SMALL).wv
    together = ct2vec.train(TEXTS, recipe="texts", teacher=Encoder(), **SMALL).wv
    assert precision(together, topic, top=170) > 0.95 > 0.8 > precision(alone, topic, top=170)


def test_the_teacher_is_not_asked_again_after_a_checkpoint(tmp_path):
    def stop(model, epoch):
        raise KeyboardInterrupt

    first, second = Encoder(), Encoder()
    options = SMALL | {"recipe": "texts", "checkpoint": tmp_path / "c"}
    with pytest.raises(KeyboardInterrupt):
        ct2vec.train(TEXTS, teacher=first, callbacks=[stop], **options)
    resumed = ct2vec.train(TEXTS, teacher=second, **options)
    assert first.texts
    assert not second.texts
    unbroken = ct2vec.train(TEXTS, teacher=Encoder(), **options | {"checkpoint": None})
    assert np.array_equal(resumed.wv.vectors, unbroken.wv.vectors)


def test_the_teacher_reads_only_a_sample_of_a_long_text(monkeypatch):
    monkeypatch.setattr("ct2vec._refining.refinement._MOST_TAUGHT_TOKENS", 2400)
    teacher = Encoder()
    ct2vec.train(TEXTS, recipe="texts", teacher=teacher, **SMALL)
    assert sum(" " in text for text in teacher.texts) == 200


def unread():
    pytest.fail("the text was read")
    yield


@pytest.mark.parametrize(
    ("teacher", "message"),
    [("missing.bin", "missing.bin"), ("some/model", r"\[teacher\]"), (3, "object with encode")],
)
def test_a_missing_teacher_is_told_before_the_text_is_read(teacher, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ct2vec.Error, match=message):
        ct2vec.train(unread(), teacher=teacher)


def test_a_named_model_runs_no_remote_code_and_fails_in_one_line(monkeypatch):
    def load(name, trust_remote_code=True):
        raise OSError(f"no {name}, trusted: {trust_remote_code}\nand much more")

    module = types.SimpleNamespace(SentenceTransformer=load)
    monkeypatch.setitem(sys.modules, "sentence_transformers", module)
    with pytest.raises(ct2vec.Error, match=r"\(no some/model, trusted: False\)"):
        ct2vec.train(unread(), teacher="some/model")


@pytest.mark.parametrize(
    ("encode", "message"),
    [
        (lambda texts: [[1.0, 2.0]], "a row of numbers for each"),
        (lambda texts: texts, "a row of numbers for each"),
        (lambda texts: np.full((len(texts), 3), np.nan), "nan or inf"),
        (lambda texts: np.zeros((len(texts), 3)), "none of the text's words"),
    ],
)
def test_a_teacher_with_wrong_answers_is_an_error(encode, message):
    with pytest.raises(ct2vec.InputError, match=message):
        train(teacher=types.SimpleNamespace(encode=encode))


@pytest.mark.slow
def test_a_real_transformer_joins_words_that_the_texts_keep_apart():
    pytest.importorskip("sentence_transformers")
    name = "sentence-transformers/all-MiniLM-L6-v2"
    wv = ct2vec.train(TEXTS, recipe="texts", teacher=name, vector_size=32).wv
    assert wv.most_similar_to_given("password", ["passcode", "debit", "abroad"]) == "passcode"
    assert precision(wv, lambda kinds: kinds[:, 0], top=150) > 0.85
