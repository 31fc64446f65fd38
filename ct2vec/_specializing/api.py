"""``ct2vec.specialize``. The command comes here too."""

import os
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ct2vec._errors import InputError, SettingsError, option
from ct2vec._files import StrPath
from ct2vec._files.columns import Columns
from ct2vec._files.packed_words import as_words
from ct2vec._lexicons import Coverage, Paths, Request, Sources, load_lexicon
from ct2vec._model.model import Model, load_model, parameters_of
from ct2vec._model.saving import is_model
from ct2vec._row_blocks import non_finite_rows
from ct2vec._specializing.methods import FOR_MODELS, Results, run_method
from ct2vec._specializing.options import Aim, Method, Options, Unlisted, Update
from ct2vec._vectors.conversion import as_vectors, is_vectors
from ct2vec._vectors.formats import Layout, read_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors


class Specialized:
    """What ``specialize`` gives: the same words in the same order, with new vectors."""

    def __init__(self, old: KeyedVectors, results: Results, coverage: tuple[Coverage, ...]) -> None:
        """Private: this comes from ``ct2vec.specialize``."""
        first, *self._others = results
        counts = None if old._counts is None else old._counts.copy()
        self.wv = KeyedVectors._wrap(list(old.index_to_key), first(), counts)
        """The new vectors. After complementary retrofitting, the paper's CTSG."""
        self.coverage = coverage
        """For each lexicon, and then each list of antonyms, how much of it had vectors."""
        self._words, self._counts = list(old.index_to_key), counts

    @cached_property
    def wv_cb(self) -> KeyedVectors:
        """After complementary retrofitting, the paper's CTCB."""
        if not self._others:
            raise SettingsError("only method='complementary' gives a second set of vectors; use wv")
        return KeyedVectors._wrap(self._words, self._others[0](), self._counts)


def specialize(
    vectors: StrPath | KeyedVectors | Model,
    lexicon: Sources = (),
    *,
    antonyms: Sources = (),
    method: Method = "mixed",
    aim: Aim = "both",
    exclude: Paths = (),
    exclude_words: Iterable[str] = (),
    unlisted: Unlisted = "follow",
    update: Update | None = None,
    epochs: int | None = None,
    alpha: float | None = None,
    seed: int = 1,
    workers: int = 1,
    encoding: str = "utf-8",
    columns: Columns = None,
) -> Specialized:
    """Bring together the words that ``lexicon`` relates, and part the ``antonyms``.

    ``vectors`` are vectors or a model, in memory or in a file, and are not changed. A lexicon is a
    file, a folder of files or a mapping such as ``{"big": ["large"]}``, or a list of those.

    ``method`` is ``"mixed"``, which takes ``antonyms`` and an ``aim`` of ``"similarity"``,
    ``"relatedness"`` or ``"both"``, or one from the papers: ``"complementary"``, ``"skipgram"``,
    ``"rcm"``, ``"graph"`` or ``"fit"``. ``epochs`` and ``alpha`` replace the method's own.
    ``update`` is the rule of ``"complementary"``, as in ``train``.

    The pairs in the test files ``exclude``, and all pairs with one of ``exclude_words``, are taken
    out of the lexicons. Words in no pair ``"follow"`` the listed words near them, or ``"keep"``
    their vectors. ``encoding`` is that of the lexicons and the test files. ``columns`` says
    what a sheet's columns hold, where its header does not: ``"word,synonym,antonym"``, or with
    several files ``{"sheet.csv": "word,synonym,antonym"}``.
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
    )
    check(request, options)
    if isinstance(vectors, str | os.PathLike):
        vectors, _ = open_source(vectors, method)
    if is_vectors(vectors):
        vectors = as_vectors(vectors)
    if not isinstance(vectors, KeyedVectors | Model):
        raise SettingsError(
            f"specialize takes a path, a ct2vec.KeyedVectors or a ct2vec.Model, "
            f"not {type(vectors).__module__}.{type(vectors).__name__}"
        )
    return run(vectors, request, options)


def check(request: Request, options: Options) -> None:
    options.check(bool(request.antonyms))
    if not request.lexicons and not request.antonyms:
        raise SettingsError(f"there is nothing to learn from; name a file with {option('lexicon')}")


def open_source(
    path: StrPath, method: Method, limit: int | None = None, encoding: str = "utf-8"
) -> tuple[KeyedVectors | Model, Layout]:
    """The whole model, if the file is one and ``method`` has a use for it; else the vectors."""
    file = read_vectors(path, limit=limit, encoding=encoding)
    if file.layout == "native" and method in FOR_MODELS and limit is None and is_model(path):
        return load_model(path), file.layout
    return KeyedVectors._wrap(file.words, file.vectors, file.counts), file.layout


def run(source: KeyedVectors | Model, request: Request, options: Options) -> Specialized:
    old = source.wv if isinstance(source, Model) else source
    # Words added to model.wv have no output vectors.
    is_whole = isinstance(source, Model) and len(old) == len(parameters_of(source).vocabulary)
    model = source if isinstance(source, Model) and is_whole else None
    matrix = old.vectors.astype(np.float32, copy=False)
    if odd := non_finite_rows(matrix):
        raise InputError(f"the vector of {old.index_to_key[odd[0]]!r} holds nan or inf; remove it")
    lexicon = load_lexicon(
        request, as_words(old.index_to_key), uses_antonyms=options.method == "mixed"
    )
    return Specialized(old, run_method(matrix, model, lexicon, options), lexicon.coverage)
