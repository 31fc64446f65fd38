"""What the corpus tests share: generated texts, and what they mean in plain Python."""

import bz2
import gzip
import lzma
import re
from collections import Counter
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st

from ct2vec._corpus import LINE_END, Reading, blocks

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

COMPRESSORS = {".txt": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}

# A word of up to 11 bytes is its own key, and a longer one is hashed.
_AWKWARD = ["a", "b", "</s>", "</s>x", "é", "語" * 40, "n\xa0b", "\v\f", "\x85\u2028", "\x1f!"]
_AWKWARD += ["x" * size + end for size in (7, 8, 10, 11, 15) for end in "ab"]
words = st.sampled_from(_AWKWARD) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0 \t\r\n\ufeff"), min_size=1, max_size=5
)
_gaps = st.sampled_from([" ", " ", " ", "\t", "  ", "\n", "\r\n", "\r", "\n\n", " \n "])
texts = st.builds(
    lambda start, pairs, end: start + "".join(word + gap for word, gap in pairs) + end,
    st.just("") | _gaps,
    st.lists(st.tuples(words, _gaps), max_size=30),
    st.just("") | words,
)
block_sizes = st.sampled_from([1, 2, 7, 64, 1 << 20])


def blocks_of(size):
    return mock.patch.object(blocks, "BLOCK_BYTES", size)


def saved(folder, data, name="corpus.txt"):
    path = folder / name
    data = data.encode() if isinstance(data, str) else data
    path.write_bytes(COMPRESSORS.get(path.suffix, bytes)(data))
    return path


def split_at(end, items):
    runs = [[]]
    for item in items:
        if item == end:
            runs.append([])
        else:
            runs[-1].append(item)
    return runs


def sentences_in(text):
    tokens = re.findall(r"[^ \t]+", re.sub(r"[\r\n]", " </s> ", text))
    return [sentence for sentence in split_at("</s>", tokens) if sentence]


def counts_in(sentences):
    return Counter(word for sentence in sentences for word in sentence).most_common()


def decoded(stream, words):
    *sentences, rest = split_at(LINE_END, stream.ids.tolist())
    assert not rest
    return [[words[index] for index in sentence] for sentence in sentences]


def listed(vocabulary):
    return list(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True))


def scan_corpus(
    corpus, threads, encoding="utf-8", scratch_dir=None, chosen=None, column=None, **options
):
    return Reading(corpus, encoding, scratch_dir, chosen, column).scan(threads, **options)


def read(corpus, threads=1, **options):
    """The corpus's sentences, once every figure of its scan is checked against them."""
    with scan_corpus(corpus, threads=threads, **options) as scan:
        vocabulary = scan.vocabulary(1)
        stream = scan.encode(vocabulary.words)
    sentences = decoded(stream, vocabulary.words)
    assert listed(vocabulary) == counts_in(sentences)
    assert stream.counts.tolist() == vocabulary.counts.tolist()
    assert scan.token_count == stream.token_count == sum(map(len, sentences))
    assert scan.line_count == len(sentences)
    return sentences
