"""``ct2vec.specialize``. The command comes here too."""

import copy
import os
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ct2vec._errors import InputError, SettingsError
from ct2vec._files import StrPath, display_name, resolve_path
from ct2vec._files.columns import Columns
from ct2vec._files.packed_words import as_words
from ct2vec._lexicons import Coverage, LexiconSources, Paths, Request, load_lexicon
from ct2vec._model.model import Model, model_from
from ct2vec._model.parameters import Matrix
from ct2vec._model.saving import saved_model
from ct2vec._row_blocks import non_finite_rows, row_blocks
from ct2vec._specializing.methods import FOR_MODELS, Results, run_method
from ct2vec._specializing.options import Aim, Method, Options, Unlisted, Update
from ct2vec._specializing.subwords import moved_subwords
from ct2vec._vectors.conversion import as_vectors, is_vectors
from ct2vec._vectors.formats import Layout, read_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.search import lengths

# Sums of longer vectors than this would overflow.
_LONGEST = 1e36
_WIDEST_FAIR_RATIO = 1000


class Specialized:
    """What ``specialize`` gives: the same words in the same order, with new vectors.

    Example:
        >>> result = ct2vec.specialize(wv, {"big": ["large", "huge"]})
        >>> result.wv.most_similar("big")
    """

    def __init__(
        self, old: KeyedVectors, results: Results, coverage: tuple[Coverage, ...], options: Options
    ) -> None:
        """Private: this comes from ``ct2vec.specialize``."""
        first, *self._others = results
        self.wv = old._with_vectors(first())
        """The new vectors. Under the method ``"complementary"``, they are skip-gram's."""
        self.wv._subwords = moved_subwords(old, self.wv, options)
        self._as_made = copy.copy(self.wv)
        self.coverage = coverage
        """For each lexicon, and then each list of antonyms, how much of it had vectors."""

    @cached_property
    def wv_cb(self) -> KeyedVectors:
        """CBOW's new vectors, under the method ``"complementary"``. They have no subwords."""
        if not self._others:
            raise SettingsError("only method='complementary' gives a second set of vectors; use wv")
        return self._as_made._with_vectors(self._others[0]())


def specialize(
    vectors: StrPath | KeyedVectors | Model,
    lexicon: LexiconSources = (),
    *,
    antonyms: LexiconSources = (),
    method: Method = "mixed",
    aim: Aim = "both",
    exclude: Paths = (),
    exclude_words: Iterable[str] = (),
    unlisted: Unlisted = "follow",
    one_way: bool = False,
    update: Update | None = None,
    epochs: int | None = None,
    alpha: float | None = None,
    seed: int = 1,
    workers: int = 1,
    encoding: str = "utf-8",
    columns: Columns = None,
) -> Specialized:
    """Bring together the words that ``lexicon`` relates, and part the ``antonyms``.

    Args:
        vectors: Vectors or a model, in memory or in a file. They are not changed.
        lexicon: A file, a folder of files or a mapping such as ``{"big": ["large"]}``, or a list
            of those.
        antonyms: Likewise, words to push apart. Only ``"mixed"`` takes them.
        method: ``"mixed"``, or one from the papers: ``"complementary"``, ``"skipgram"``,
            ``"rcm"``, ``"graph"`` or ``"fit"``.
        aim: For ``"mixed"``: ``"similarity"``, ``"relatedness"`` or ``"both"``.
        exclude: Test files whose pairs are taken out of the lexicons.
        exclude_words: Words whose pairs are all taken out.
        unlisted: Whether words in no pair ``"follow"`` the listed words near them, or ``"keep"``
            their vectors.
        one_way: Use each pair only from the head to its word, as the papers do. For
            ``"skipgram"``, ``"rcm"``, ``"graph"`` and ``"fit"``.
        update: The rule of ``"complementary"``, as in ``train``.
        epochs: Passes over the lexicons, in place of the method's own number.
        alpha: The first learning rate, in place of the method's own.
        seed: On one thread, a seed always gives the same vectors.
        workers: Threads for training, or -1 for all the usable cores.
        encoding: That of the lexicons and the test files.
        columns: What a sheet's columns hold, as ``"word,synonym,antonym"``, or a dict with such a
            value for each file that needs one.

    Returns:
        The new vectors as ``wv``, and each lexicon's ``coverage``.

    Raises:
        InputError: A file cannot be read or has no pair in the vocabulary, or a vector is not
            finite or is out of all proportion to the others.
        SettingsError: An option is out of range, or has no effect on the method.

    Example:
        >>> better = ct2vec.specialize("v.bin", {"big": ["large", "huge"]}).wv
    """
    request = Request.of(lexicon, antonyms, exclude, exclude_words, encoding, columns)
    options = Options(
        method=method,
        aim=aim,
        unlisted=unlisted,
        update=update,
        epochs=epochs,
        alpha=alpha,
        seed=seed,
        workers=workers,
        one_way=bool(one_way),
    )
    options.check(request)
    if isinstance(vectors, str | os.PathLike):
        vectors, _ = open_source(resolve_path(vectors), method)
    if is_vectors(vectors):
        vectors = as_vectors(vectors)
    if not isinstance(vectors, KeyedVectors | Model):
        raise SettingsError(
            f"specialize takes a path, a ct2vec.KeyedVectors or a ct2vec.Model, "
            f"not {type(vectors).__module__}.{type(vectors).__name__}"
        )
    return run(vectors, request, options)


def open_source(
    path: StrPath, method: Method, limit: int | None = None, encoding: str = "utf-8"
) -> tuple[KeyedVectors | Model, Layout]:
    """The whole model, if the file is one and ``method`` has a use for it; else the vectors."""
    file = read_vectors(path, limit=limit, encoding=encoding)
    name = display_name(path)
    if method in FOR_MODELS and limit is None and (saved := saved_model(name, file.source)):
        return model_from(saved, name), file.layout
    # The second vectors of two are finished only on request, when the file may have changed.
    is_kept = method == "complementary"
    return KeyedVectors._from_file(file.in_memory() if is_kept else file), file.layout


def run(source: KeyedVectors | Model, request: Request, options: Options) -> Specialized:
    old, model = (source.wv, source) if isinstance(source, Model) else (source, None)
    matrix = old.vectors.astype(np.float32, copy=False)
    _check_rows(old, matrix)
    lexicon = load_lexicon(
        request, as_words(old.index_to_key), uses_antonyms=options.method == "mixed"
    )
    return Specialized(old, run_method(matrix, model, lexicon, options), lexicon.coverage, options)


def _check_rows(vectors: KeyedVectors, matrix: Matrix) -> None:
    if odd := non_finite_rows(matrix):
        word = vectors.index_to_key[odd[0]]
        raise InputError(f"the vector of {word!r} holds nan or inf; remove it")
    norms = np.concatenate([[0], *(lengths(matrix[part]) for part in row_blocks(matrix))])[1:]
    if norms.any():
        row, usual = int(norms.argmax()), np.quantile(norms[norms > 0], 0.5, method="lower")
        # Words move as directions from their mean, and such a row alone would decide the mean.
        if norms[row] > min(usual * max(len(norms), _WIDEST_FAIR_RATIO), _LONGEST):
            raise InputError(
                f"the vector of {vectors.index_to_key[row]!r} is too long: its length is "
                f"{norms[row]:.3g}, and the median is {usual:.3g}; remove it or scale it down"
            )
