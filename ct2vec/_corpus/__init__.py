"""Text in; a vocabulary and a memory-mapped stream of token ids out.

On one machine::

    with reading.scan(threads) as scan:
        vocabulary = scan.vocabulary(min_count, max_words)
        stream = scan.encode(vocabulary.words)

On a cluster, where every rank names the same files in the same order::

    with reading.scan(threads, share=(rank, rank_count)) as scan:
        parts = ...  # on one rank: each rank's scan.first_seen(), in rank order
        vocabulary = merge_vocabularies(parts).pruned(min_count, max_words)  # sent to all
        stream = scan.encode(vocabulary.words)

That vocabulary is one machine's, ties included. The ranks' ``scan.token_count`` and
``stream.counts`` add up to one machine's, and a rank with an empty share has an empty stream.
"""

from ct2vec._core.text import LINE_END
from ct2vec._corpus.encoded import EncodedCorpus
from ct2vec._corpus.reading import Reading, read_corpus
from ct2vec._corpus.scan import Scan
from ct2vec._corpus.sources import Corpus, corpus_paths
from ct2vec._corpus.stream import TokenStream
from ct2vec._corpus.vocabulary import (
    Vocabulary,
    merge_vocabularies,
    read_vocabulary,
    write_vocabulary,
)

__all__ = [
    "LINE_END",
    "Corpus",
    "EncodedCorpus",
    "Reading",
    "Scan",
    "TokenStream",
    "Vocabulary",
    "corpus_paths",
    "merge_vocabularies",
    "read_corpus",
    "read_vocabulary",
    "write_vocabulary",
]
