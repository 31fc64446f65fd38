"""Takes documents in gensim's way, and turns them into the rows of words and tags."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import repeat
from typing import IO, Any, NamedTuple, TypeGuard

import numpy as np

from ct2vec._corpus import Scan
from ct2vec._corpus.documents import DocumentScan, Tagging
from ct2vec._corpus.token_lists import described
from ct2vec._corpus.tokenizers import SPACES, Tokenizer
from ct2vec._errors import InputError, warn
from ct2vec._files import StrPath, display_name, open_input
from ct2vec._gensim.errors import CorpusTypeError
from ct2vec._gensim.texts import EncodedText, Source, tokens_of_string
from ct2vec._vectors.keyed_vectors import KeyedVectors

_FORM = "TaggedDocument(words, tags)"


class TaggedDocument(NamedTuple):
    """A document for ``Doc2Vec``. Any object with these two attributes serves as well.

    Example:
        >>> ct2vec.TaggedDocument(["a", "small", "text"], ["first"]).tags
        ['first']
    """

    words: Sequence[Any]
    """Its tokens."""
    tags: Sequence[Any]
    """Strings, or integers from 0. Each tag gets a vector, and documents may share a tag."""

    def __str__(self) -> str:
        return f"{type(self).__name__}<{self.words}, {self.tags}>"


class TaggedLineDocument:
    """The lines of a UTF-8 file as documents, split at white space and tagged with 0, 1, 2...

    Args:
        source: The file's name, or an open file that can seek.

    Raises:
        InputError: While it is read, the file is missing or is not UTF-8.

    Example:
        >>> next(iter(ct2vec.TaggedLineDocument("corpus.txt"))).tags
        [0]
    """

    def __init__(self, source: StrPath | IO[Any]) -> None:
        self.source = source

    def __iter__(self) -> Iterator[TaggedDocument]:
        with ExitStack() as stack:
            if isinstance(file := self.source, str | os.PathLike):
                name, file = display_name(file), stack.enter_context(open_input(file))
            else:
                name = "the file"
                file.seek(0)
            for number, line in enumerate(file):
                yield TaggedDocument(_text_of(line, name, number).split(), [number])


def _text_of(line: str | bytes, name: str, number: int) -> str:
    try:
        text = line if isinstance(line, str) else line.decode()
    except UnicodeDecodeError:
        raise InputError(f"{name}, line {number + 1:,}, is not UTF-8; save it so") from None
    if "\0" in text:
        raise InputError(f"{name}, line {number + 1:,}, has a NUL; save it as UTF-8 text")
    if "\r" in text.strip():  # an editor shows two lines, so either numbering could be meant
        raise InputError(f"{name}, line {number + 1:,}, has a lone CR; end lines with LF or CRLF")
    return text if number else text.removeprefix("\ufeff")


@dataclass(frozen=True, eq=False)
class DocumentSource(Source):
    """Documents, or else a file with one on each line."""

    owner: Any
    """The model, whose ``dv`` has the rows of the tags."""

    @classmethod
    def checked(cls, documents: object, path: object, owner: Any) -> "DocumentSource":
        if (documents is None) == (path is None):
            raise CorpusTypeError(f"give the text once: as a list of {_FORM}, or as corpus_file")
        if isinstance(path, str | os.PathLike):
            return cls(None, path, owner)
        if path is not None:
            raise CorpusTypeError(f"corpus_file must be a file's name, not {type(path).__name__}")
        if isinstance(documents, str | bytes) or not isinstance(documents, Iterable):
            raise CorpusTypeError(
                f"the documents are {described(documents)}; give a list of {_FORM}, "
                "or a file's name as corpus_file"
            )
        return cls(documents, None, owner)

    def may_vary(self, *, has_callbacks: bool) -> bool:
        is_file = type(self.sentences).__name__ == TaggedLineDocument.__name__  # or gensim's
        return not is_file and super().may_vary(has_callbacks=has_callbacks)

    def scan(self, threads: int, wv: KeyedVectors | None = None) -> DocumentScan:
        documents = self.sentences if self.path is None else TaggedLineDocument(self.path)
        tagging, rule = Tagging(), SPACES if wv is None else wv._tokenizer
        sentences = tagging.sentences(_words_and_tags(documents, rule))
        scan = DocumentScan(Source(sentences, None).scan(threads, wv), tagging)
        try:
            _make_plain(tagging)
        except InputError:
            scan.close()
            raise
        return scan

    def read(self, wv: KeyedVectors, threads: int) -> EncodedText:
        with self.scan(threads, wv) as scan:
            return self.encode(scan, wv)

    def encode(self, scan: Scan, wv: KeyedVectors) -> EncodedText:
        assert isinstance(scan, DocumentScan)
        tags, dv = scan.tagging.tags, self.owner.dv
        rows = np.fromiter(map(dv.key_to_index.get, tags, repeat(-1)), np.int64, len(tags))
        for place in np.flatnonzero(rows < 0).tolist():  # among strings, an integer means a row
            rows[place] = dv.get_index(tags[place], -1)
        if len(unknown := np.flatnonzero(rows < 0)):
            warn(
                f"tags that the model lacks, such as {reprlib.repr(tags[unknown[0]])}, get no "
                "vector; to add them, first call build_vocab(documents, update=True)"
            )
        stream = scan.encode_with_tags(wv.index_to_key, rows)
        sizes = scan.token_count, scan.source_sentences, scan.longest_sentence
        return EncodedText(stream.ids, stream.token_count, *sizes, stream.counts)


def _words_and_tags(
    documents: Iterable[Any], rule: Tokenizer
) -> Iterator[tuple[list[Any], list[Any]]]:
    for number, document in enumerate(documents, 1):
        words, tags = getattr(document, "words", None), getattr(document, "tags", None)
        if isinstance(tags, str):
            warn("tags is a string, which is taken as one tag; to say so, put it in a list")
            tags = [tags]
        if not (_is_listed(words) and _is_listed(tags)):
            raise CorpusTypeError(
                f"document {number:,} is {described(document)}; give a {_FORM} of two lists"
            )
        yield tokens_of_string(words, rule) if isinstance(words, str) else list(words), list(tags)


def _is_listed(value: object) -> TypeGuard[Iterable[Any]]:
    return type(value) is list or (isinstance(value, Iterable) and not isinstance(value, bytes))


def _make_plain(tagging: Tagging) -> None:
    """Check the tags, and turn NumPy's into Python's."""
    tags, kinds = tagging.tags, set(map(type, tagging.tags))
    if kinds <= {str} or (kinds == {int} and min(tags) >= 0):
        return
    for place, tag in enumerate(tags):
        if isinstance(tag, str):
            tags[place] = str(tag)
        elif isinstance(tag, int | np.integer) and not isinstance(tag, bool) and tag >= 0:
            tags[place] = int(tag)
        else:
            number = np.searchsorted(np.cumsum(tagging.tag_counts), place, "right") + 1
            raise CorpusTypeError(
                f"a tag of document {number:,} is {described(tag)}; use strings, or integers from 0"
            )
