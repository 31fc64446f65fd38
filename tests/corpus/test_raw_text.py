"""Splitting raw text by a rule or a function, and what a model keeps of that."""

import copy
import json
import pickle
import re
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from corpus_texts import block_sizes, blocks_of, read, saved, seeded
from hypothesis import given
from hypothesis import strategies as st
from topic_runs import matrices, sentences, train

import ct2vec
from ct2vec._core.text import MAX_WORD_BYTES
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._corpus.unicode_words import normalized
from ct2vec.cli import _main, _train

WORDS = Tokenizer.of("words")
CLEAN = sentences(count=200)
RAW = [f"{words[0].upper()}, {' '.join(words[1:])}." for words in CLEAN]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("raw").write_text("\n".join(RAW))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Hello," she said -- (twice)!', "hello she said twice"),
        ("Don't, don\u2019t; the dogs' 'bowl'", "don't don't the dogs bowl"),
        ("U.S.A. at 3.14, 1,000 or 1, 2; b52 a,b 1.a", "u.s.a at 3.14 1,000 or 1 2 b52 a b 1 a"),
        (
            "well-known new_york _italic_ a__b ___ wait...no",
            "well known new_york italic a__b wait no",
        ),
        ("Cafe\u0301 CAFÉ ﬁn Ｆｕｌｌ Straße", "café café fin full straße"),
        ("co\u00adop\u200e a\u00a0b c\u200bd \ufeffe", "coop a b c d e"),
        ("हिन्दी भाषा। क़िला, நன்றி!", "हिन्दी भाषा क\u093cिला நன்றி"),
        ("ΟΔΟΣ, Привет… İstanbul", "οδος привет istanbul"),
        ("مَرْحَبًا، שָׁלוֹם 한국어.", unicodedata.normalize("NFC", "مَرْحَبًا שָׁלוֹם 한국어")),
        ("東京でコーヒーabc ｶﾞｽ", "東 京 で コーヒー abc ガス"),
        ('צה"ל, צה\u05f4ל "שלום" ג\u05f3 ג\' a"b', "צה\"ל צה\"ל שלום ג' ג' a b"),
        ("love\ufe0f love🏽 1\ufe0f\u20e3 葛\U000e0100 a\u034fb \u3164", "love love 1 葛 ab"),
        (
            "Ինչպե\u055eս ⓐⓑ カ\u309b 1\u20442 \U00017000\U00017001",
            "ինչպես ab ガ 1\u20442 \U00017000 \U00017001",
        ),
        ("a:b 1;2 1\uff0c2 10\u202fkm", "a b 1 2 1 2 10 km"),
        ("ok👍 $5 €6 ™ \u0301 </s>", "ok 5 6 s"),
    ],
)
def test_the_words_of_many_scripts(tmp_path, text, expected):
    assert WORDS.split(text) == expected.split()
    assert read(saved(tmp_path, text), chosen=WORDS) == [expected.split()]


@seeded
@given(
    st.text(
        st.sampled_from("aAΣ1.'_ \n\r\u0301é語カ") | st.characters(codec="utf-8", min_codepoint=1)
    ),
    block_sizes,
    st.integers(1, 3),
)
def test_files_texts_and_functions_agree_on_any_threads(tmp_path_factory, text, size, threads):
    lines = [line.decode() for line in text.encode().splitlines()]
    expected = list(filter(None, map(WORDS.split, lines)))
    path = saved(tmp_path_factory.getbasetemp(), text)
    with blocks_of(size):
        for rule in (WORDS, Tokenizer.of(WORDS.split)):
            assert read(path, threads, chosen=rule) == expected
            assert read(iter(lines), threads, chosen=rule) == expected


@seeded
@given(st.text("aBéя1٣אבカー語の한ⓐ'\u2019\".,·-!\u05f4\u2044 \u0301\u00ad\ufe0f🏽", max_size=60))
def test_the_boundaries_are_those_of_a_librarys_segmenter(text):
    """The characters on which the manual says that they differ are left out."""
    segments = pytest.importorskip("uniseg.wordbreak").words(text)
    words = [each for each in segments if any(c.isalnum() or c == "ⓐ" for c in each)]
    assert WORDS.split(text) == list(map(normalized, words))


@pytest.mark.parametrize("rule", ["words", str.split])
@pytest.mark.parametrize(
    "fault", [b"\xe9 ", b"\xed\xa0\x80", b"\xc0\xa0", b"\xf8\x80\x80\x80", b"\0"]
)
def test_undecodable_text_names_its_line(tmp_path, rule, fault):
    with blocks_of(4), pytest.raises(ct2vec.InputError, match=r"line 4: .*-encoding"):
        read(saved(tmp_path, b"a b\r!\nc d\r\n, " + fault), 2, chosen=Tokenizer.of(rule))


@pytest.mark.parametrize("word", ["x" * (MAX_WORD_BYTES + 1), "カ" * 2**21, "ﷺ" * 2**16], ids=len)
def test_a_run_of_letters_over_the_limit(tmp_path, word):
    with pytest.raises(ct2vec.InputError, match="limit of 1 MiB"):
        read(saved(tmp_path, word), chosen=WORDS)


@pytest.mark.parametrize("piece", ["我们，你好。", "カナ、a.b", "ab,", "。"], ids=len)
def test_a_long_line_without_spaces_reads_as_the_same_text_does(tmp_path, piece):
    text = "x" + piece * (3_200_000 // len(piece.encode()))
    for rule in "words", WORDS.split:
        (words,) = ct2vec.read_corpus(saved(tmp_path, text), tokenize=rule)
        assert words == WORDS.split(text)


def test_a_run_of_marks_is_normalised_in_short_pieces(monkeypatch):
    normalize, seen = unicodedata.normalize, []
    monkeypatch.setattr(unicodedata, "normalize", lambda f, s: seen.append(s) or normalize(f, s))
    (word,) = WORDS.split("q" + "\u0301\u0323" * 5000)
    assert sorted(word) == sorted("q" + "\u0301\u0323" * 5000)
    assert max(map(len, re.findall("[\u0301\u0323]+", seen[0]))) <= 64


def test_vectors_keep_the_edition_of_the_rule_that_spelled_their_words():
    text = 'צה"ל love\ufe0f צה\u05f4ל'
    words = ["צה", "ל", "love\ufe0f", "צה\u05f4ל"]
    old = ct2vec.load_model(Path(__file__).with_name("first-words.ct2vec"))
    assert sorted(old.wv.index_to_key) == sorted(words)
    old.wv.save("v.ctv")
    for wv in old.wv, ct2vec.load_vectors("v.ctv"), pickle.loads(pickle.dumps(old.wv)):
        assert np.array_equal(wv.embed([text]), wv.embed([words]))
    for rule in None, "words":
        more = ct2vec.train(iter([text]), init_model=old, tokenize=rule)
        assert more.wv.index_to_key == old.wv.index_to_key
    new = train([text], tokenize="words").wv
    new.save("v.ctv")
    for wv in ct2vec.load_vectors("v.ctv"), pickle.loads(pickle.dumps(new)):
        assert np.array_equal(wv.embed([text]), wv.embed([['צה"ל', "love", 'צה"ל']]))


@pytest.mark.parametrize("texts", [["raw", "more text"], ["raw", "ra?"], ["", "raw"], ["ra?"]])
def test_a_text_is_not_taken_for_the_file_of_its_name(texts):
    assert list(ct2vec.read_corpus(texts, tokenize="spaces")) == [t.split() for t in texts if t]
    assert len(ct2vec.read_corpus(["raw", "r*"], tokenize="words")) == 2 * len(RAW)


def test_half_a_surrogate_pair_is_replaced_with_one_warning():
    texts = ["a\ud83d b", "c \udc4d"]
    lists = [text.split() for text in texts]
    Path("t.jsonl").write_text("".join(json.dumps({"t": t, "l": t.split()}) + "\n" for t in texts))
    for corpus, column in ("t.jsonl", "t"), ("t.jsonl", "l"), (texts, None), (lists, None):
        with pytest.warns(ct2vec.InputWarning, match=r"(line|sentence) 1.* half a") as told:
            read = ct2vec.read_corpus(corpus, column=column, tokenize="spaces")
        assert (list(read), len(told)) == ([["a\ufffd", "b"], ["c", "\ufffd"]], 1)


def test_fasttexts_commands_split_where_it_does():
    Path("t").write_bytes(b"ika\ftako\vebi\0kani ika\n\f\n" * 5)
    assert not _main.main(["skipgram", "-input", "t", "-output", "m", "-bucket", "9", "-dim", "4"])
    assert ct2vec.load_vectors("m.vec").index_to_key == ["</s>", "ika", "tako", "ebi", "kani"]
    Path("t").write_text("ika tako\n" * 5, "utf-16-le")
    assert _main.main(["skipgram", "-input", "t", "-output", "m"])


def test_every_door_gives_the_model_of_the_clean_text():
    expected = matrices(train(CLEAN))
    assert _main.main(["encode", "raw", "--tokenize", "words", "-o", "raw.ctc"]) == 0
    models = [train(each, tokenize="words") for each in ("raw", ["raw"], RAW, iter(RAW), "raw.ctc")]
    flags = "-train raw -tokenize words -save-model m -size 12 -min-count 1 -sample 0 -threads 1"
    assert _train.main(flags.split()) == 0
    for model in [*models, train("raw.ctc"), ct2vec.load_model("m")]:
        assert (matrices(model), model.wv.tokenize) == (expected, "words")
    assert _main.main(["phrases", "-train", "raw", "-tokenize", "words", "-output", "joined"]) == 0
    assert [line.split() for line in Path("joined").read_text().splitlines()] == CLEAN


def test_the_rule_is_kept_by_files_and_by_what_is_made_of_the_vectors():
    model = train("raw", tokenize="words")
    model.save("model")
    model.wv.save("v.ctv")
    Path("lexicon").write_text("a0 b0\n")
    for line in (
        "convert model converted.ctv",
        "specialize v.ctv --lexicon lexicon --method graph --output better.ctv",
        "combine v.ctv model --output both.ctv",
    ):
        assert _main.main(line.split()) == 0
    for name in ("model", "v.ctv", "converted.ctv", "better.ctv", "both.ctv"):
        assert ct2vec.load_vectors(name).tokenize == "words", name
    made = (
        model.wv_cb,
        model.wv.vectors_for_all(["a0"]),
        ct2vec.align_vectors(model.wv, model.wv).wv,
    )
    assert {each.tokenize for each in made} == {"words"}
    for start in ({"init_model": "model"}, {"init_vectors": "v.ctv"}):
        for corpus in ("raw", CLEAN):
            more = train(corpus, **start).wv
            assert (len(more), more.tokenize) == (30, "words")
    assert len(train("raw", init_model="model", tokenize="spaces").wv) == 90


def test_a_function_must_be_given_again_after_a_file():
    def segment(text):
        return [*WORDS.split(text), " "]

    model = train("raw", tokenize=segment)
    assert matrices(model) == matrices(train(CLEAN))
    assert len(train("raw", init_model=model).wv) == 30
    assert copy.deepcopy(model.wv).tokenize is segment
    model.save("model")
    with pytest.raises(ct2vec.SettingsError, match=r"split by the function .*segment"):
        train("raw", init_model="model")
    assert len(train("raw", init_model="model", tokenize=segment).wv) == 30
    for wv in (ct2vec.load_vectors("model"), pickle.loads(pickle.dumps(model.wv))):
        with pytest.raises(ct2vec.SettingsError, match="give it again"):
            wv.embed(RAW)
        wv.tokenize = segment
        assert np.array_equal(wv.embed(RAW), model.wv.embed(CLEAN))


def test_the_hint_comes_once_and_only_for_raw_text(recwarn):
    Path("story").write_text("It was good. It was good, and it was long. A long, long film.\n")
    Path("cased").write_text("It was Mr. Smith , and it was Mr Good . The end of the film .\n")
    train("cased")
    train("story", tokenize="spaces")
    train([Path("story").read_text().split()])
    assert not recwarn
    for start in (train, ct2vec.read_corpus):
        start("story")
        assert "set tokenize to words" in str(recwarn.pop().message)
        assert not recwarn


@pytest.mark.parametrize(
    ("corpus", "tokenize", "message"),
    [
        ("raw", "word", "choose spaces or words"),
        ("raw", str.lower, "must return a list"),
        ("raw", lambda _: [0.5], "raw, line 1 has the float"),
        (["missing.txt"], "words", "cannot read missing.txt"),
        (["raw", "missing"], None, "cannot read missing"),
        (CLEAN, "words", "list of tokens already"),
        (np.eye(3, dtype=int), "words", "no effect on ids"),
        (["a b", ["c"]], "words", "sentence 2 .*texts come before it"),
        (["a b", "c\0"], "words", "sentence 2 .*NUL"),
        (["a b", "c\udce8"], "spaces", "sentence 2 .*surrogate"),
    ],
)
def test_mistakes(corpus, tokenize, message):
    with pytest.raises(ct2vec.Error, match=message):
        train(corpus, tokenize=tokenize)


def test_an_encoded_corpus_is_not_split_again():
    corpus = ct2vec.read_corpus(CLEAN)
    for start in (train, ct2vec.read_corpus):
        with pytest.raises(ct2vec.SettingsError, match="encoded already"):
            start(corpus, tokenize="words")
    with pytest.warns(ct2vec.InputWarning, match="may not match"):
        train(corpus, init_model=train("raw", tokenize="words"))
