"""The public vectors object: a table that answers queries, with its files and its scores."""

import warnings
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import DTypeLike

from ct2vec._corpus.vocabulary import read_word_counts
from ct2vec._errors import InputWarning, SettingsError
from ct2vec._files import StrPath, check_output, display_name, open_output
from ct2vec._vectors.formats import Layout, read_vectors, write_vectors
from ct2vec._vectors.keywords import check_row_count, no_attribute, refuse
from ct2vec._vectors.queries import VectorQueries

# Those of gensim 3, which old code and tutorials still use.
_RENAMED = {
    "vocab": "use key_to_index",
    "index2word": "use index_to_key",
    "syn0": "use vectors",
    "word_vec": "use get_vector",
    "init_sims": "leave it out, or use get_normed_vectors",
}


class KeyedVectors(VectorQueries):
    """Word vectors, with the methods of gensim's class of the same name."""

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise no_attribute("a ct2vec.KeyedVectors", name, _RENAMED)

    @classmethod
    def load(cls, fname: StrPath, mmap: Literal["r"] | None = None) -> Self:
        """Read what ``save`` wrote: into memory, or as a shared read-only map if ``mmap="r"``."""
        if mmap != "r":
            refuse("mmap", mmap, "use 'r' to share the file, or None for a copy to change")
        file = read_vectors(fname)
        matrix = file.vectors if mmap else np.require(file.vectors, requirements="W")
        return cls._wrap(file.words, matrix, file.counts)

    def save(self, fname: StrPath) -> None:
        """Write the native format, which keeps counts and opens by memory map."""
        self._write(fname, self.index_to_key, slice(None), "native")

    @classmethod
    def load_word2vec_format(
        cls,
        fname: StrPath,
        fvocab: StrPath | None = None,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
        limit: int | None = None,
        datatype: DTypeLike = np.float32,
        no_header: bool = False,
    ) -> Self:
        """``load_vectors`` under gensim's name. ``fvocab`` is a file of ``word count`` lines.

        The layout is read from the file itself, so ``binary`` and ``no_header`` are not needed.
        Setting one for a file that is otherwise gives a warning.
        """
        check_row_count("limit", limit)
        if np.dtype(datatype).kind != "f":
            raise SettingsError(f"datatype is {np.dtype(datatype)}; use a floating type")
        if unicode_errors not in ("strict", "surrogateescape", "ignore", "replace"):
            refuse("unicode_errors", unicode_errors, "use 'strict', 'ignore' or 'replace'")
        counts = None if fvocab is None else _read_counts(fvocab, encoding)
        file = read_vectors(fname, limit=limit or None, encoding=encoding)
        for keyword, given, layout in (
            ("binary", binary, "binary"),
            ("no_header", no_header, "glove"),
        ):
            if given and file.layout != layout:
                _warn(fname, f"was read in its own layout, {file.layout}, despite {keyword}=True")
        matrix = file.vectors.astype(datatype, copy=False)
        table = cls._wrap(file.words, matrix, file.counts)
        if counts is not None:
            table._counts = np.array([counts.get(word, 0) for word in file.words], np.int64)
        if unicode_errors in ("ignore", "replace"):
            table = table._with_valid_words(fname, encoding, unicode_errors)
        return table

    def save_word2vec_format(
        self,
        fname: StrPath,
        fvocab: StrPath | None = None,
        binary: bool = False,
        total_vec: int | None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: Literal["count"] | None = None,
    ) -> None:
        """Write word2vec's text or binary layout, or GloVe's if not ``write_header``.

        Rows keep their order unless ``sort_attr="count"``. ``fvocab`` gets ``word count`` lines.
        """
        advice = "gather the words with add_vectors, then save once"
        refuse("append", append, advice, allowed=False)
        if total_vec != len(self):
            refuse("total_vec", total_vec, advice)
        if binary:
            refuse("write_header", write_header, "a binary file needs its header", allowed=True)
        if fvocab is not None:
            check_output(fvocab, [fname])
        order = list(range(len(self)))
        if sort_attr is not None:
            refuse("sort_attr", sort_attr, "rows sort only by 'count'", allowed="count")
            order.sort(key=lambda row: -self.get_vecattr(row, "count"))
        words = [prefix + self.index_to_key[row] for row in order]
        layout: Layout = "binary" if binary else "text" if write_header else "glove"
        self._write(fname, words, slice(None) if sort_attr is None else order, layout)
        if fvocab is not None:
            with open_output(fvocab) as file:
                for word, row in zip(words, order, strict=True):
                    line = f"{word} {self.get_vecattr(row, 'count')}\n"
                    file.write(line.encode(errors="surrogateescape"))

    # Scoring is a later stage, which gensim's interface puts on this class: hence late imports.

    def evaluate_word_pairs(
        self,
        pairs: StrPath,
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int | None = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Any, Any, float]:
        """(Pearson, Spearman, percent unknown) on a file of scored pairs.

        The separator is found in the file, unless ``delimiter`` is other than a tab.
        """
        from ct2vec._evaluation import gensim_results, lookup

        words = lookup.Lookup(self, case_insensitive, restrict_vocab)
        separator = None if delimiter == "\t" else delimiter
        return gensim_results.word_pairs(words, pairs, separator, encoding, dummy4unknown)

    def evaluate_word_analogies(
        self,
        analogies: StrPath,
        restrict_vocab: int | None = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
        similarity_function: str = "most_similar",
    ) -> tuple[float, list[dict[str, Any]]]:
        """(accuracy, sections) on a file of analogies. The last section is the total."""
        from ct2vec._evaluation import gensim_results, lookup

        advice = "analogies are scored by 'most_similar'"
        refuse("similarity_function", similarity_function, advice, allowed="most_similar")
        words = lookup.Lookup(self, case_insensitive, restrict_vocab)
        return gensim_results.word_analogies(words, analogies, dummy4unknown)

    def _write(
        self, path: StrPath, words: list[str], rows: slice | list[int], layout: Layout
    ) -> None:
        matrix = self.vectors[rows].astype(np.float32, copy=False)
        counts = None if self._counts is None else self._counts[rows]
        write_vectors(path, words, matrix, layout, counts=counts)

    def _with_valid_words(self, path: StrPath, encoding: str, errors: str) -> Self:
        """The table with the undecodable bytes of its words dropped or replaced."""
        rows: dict[str, int] = {}
        for row, word in enumerate(self.index_to_key):
            rows.setdefault(word.encode(encoding, "surrogateescape").decode(encoding, errors), row)
        if len(rows) == len(self):
            return self._wrap(list(rows), self.vectors, self._counts)
        _warn(path, f"lost {len(self) - len(rows)} words that unicode_errors made alike")
        kept = list(rows.values())
        counts = None if self._counts is None else self._counts[kept]
        return self._wrap(list(rows), self.vectors[kept], counts)


def load_vectors(
    path: StrPath, limit: int | None = None, *, encoding: str = "utf-8"
) -> KeyedVectors:
    """Read a word2vec, GloVe, fastText ``.vec`` or native file, plain or compressed.

    ``limit`` reads only the first so many words. A native file is mapped, not copied.
    """
    file = read_vectors(path, limit=limit, encoding=encoding)
    return KeyedVectors._wrap(file.words, file.vectors, file.counts)


def _read_counts(path: StrPath, encoding: str) -> dict[str, int]:
    counts: dict[str, int] = {}
    for _, word, count in read_word_counts(path, encoding, "surrogateescape"):
        counts.setdefault(word, count)
    return counts


def _warn(path: StrPath, message: str) -> None:
    warnings.warn(f"{display_name(path)} {message}", InputWarning, stacklevel=3)
