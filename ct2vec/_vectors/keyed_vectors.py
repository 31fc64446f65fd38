"""The public vectors object: a table that answers queries, with its files and its scores."""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import DTypeLike

from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._files import (
    File,
    StrPath,
    check_outputs,
    display_name,
    resolve_file,
    resolve_path,
)
from ct2vec._files.packed_words import are_integers, as_words
from ct2vec._vectors.editing import EditableVectors
from ct2vec._vectors.embedding import TextEmbedding
from ct2vec._vectors.formats import (
    Layout,
    VectorFile,
    read_vectors,
    write_file,
)
from ct2vec._vectors.gensim_files import read_as_gensim, write_as_gensim
from ct2vec._vectors.keys import Key
from ct2vec._vectors.keywords import asks_to_map, check_row_count, no_attribute, refuse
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

    ``wv[key]`` is a key's vector, and ``wv[keys]`` is a matrix with a row for each. Assigning to
    either adds or replaces vectors. ``key in wv`` and ``len(wv)`` work as for a dictionary.

    A key is a word or the id of an item, and the keys are all strings or all integers. Among
    strings, an integer means a row. With subwords, a word that is not listed has a vector too, and
    is ``in`` the table if one of its n-grams has a vector.

    Args:
        vector_size: The number of dimensions.
        count: It starts with so many rows of zeros, whose keys are None. Fill ``vectors``,
            ``index_to_key`` and ``key_to_index`` yourself, or let ``add_vectors`` fill those rows
            from the top, after which only the filled ones count.
        dtype: The floating type of the numbers.
        mapfile_path: Has no effect.

    Attributes:
        index_to_key: The key of each row.
        expandos: For each attribute, such as ``"count"``, an array with a value for each key.
        vectors_lockf: How freely ``Word2Vec`` trains each row, where 0 holds it still.

    Raises:
        SettingsError: An argument is out of range.

    Example:
        >>> items = ct2vec.KeyedVectors(2)
        >>> items.add_vectors([42, 7], [[1, 0], [0, 1]])
        >>> items.most_similar(42)
        [(7, 0.0)]
    """

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise no_attribute("a ct2vec.KeyedVectors", name, _RENAMED)

    @classmethod
    def load(cls, fname: File, mmap: Literal["r", "c"] | None = None) -> Self:
        """Read what ``save`` wrote.

        Args:
            fname: A path, or an open binary file.
            mmap: None reads a copy that you can change. ``"r"`` maps the file read-only, so that
                processes share it.

        Returns:
            The vectors.

        Raises:
            InputError: The file is missing or damaged, or is one of gensim's pickles.

        Example:
            >>> wv.save("words.ctv")
            >>> shared = ct2vec.KeyedVectors.load("words.ctv", mmap="r")
        """
        return cls._read(fname, mmap=asks_to_map(mmap))

    def save(
        self,
        fname: File,
        separately: object = None,
        sep_limit: object = None,
        *,
        ignore: Collection[str] = frozenset(),
        pickle_protocol: object = None,
    ) -> None:
        """Write the native layout, which keeps all that the table has.

        Attributes are kept if their values are numbers, or are what JSON can hold.

        Args:
            fname: A path, by convention ``NAME.ctv``, or an open binary file.
            separately: Has no effect.
            sep_limit: Has no effect.
            ignore: Has no effect.
            pickle_protocol: Has no effect.

        Raises:
            OutputError: The file cannot be written.

        Example:
            >>> wv.save("words.ctv")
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
        """``load_vectors`` under gensim's name. The layout is read from the file itself.

        Args:
            fname: A path, or an open binary file.
            fvocab: A file of ``word count`` lines, which gives the words their counts.
            binary: Is not needed. Setting it for a file of another layout gives a warning.
            encoding: That of the words.
            unicode_errors: What becomes of bytes that do not fit ``encoding``. By default they are
                kept, with a warning. ``"strict"`` raises an error, ``"ignore"`` drops them, and
                ``"replace"`` puts a mark in their place.
            limit: Only the first so many words are read.
            datatype: The floating type of the result. The numbers pass through float32.
            no_header: Like ``binary``, for GloVe's layout.

        Returns:
            The vectors.

        Raises:
            InputError: A file is missing or damaged, or does not hold vectors.
            SettingsError: An argument is out of range.

        Example:
            >>> wv = ct2vec.KeyedVectors.load_word2vec_format("v.bin", binary=True)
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
        table = cls._from_file(file.in_memory())
        table.vectors = table.vectors.astype(datatype, copy=False)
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
        """Write word2vec's text or binary layout, or GloVe's. Integer keys are written as digits.

        Args:
            fname: A path, or an open binary file.
            fvocab: A file to write ``word count`` lines to.
            binary: Whether to write the binary layout.
            total_vec: The number of rows that the header claims, if more are to be appended.
            write_header: False leaves out the first line. For text, that gives GloVe's layout.
            prefix: Is put before each word.
            append: Whether the files are added to, and not replaced.
            sort_attr: An attribute, such as ``"count"``, by which the rows are to fall. By default
                they keep their order.

        Raises:
            OutputError: A file cannot be written, or the layout cannot hold one of the words.
            SettingsError: An argument has a value that is not supported.

        Example:
            >>> wv.save_word2vec_format("words.bin", binary=True)
        """
        path, counts_path = resolve_file(fname), None if fvocab is None else resolve_file(fvocab)
        check_outputs(each for each in (path, counts_path) if isinstance(each, str))
        file = self._as_file("binary" if binary else "text" if write_header or append else "glove")
        if counts_path is not None:
            file.counts = self._attribute("count")
        if sort_attr in self.expandos:
            values = self.expandos[sort_attr].tolist()
            rows = range(len(file.words))
            file = file.select(sorted(rows, key=values.__getitem__, reverse=True))
        elif sort_attr != "count":
            refuse("sort_attr", sort_attr, "name 'count', or an attribute from set_vecattr")
        file.words = [prefix + word for word in as_words(file.words)]
        rows_claimed = total_vec or len(file.words) if write_header else None
        write_as_gensim(path, counts_path, file, rows_claimed, append=append)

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
        self.vectors_lockf = self._lock_of_each()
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
        """Score the vectors on a similarity set, with gensim's results.

        Args:
            pairs: A file with two words and a score on each line.
            delimiter: What separates them. If it is left as a tab, it is found in the file.
            encoding: That of the file.
            restrict_vocab: Only the first so many words are used.
            case_insensitive: Whether case is ignored.
            dummy4unknown: Whether a pair with an unknown word gets the cosine 0, or is skipped.

        Returns:
            SciPy's Pearson and Spearman results, and the percentage of pairs with an unknown word.

        Raises:
            InputError: The file cannot be read, or the vectors cover under two of its pairs.

        Example:
            >>> pearson, spearman, unknown = wv.evaluate_word_pairs("men-3k.txt")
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
        """Score the vectors on analogies, with gensim's results. A tie counts as wrong.

        Args:
            analogies: A file with four words on each line, under ``: section`` lines.
            restrict_vocab: Only the first so many words are used.
            case_insensitive: Whether case is ignored.
            dummy4unknown: Whether a question with an unknown word counts as wrong, or is skipped.
            similarity_function: Has no effect, as in gensim. ``"most_similar_cosmul"`` gets a
                warning that says so.

        Returns:
            The accuracy, and a dictionary for each section with its ``"correct"`` and
            ``"incorrect"`` questions. The last section is the total.

        Raises:
            InputError: The file cannot be read.

        Example:
            >>> accuracy, sections = wv.evaluate_word_analogies("questions-words.txt")
        """
        from ct2vec._evaluation import gensim_results, lookup

        advice = "analogies are scored by 'most_similar'"
        if similarity_function == "most_similar_cosmul":
            warn(f"similarity_function has no effect, as in gensim; {advice}")
        else:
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
    def _read(cls, path: File, *, mmap: bool, **options: Any) -> Self:
        file = read_vectors(resolve_file(path), verify=not mmap, **options)
        return cls._from_file(file if mmap else file.in_memory())

    @classmethod
    def _from_file(cls, file: VectorFile) -> Self:
        table = cls._wrap(file.words, file.rows, file.counts, file.subwords)
        table._with_rule(file.tokenizer)
        table.expandos |= file.attributes
        table._is_for_texts = file.is_for_texts
        if file.locks is not None:
            table.vectors_lockf = np.array(file.locks)
        return table

    def _with_vectors(self, matrix: Floats) -> "KeyedVectors":
        """A new table of the same keys, with their attributes and their rule, but no subwords."""
        table = KeyedVectors._wrap(list(self.index_to_key), matrix)._with_rule(self._tokenizer)
        table.expandos = {attr: np.array(values) for attr, values in self.expandos.items()}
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
        keys = self._plain_keys(self.index_to_key[:rows])
        counts = attributes.pop("count", None)
        file = VectorFile(keys, matrix, layout, counts, attributes, self._tokenizer, self._subwords)
        locks = np.asarray(self.vectors_lockf, np.float32).reshape(-1)
        file.locks = None if np.array_equal(locks, [1]) else locks
        file.is_for_texts = self._is_for_texts
        return file


def load_vectors(
    path: File,
    limit: int | None = None,
    *,
    encoding: str = "utf-8",
    integer_keys: bool = False,
    mmap: bool = False,
) -> KeyedVectors:
    """Read a word2vec, GloVe, fastText or native file, or a saved model, plain or compressed.

    The layout is read from the file itself.

    Args:
        path: A path, or an open binary file.
        limit: Only the first so many words are read.
        encoding: That of the words.
        integer_keys: Whether the digits of a text or binary file are read as integers. That also
            leaves out word2vec's first row, ``</s>``.
        mmap: Whether a native file or fastText's ``.bin`` is mapped, and not read and checked.
            Its vectors are then read-only, processes share them, and the file must stay as it is.

    Returns:
        The vectors.

    Raises:
        InputError: The file is missing or damaged, or does not hold vectors.

    Example:
        >>> wv = ct2vec.load_vectors("v.bin", limit=100_000)
    """
    return KeyedVectors._read(
        path, mmap=mmap, limit=limit, encoding=encoding, integer_keys=integer_keys
    )
