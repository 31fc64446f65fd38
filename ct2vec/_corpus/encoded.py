"""A text that has been read once, and can be kept, saved and trained on any number of times.

Its file has the tensors ``ids``, ``counts`` and ``words``, and the rule that split the text.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import LINE_END
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._corpus.vocabulary import Vocabulary
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.packed_words import pack_words, unpack_words
from ct2vec._row_blocks import row_blocks
from ct2vec._storage.container import Container, open_container
from ct2vec._storage.tensors import Tensors, damaged


class EncodedCorpus:
    """A text as counted words and a memory-mapped stream of their numbers.

    It comes from ``ct2vec.read_corpus``. ``train`` takes it in place of text, with any
    ``min_count``, and gives the same result. Iterating over it gives each sentence as a list.

    Example:
        >>> corpus = ct2vec.read_corpus([["a", "b", "a"]])
        >>> corpus.words, corpus.token_count, len(corpus)
        (['a', 'b'], 3, 1)
    """

    _tokenizer = SPACES

    def __init__(
        self, vocabulary: Vocabulary, ids: NDArray[np.uint32], tokenizer: Tokenizer = SPACES
    ) -> None:
        self._tokenizer = tokenizer
        self.words = vocabulary.words
        """Every word or id of the text, by falling count, with ties in the order of first use."""
        self.counts = vocabulary.counts
        """How often each word occurs, as a read-only array."""
        self.ids = ids
        """The text as indices into ``words``, with 2**32 - 1 after each sentence; read-only."""
        self.counts.flags.writeable = False

    @property
    def token_count(self) -> int:
        """The number of words in the text."""
        return int(self.counts.sum())

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.ids) - self.token_count

    def __iter__(self) -> Iterator[list[Any]]:
        sentence: list[Any] = []
        for part in row_blocks(self.ids):
            for index in self.ids[part].tolist():
                if index == LINE_END:
                    yield sentence
                    sentence = []
                else:
                    sentence.append(self.words[index])

    def __repr__(self) -> str:
        return (
            f"EncodedCorpus<{self.token_count} tokens of {len(self.words)} words, "
            f"{len(self)} sentences>"
        )

    def save(self, path: StrPath) -> None:
        """Write the corpus, for ``read_corpus``, ``train`` and ``ct2vec-train -train``.

        Args:
            path: The file to write, by convention ``NAME.ctc``. It takes 4 bytes a token.

        Raises:
            OutputError: The file cannot be written.

        Example:
            >>> ct2vec.read_corpus("corpus.txt").save("corpus.ctc")
        """
        tensors: Tensors = {"counts": self.counts, "ids": self.ids, "words": pack_words(self.words)}
        Container(tensors, self._tokenizer.metadata).write(resolve_path(path), "ct2vec-corpus")


def open_encoded(path: StrPath) -> EncodedCorpus:
    """Check the whole file. The ids stay mapped."""
    name, content = display_name(path), open_container(path, "ct2vec-corpus")
    try:
        words = unpack_words(content.tensors["words"])
        counts, ids = content.tensor("counts", "<i8", None), content.tensor("ids", "<u4", None)
    except (KeyError, ValueError) as error:
        raise damaged(name, "a tensor is missing, or cannot be read") from error
    blocks = [ids[part] for part in row_blocks(ids)]
    tokens = sum(np.count_nonzero(each < len(words)) for each in blocks)
    ends = sum(np.count_nonzero(each == LINE_END) for each in blocks)
    is_text = tokens + ends == len(ids) and (ids[-1:] == LINE_END).all()
    fit = len(counts) == len(words) == len(set(words)) and counts.sum(dtype=np.float64) == tokens
    if not (is_text and fit) or (counts < 1).any():
        raise damaged(name, "its counts are not those of its text")
    return EncodedCorpus(
        Vocabulary(words, np.array(counts)), ids, Tokenizer.from_metadata(content.metadata)
    )
