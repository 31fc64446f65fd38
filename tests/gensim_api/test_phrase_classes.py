"""Phrases and FrozenPhrases against gensim's."""

import pickle

import gensim
import pytest
from gensim_texts import SENTENCES

import ct2vec
from ct2vec._corpus import blocks, phrases

TEXT = [*SENTENCES[:200], [], ["a0"], ["a1_a2", "a0", "a0", "a1", "a2_a3", "a1"]]


def by_count(worda_count, wordb_count, bigram_count, len_vocab, min_count, corpus_word_count):
    return bigram_count


@pytest.mark.parametrize(
    "keywords",
    [
        {"threshold": 0.5, "min_count": 2},
        {"threshold": 0.2, "scoring": "npmi", "delimiter": " "},
        {"threshold": 3, "scoring": by_count},
        {"threshold": 0.5, "min_count": 1, "connector_words": ["a0", "a1", "b0", "c5"]},
    ],
    ids=["default", "npmi", "function", "connectors"],
)
def test_counts_scores_and_joins_are_gensims(keywords, monkeypatch, tmp_path):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 300)
    monkeypatch.setattr(phrases, "_PART_TOKENS", 500)
    ours, theirs = (kind(TEXT, **keywords) for kind in (ct2vec.Phrases, gensim.models.Phrases))
    for model in (ours, theirs):
        model.add_vocab(iter(SENTENCES[200:300]))
    assert (ours.vocab, ours.corpus_word_count) == (theirs.vocab, theirs.corpus_word_count)
    assert ours.export_phrases() == theirs.export_phrases() != {}
    for mine, other in ((ours, theirs), (ours.freeze(), theirs.freeze())):
        mine.save(tmp_path / "phrases")
        loaded = ct2vec.Phrases.load(tmp_path / "phrases")
        for twin in (mine, loaded, pickle.loads(pickle.dumps(mine))):
            assert type(twin) is type(mine)
            assert list(twin[TEXT]) == list(other[TEXT]) != TEXT
            assert twin.find_phrases(TEXT) == other.find_phrases(TEXT)
    assert list(ct2vec.Phraser(theirs)[TEXT]) == list(theirs.freeze()[TEXT])


def test_joined_sentences_are_a_text_for_the_next_step():
    bigrams = ct2vec.Phrases(TEXT, min_count=2, threshold=0.5).freeze()
    joined = bigrams[TEXT]
    assert (len(joined), joined[1], list(joined[:1])) == (203, bigrams[TEXT[1]], [bigrams[TEXT[0]]])
    assert list(bigrams[iter(TEXT)]) == list(joined)
    assert ct2vec.Phrases(joined).vocab == gensim.models.Phrases(joined).vocab
    assert bigrams.phrasegrams.keys() & ct2vec.Word2Vec(joined, vector_size=4).wv.index_to_key
    assert ct2vec.ENGLISH_CONNECTOR_WORDS == gensim.models.phrases.ENGLISH_CONNECTOR_WORDS


def test_no_text_gives_no_phrases(tmp_path):
    ct2vec.Phrases([[]]).freeze().save(tmp_path / "phrases")
    assert ct2vec.Phraser.load(tmp_path / "phrases")[["a", "b"]] == ["a", "b"]


def test_the_rarest_keys_are_forgotten():
    small, whole = ct2vec.Phrases(TEXT, max_vocab_size=100), ct2vec.Phrases(TEXT).vocab
    assert 80 < len(small.vocab) <= 100
    assert small.vocab == {key: n for key, n in whole.items() if n >= small.min_reduce}


def test_a_scoring_function_without_a_name_is_given_again(tmp_path):
    def local(worda_count, wordb_count, bigram_count, len_vocab, min_count, corpus_word_count):
        return 11

    ct2vec.Phrases([["a", "b"]], scoring=local).save(path := tmp_path / "phrases")
    with pytest.raises(ct2vec.InputError, match="scoring="):
        ct2vec.Phrases.load(path)
    assert ct2vec.Phrases.load(path, scoring=local)[["a", "b"]] == ["a_b"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"min_count": 0}, "min_count"),
        ({"threshold": 0}, "above 0"),
        ({"scoring": "npmi"}, "from -1 to 1"),
        ({"scoring": len}, "function of worda_count"),
        ({"delimiter": b"_"}, "give a str"),
        ({"sentences": [[1, 2]]}, "made of strings"),
    ],
)
def test_mistakes_are_named(keywords, message):
    with pytest.raises(ct2vec.Error, match=message):
        ct2vec.Phrases(**keywords)
