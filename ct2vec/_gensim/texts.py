"""Takes a text in gensim's way, and turns it into the rows of a vocabulary that already exists."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._corpus import LINE_END, EncodedCorpus, Reading, Scan
from ct2vec._corpus.columns import column_cells, is_column
from ct2vec._corpus.sources import corpus_paths
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import InputError, option, spelled, warn
from ct2vec._files import StrPath
from ct2vec._gensim.errors import CorpusTypeError
from ct2vec._vectors.keyed_vectors import KeyedVectors

TokenLists = Iterable[Iterable[Any]]

# Up to this many tokens, looking each one up is quicker than starting a scan.
_SHORT_TEXT = 5000
_JOINED = ("TransformedCorpus", "_JoinedCorpus")  # what gensim's and our Phrases make of a text
_TABLE_PACKAGES = ("pyarrow", "polars", "datasets")


@dataclass(frozen=True, eq=False)
class Source:
    """Lists of tokens, or else a file."""

    sentences: Any
    path: StrPath | None

    @classmethod
    def of(cls, sentences: object, path: StrPath | None) -> Self:
        if (sentences is None) == (path is None):
            raise CorpusTypeError("give the text once: as lists of tokens, or as corpus_file")
        if isinstance(sentences, str | bytes | os.PathLike):
            raise CorpusTypeError(
                "the text must be lists of tokens, as in [text.split()]; "
                "give a file's name as corpus_file"
            )
        source = cls(sentences, path)
        if source.is_token_lists and not isinstance(sentences, Iterable):
            raise CorpusTypeError(
                f"the text must be lists of tokens, not {type(sentences).__name__}"
            )
        if path is not None and not corpus_paths(path):
            raise CorpusTypeError(f"corpus_file must be a file's name, not {type(path).__name__}")
        return source

    def is_same(self, other: Self) -> bool:
        return self.sentences is other.sentences and self.path is other.path

    def may_vary(self, *, has_callbacks: bool) -> bool:
        """Whether another pass could give other sentences, as one that shuffles them does."""
        if self.path is not None or isinstance(self.sentences, Iterator | EncodedCorpus):
            return False
        if type(self.sentences).__name__ in _JOINED and not has_callbacks:
            return replace(self, sentences=self.sentences.corpus).may_vary(has_callbacks=False)
        if type(self.sentences).__module__ == "gensim.models.word2vec":  # its readers of files
            return False
        is_stored = type(self.sentences) in (list, tuple) or hasattr(self.sentences, "__array__")
        return has_callbacks or (self.is_token_lists and not is_stored)

    @property
    def is_token_lists(self) -> bool:
        """Whether it is an iterable as gensim takes it, and not a file, a table or an array."""
        package = type(self.sentences).__module__.partition(".")[0]
        is_matrix = getattr(self.sentences, "ndim", 0) == 2
        return (
            self.path is None
            and not is_matrix
            and package not in _TABLE_PACKAGES
            and not isinstance(self.sentences, EncodedCorpus)
        )

    def scan(self, threads: int, wv: KeyedVectors | None = None) -> Scan:
        """Texts are split by the rule of ``wv``, and a file's digits are its ids if it has ids."""
        rule = SPACES if wv is None else wv._tokenizer
        if not self.is_token_lists:
            corpus = self.sentences if self.path is None else self.path
            # gensim takes the rows of any array for sentences, however few its columns.
            read = Reading if isinstance(corpus, np.ndarray) else Reading.of
            with _with_true_advice(InputError):
                scan = read(corpus, "utf-8", None).scan(threads, inherited=rule)
            if wv is not None and self.path is not None:
                scan.match_keys(wv.index_to_key)
            return scan
        sentences = _Counted(self.token_lists(rule))
        with _with_true_advice(CorpusTypeError):
            scan = Reading(sentences, "utf-8", None).scan(threads)
        if sentences.tokens > scan.token_count:
            warn(
                "a token that is empty, a line end or </s> is no word in ct2vec, and gets no "
                "vector; to keep such tokens, give them another spelling"
            )
        return scan

    def read(self, wv: KeyedVectors, threads: int) -> "EncodedText":
        """A short text costs nothing in proportion to the vocabulary."""
        source = self
        if self.is_token_lists:
            sentences = self.token_lists(wv._tokenizer)
            head, is_whole = _head(sentences)
            if is_whole and (text := _looked_up(head, wv.key_to_index)):
                return text
            if not isinstance(self.sentences, list | tuple):
                source = replace(self, sentences=chain(head, sentences))
        with source.scan(threads, wv) as scan:
            return source.encode(scan, wv)

    def encode(self, scan: Scan, wv: KeyedVectors) -> "EncodedText":
        sizes = scan.token_count, sentence_count(scan, self), scan.longest_sentence
        if scan.token_count >= len(wv):
            stream = scan.encode(wv.index_to_key)
            return EncodedText(stream.ids, stream.token_count, *sizes, stream.counts)
        words = [word for word in scan.first_seen().words if word in wv.key_to_index]
        rows = np.array([*map(wv.key_to_index.__getitem__, words), LINE_END], np.uint32)
        stream = scan.encode(words)
        return EncodedText(rows[np.minimum(stream.ids, len(words))], stream.token_count, *sizes)

    def token_lists(self, rule: Tokenizer) -> Iterator[Any]:
        """Each sentence, with a string turned into tokens. A column's empty cells have none."""
        sentences = self.sentences
        if is_column(sentences):
            sentences = ([] if c is None else c for c in column_cells(sentences, (0, 1), rule))
        return (
            tokens_of_string(each, rule) if isinstance(each, str) else each for each in sentences
        )


@contextmanager
def _with_true_advice(kind: type[InputError]) -> Iterator[None]:
    """A reader's message may name options, which gensim's signatures have no place for."""
    try:
        yield
    except InputError as error:
        if spelled(error, option) != str(error):
            where = "Such options belong to ct2vec.read_corpus, whose result can be the text here"
            raise kind(f"{error}. {where}") from None
        if isinstance(error, kind):
            raise
        raise kind(str(error)) from None


class _Counted:
    def __init__(self, sentences: Iterator[Any]) -> None:
        self._sentences, self.tokens = sentences, 0

    def __iter__(self) -> Iterator[Any]:
        for sentence in self._sentences:
            if isinstance(sentence, list | tuple):
                self.tokens += len(sentence)
            yield sentence


def tokens_of_string(sentence: str, rule: Tokenizer) -> list[str]:
    if rule.name != SPACES.name:
        return rule.split(sentence)
    warn(
        "a sentence is a string, so as in gensim its words are its characters; "
        "for words, pass sentence.split()"
    )
    return list(sentence)


@dataclass(frozen=True, eq=False)
class EncodedText:
    """A text as rows, with what gensim counts of it. Only ``ids`` leaves out unknown words."""

    ids: NDArray[np.uint32]
    known_tokens: int
    tokens: int
    sentences: int
    longest_sentence: int
    counts: NDArray[np.int64] | None = None
    """Each row's uses, for a long text."""

    def expected_kept(self, probabilities: NDArray[np.float64]) -> float:
        """The words that subsampling leaves, on average."""
        if self.counts is not None:
            return float(self.counts @ probabilities)
        return float(probabilities[self.ids[self.ids != LINE_END]].sum())


def sentence_count(scan: Scan, source: Source) -> int:
    """gensim counts an empty list, but not a file's empty line."""
    return scan.source_sentences if source.path is None else scan.line_count


def _head(sentences: Iterator[Any]) -> tuple[list[Any], bool]:
    """The first sentences, and whether they are all. They are copied, in case a list is reused."""
    head: list[Any] = []
    room = _SHORT_TEXT
    for sentence in sentences:
        if not isinstance(sentence, Sized) or isinstance(sentence, bytes) or len(sentence) >= room:
            return [*head, sentence], False
        head.append(list(sentence))  # type: ignore[call-overload]
        room -= len(sentence) + 1
    return head, True


def _looked_up(sentences: list[list[Any]], rows: Mapping[Any, int]) -> EncodedText | None:
    """None if a token cannot be looked up, which a scan explains."""
    ids: list[int] = []
    known = 0
    for sentence in sentences:
        try:
            found = [row for row in map(rows.get, sentence) if row is not None]
        except TypeError:
            return None
        if found:
            ids += found
            ids.append(LINE_END)
            known += len(found)
    lengths = list(map(len, sentences))
    return EncodedText(
        np.array(ids, np.uint32), known, sum(lengths), len(lengths), max(lengths, default=0)
    )


class Passes:
    """The text of each epoch. One that may vary is read again for each."""

    def __init__(
        self, first: EncodedText, source: Source, wv: KeyedVectors, threads: int, *, may_vary: bool
    ) -> None:
        self.text = first
        self.may_vary = may_vary
        self._read = partial(source.read, wv, threads)

    def ids_for(self, epoch: int) -> NDArray[np.uint32]:
        if epoch > 1 and self.may_vary:
            self.text = self._read()
        return self.text.ids
