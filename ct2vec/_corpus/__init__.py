"""Text in; a vocabulary and a memory-mapped stream of token ids out."""

from ct2vec._core_text import LINE_END
from ct2vec._corpus.scan import Scan, scan_corpus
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
    "Scan",
    "TokenStream",
    "Vocabulary",
    "corpus_paths",
    "merge_vocabularies",
    "read_vocabulary",
    "scan_corpus",
    "write_vocabulary",
]
