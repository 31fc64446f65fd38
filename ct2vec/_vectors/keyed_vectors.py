"""The public vectors object: a table that answers queries, with its files and its scores."""

from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import DTypeLike

from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._files import (
    File,
    StrPath,
    check_outputs,
    display_name,
    open_output,
    resolve_file,
    resolve_path,
    write_all,
)
from ct2vec._files.packed_words import are_integers, as_words
from ct2vec._vectors.editing import EditableVectors
from ct2vec._vectors.embedding import TextEmbedding
from ct2vec._vectors.formats import (
    Layout,
    VectorFile,
    check_words,
    read_vectors,
    write_file,
    write_vectors,
)
from ct2vec._vectors.gensim_files import read_as_gensim
from ct2vec._vectors.keys import Key, plain_keys
from ct2vec._vectors.keywords import check_row_count, no_attribute, refuse
from ct2vec._vectors.queries import VectorQueries
from ct2vec._vectors.search import Floats

# Those of gensim 3, which old code and tutorials still use.
_RENAMED = {
    "vocab": "use key_to_index",
    "index2word": "use index_to_key",
    "syn0": "use vectors",
}


class KeyedVectors(VectorQueries, TextEmbedding, EditableVectors):
    """Word vectors, with the methods of gensim's class of the same name.

    The keys are all strings or all integers. Among strings, an integer means a row.
    With subwords, a word that is not listed has a vector too, and is ``in`` the table if one of its
    n-grams has a vector.
    """

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise no_attribute("a ct2vec.KeyedVectors", name, _RENAMED)

    @classmethod
    def load(cls, fname: File, mmap: Literal["r"] | None = None) -> Self:
        """Read what ``save`` wrote: into memory, or as a shared read-only map if ``mmap="r"``."""
        if mmap != "r":
            refuse("mmap", mmap, "use 'r' to share the file, or None for a copy to change")
        table = cls._from_file(read_vectors(resolve_file(fname)))
        if not mmap:
            table._writable()
            table._subwords = table._subwords and table._subwords.copy()
        return table

    def save(
        self,
        fname: File,
        separately: object = None,
        sep_limit: object = None,
        *,
        pickle_protocol: object = None,
    ) -> None:
        """Write the native format, which opens by memory map and keeps all that the table has.

        The other arguments say how gensim lays out its pickle, and have no effect here.
        """
        self._write(resolve_file(fname), "native")

    @classmethod
    def load_word2vec_format(
        cls,
        fname: File,
        fvocab: File | None = None,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "surrogateescape",
        limit: int | None = None,
        datatype: DTypeLike = np.float32,
        no_header: bool = False,
    ) -> Self:
        """``load_vectors`` under gensim's name. ``fvocab`` is a file of ``word count`` lines.

        The layout is read from the file itself, so ``binary`` and ``no_header`` are not needed.
        Setting one for a file that is otherwise gives a warning. Bytes that are not ``encoding``
        are kept with a warning, unless ``unicode_errors`` is "strict", "ignore" or "replace".
        """
        check_row_count("limit", limit)
        if np.dtype(datatype).kind != "f":
            raise SettingsError(f"datatype is {np.dtype(datatype)}; use a floating type")
        path, counts = resolve_file(fname), None if fvocab is None else resolve_file(fvocab)
        file = read_as_gensim(path, counts, encoding, unicode_errors, limit or None)
        for keyword, given, layout in (
            ("binary", binary, "binary"),
            ("no_header", no_header, "glove"),
        ):
            if given and file.layout != layout:
                name = display_name(path)
                warn(f"{name} was read in its own layout, {file.layout}, despite {keyword}=True")
        table = cls._from_file(file)
        table.vectors = file.vectors.astype(datatype, copy=False)
        return table

    def save_word2vec_format(
        self,
        fname: File,
        fvocab: File | None = None,
        binary: bool = False,
        total_vec: int | None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: str | None = None,
    ) -> None:
        """Write word2vec's text or binary layout, or GloVe's if not ``write_header``.

        Rows keep their order, or fall by the attribute ``sort_attr``, such as ``"count"``.
        ``fvocab`` gets ``word count`` lines. Integer keys are written as digits.
        """
        advice = "gather the words with add_vectors, then save once"
        refuse("append", append, advice, allowed=False)
        if total_vec != len(self):
            refuse("total_vec", total_vec, advice)
        if binary:
            refuse("write_header", write_header, "a binary file needs its header", allowed=True)
        path, counts_path = resolve_file(fname), None if fvocab is None else resolve_file(fvocab)
        check_outputs(each for each in (path, counts_path) if isinstance(each, str))
        file = self._as_file("binary" if binary else "text" if write_header else "glove")
        if counts_path is not None:
            file.counts = self._attribute("count")
        if sort_attr in self.expandos:
            values = self.expandos[sort_attr].tolist()
            rows = range(len(file.words))
            file = file.select(sorted(rows, key=values.__getitem__, reverse=True))
        elif sort_attr != "count":
            refuse("sort_attr", sort_attr, "name 'count', or an attribute from set_vecattr")
        words = [prefix + word for word in as_words(file.words)]

        def write_counts() -> None:
            if counts_path is not None and file.counts is not None:
                check_words(counts_path, words, "text")
                with open_output(counts_path) as lines:
                    for word, count in zip(words, file.counts.tolist(), strict=False):
                        lines.write(f"{word} {count}\n".encode(errors="surrogateescape"))

        if counts_path is not None:
            check_words(path, words, file.layout)  # before either file is replaced
        write_all(lambda: write_vectors(path, words, file.vectors, file.layout), write_counts)

    def intersect_word2vec_format(
        self,
        fname: File,
        lockf: float = 0.0,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "surrogateescape",
    ) -> None:
        """Replace, in place, the vector of each key that a file has too. No key is added.

        Args:
            fname: A file of vectors in any layout.
            lockf: What ``vectors_lockf`` becomes for those keys.
            binary: As in ``load_word2vec_format``.
            encoding: As in ``load_word2vec_format``.
            unicode_errors: As in ``load_word2vec_format``.

        Raises:
            InputError: The file cannot be read, or its vectors have another size.

        Example:
            >>> model.wv.intersect_word2vec_format("v.bin", lockf=1.0)
        """
        other = KeyedVectors.load_word2vec_format(fname, None, binary, encoding, unicode_errors)
        name = display_name(fname)
        if other.vector_size != self.vector_size:
            raise InputError(f"{name} has {other.vector_size} dimensions, not {self.vector_size}")
        theirs = other.key_to_index
        if are_integers(other.index_to_key):
            theirs = {str(key): row for key, row in theirs.items()}
        sources = np.array([theirs.get(word, -1) for word in as_words(self.index_to_key)], np.intp)
        if not len(rows := np.flatnonzero(sources >= 0)):
            warn(f"{name} has none of these keys, so no vector was replaced")
        self._writable()[rows] = other.vectors[sources[rows]]
        if len(self.vectors_lockf) != len(self):
            self.vectors_lockf = np.resize(self.vectors_lockf, len(self))
        self.vectors_lockf[rows] = lockf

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
        return gensim_results.word_pairs(
            words, resolve_path(pairs), separator, encoding, dummy4unknown
        )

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
        return gensim_results.word_analogies(words, resolve_path(analogies), dummy4unknown)

    # gensim 4 still answers to these three names of gensim 3.

    def init_sims(self, replace: bool = False) -> None:
        """Deprecated: ``fill_norms``, or ``unit_normalize_all`` if ``replace``."""
        warn("init_sims is deprecated; use fill_norms or unit_normalize_all", DeprecationWarning)
        if replace:
            self.unit_normalize_all()
        self.fill_norms()

    def word_vec(self, word: Key, use_norm: bool = False, *, norm: bool = False) -> Floats:
        """Deprecated: ``get_vector``."""
        warn("word_vec is deprecated; use get_vector", DeprecationWarning)
        return self.get_vector(word, use_norm or norm)

    def words_closer_than(self, word1: Key, word2: Key) -> list[Any]:
        """Deprecated: ``closer_than``."""
        warn("words_closer_than is deprecated; use closer_than", DeprecationWarning)
        return self.closer_than(word1, word2)

    @classmethod
    def _from_file(cls, file: VectorFile) -> Self:
        table = cls._wrap(file.words, file.rows, file.counts, file.subwords)
        table._with_rule(file.tokenizer)
        table.expandos |= file.attributes
        return table

    def _write(self, path: File, layout: Layout) -> None:
        write_file(path, self._as_file(layout))

    def _as_file(self, layout: Layout) -> VectorFile:
        """What there is to save. The keys are checked, since a program may have set them itself."""
        rows = self._named_rows()
        attributes = {}
        for attr, values in self.expandos.items():
            if len(values) == len(self):
                attributes[attr] = np.asarray(values)[:rows]
            elif layout == "native":
                warn(f"the attribute {attr!r} is left out, since the keys were replaced without it")
        matrix = self.vectors if rows == len(self) else self.vectors[:rows]
        keys = plain_keys(self.index_to_key[:rows])
        counts = attributes.pop("count", None)
        return VectorFile(keys, matrix, layout, counts, attributes, self._tokenizer, self._subwords)


def load_vectors(
    path: File, limit: int | None = None, *, encoding: str = "utf-8", integer_keys: bool = False
) -> KeyedVectors:
    """Read a word2vec, GloVe, fastText or native file, plain or compressed.

    ``limit`` reads only the first so many words. A native file or fastText's ``.bin`` is mapped.
    ``integer_keys`` reads the digits of a text or binary file as integers, and leaves out ``</s>``.
    """
    file = read_vectors(
        resolve_file(path), limit=limit, encoding=encoding, integer_keys=integer_keys
    )
    return KeyedVectors._from_file(file)
