"""``ct2vec.Doc2Vec``, which has gensim's signature, defaults and behaviour."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from ct2vec._errors import SettingsError, warn
from ct2vec._files import File, StrPath
from ct2vec._files.packed_words import as_words
from ct2vec._gensim.inference import DocumentInference
from ct2vec._gensim.tags import TAG_BYTES
from ct2vec._gensim.vocabulary import TrimRule
from ct2vec._model.parameters import Matrix
from ct2vec._training.callbacks import Callbacks
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec._vectors.keys import Key
from ct2vec._vectors.tag_vectors import TagVectors

_MODE = ("dbow_words", "dm_concat", "dm_tag_count")


class Doc2Vec(DocumentInference):
    """gensim 4's class of the same name: a ``Word2Vec`` that also learns a vector for each tag.

    The arguments and methods that are not listed here are those of ``Word2Vec``, with documents in
    the place of sentences. To add documents, call ``build_vocab(documents, update=True)`` and
    ``train``. ``model[key]`` is the vector of a word, or else that of a tag.

    Args:
        documents: Each is a ``TaggedDocument``.
        corpus_file: In their place, a file that is read as ``TaggedLineDocument`` reads it.
        dm_mean: Another name for ``cbow_mean``.
        dm: 1 for DM, in which the tags join the words of each window to predict its middle word.
            0 for DBOW, in which each tag alone predicts the words.
        dbow_words: 1 trains skip-gram beside DBOW. Otherwise DBOW leaves ``wv`` untrained.
        dm_concat: Must be 0.
        dm_tag_count: Has no effect.
        dv: Vectors to put in ``dv``.
        dv_mapfile: Has no effect.
        window: At 0 no word has a context, and only the tags are trained.
        **kwargs: Those of ``Word2Vec``, but for ``sg``, ``recipe`` and ``device``.

    Attributes:
        dv: The tags' vectors, as a ``KeyedVectors``. An integer tag is the number of a row, and
            the strings follow those rows in the order of their first use.

    Raises:
        SettingsError: A setting is out of range, or no word is frequent enough.
        InputError: The documents cannot be read.
        DivergenceError: The learning rate is too high.

    Example:
        >>> documents = [ct2vec.TaggedDocument(["a", "small", "text"], [n]) for n in range(10)]
        >>> ct2vec.Doc2Vec(documents, vector_size=10).dv[3].shape
        (10,)
    """

    _GENSIM_NAME = ("doc2vec", "Doc2Vec")

    def __init__(
        self,
        documents: Iterable[Any] | None = None,
        corpus_file: StrPath | None = None,
        vector_size: int = 100,
        dm_mean: int | None = None,
        dm: int = 1,
        dbow_words: int = 0,
        dm_concat: int = 0,
        dm_tag_count: int = 1,
        dv: KeyedVectors | None = None,
        dv_mapfile: object = None,
        comment: Any = None,
        trim_rule: TrimRule | None = None,
        callbacks: Callbacks = (),
        window: int = 5,
        epochs: int = 10,
        shrink_windows: bool = True,
        **kwargs: Any,
    ) -> None:
        if dm_mean is not None and kwargs.setdefault("cbow_mean", dm_mean) != dm_mean:
            raise SettingsError("dm_mean and cbow_mean are one setting; give only one of them")
        self.dbow_words, self.dm_concat = int(dbow_words), int(dm_concat)
        self.dm_tag_count = int(dm_tag_count)
        vars(self)["dv"] = TagVectors(int(vector_size)) if dv is None else dv
        super().__init__(
            documents,
            corpus_file,
            vector_size,
            sg=int(not dm),
            comment=comment,
            trim_rule=trim_rule,
            callbacks=callbacks,
            window=window,
            epochs=epochs,
            shrink_windows=shrink_windows,
            **kwargs,
        )
        self._check_mode(self._settings())

    @property
    def dm(self) -> bool:
        """Whether the mode is DM."""
        return not self.sg

    @property
    def dbow(self) -> bool:
        """Whether the mode is DBOW."""
        return bool(self.sg)

    @property
    def docvecs(self) -> KeyedVectors:
        """A deprecated name of ``dv``."""
        warn("docvecs is deprecated; use dv", DeprecationWarning)
        return self.dv

    @docvecs.setter
    def docvecs(self, vectors: KeyedVectors) -> None:
        warn("docvecs is deprecated; use dv", DeprecationWarning)
        vars(self)["dv"] = vectors

    def __getitem__(self, tag: Key | Iterable[Key]) -> Matrix:
        if not isinstance(tag, str | int | np.integer):
            return np.vstack([self[each] for each in tag])
        # Among words, an integer would be the number of a row.
        return (self.wv if tag in self.wv.key_to_index else self.dv)[tag]

    def __str__(self) -> str:
        dbow, dm = "dbow" + "+w" * bool(self.dbow_words), "dm/m" if self.cbow_mean else "dm/s"
        parts = {
            f'"{self.comment}"': self.comment,
            dbow if self.sg else dm: True,
            f"d{self.dv.vector_size}": True,
            f"n{self.negative}": self.negative,
            "hs": self.hs,
            f"w{self.window}": self.dbow_words or not self.sg,
            f"mc{self.min_count}": self.min_count > 1,
            f"s{self.sample or 0:g}": self.sample,
            f"t{self.workers}": self.workers > 1,
        }
        return f"{type(self).__name__}<{','.join(part for part, on in parts.items() if on)}>"

    def save_word2vec_format(
        self,
        fname: File,
        doctag_vec: bool = False,
        word_vec: bool = True,
        prefix: str = "*dt_",
        fvocab: File | None = None,
        binary: bool = False,
    ) -> None:
        """Write the vectors of the words, those of the tags, or both, in word2vec's layout.

        Args:
            fname: A path, or an open binary file.
            doctag_vec: Whether to write the tags, which follow the words.
            word_vec: Whether to write the words.
            prefix: Is put before each tag.
            fvocab: A file for the counts. That of a tag is the number of its documents.
            binary: Whether to write the binary layout.

        Raises:
            OutputError: A file cannot be written, or the layout cannot hold one of the keys.
            SettingsError: Neither words nor tags are asked for, or a tag is spelled as a word.

        Example:
            >>> model = ct2vec.Doc2Vec(corpus_file="corpus.txt")
            >>> model.save_word2vec_format("both.txt", doctag_vec=True)
        """
        wv, dv, parts = self.wv, self._own_dv(), []
        if word_vec:
            parts.append((as_words(wv.index_to_key), wv.vectors, wv._attribute("count")))
        if doctag_vec:
            counts = dv.expandos.get("doc_count", np.ones(len(dv), np.int64))
            parts.append(([f"{prefix}{tag}" for tag in dv.index_to_key], dv.vectors, counts))
        if not parts:
            raise SettingsError("there is nothing to write; set word_vec, doctag_vec or both")
        keys, vectors, counts = zip(*parts, strict=True)
        words = [key for part in keys for key in part]
        if len(set(words)) < len(words):
            raise SettingsError(f"with the prefix {prefix!r}, two keys have one spelling")
        table = KeyedVectors._wrap(words, np.concatenate(vectors), np.concatenate(counts))
        table.save_word2vec_format(fname, fvocab, binary)

    def estimated_lookup_memory(self) -> int:
        """About how many bytes the tags take, beside their vectors.

        Returns:
            The bytes.

        Example:
            >>> ct2vec.Doc2Vec().estimated_lookup_memory()
            0
        """
        return TAG_BYTES * len(self.dv)

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """About how many bytes each part of a model takes, and their ``"total"``.

        Args:
            vocab_size: Its words, by default as many as this one has.
            report: Other parts, to be counted in.

        Returns:
            A dictionary from the parts' names to bytes.

        Example:
            >>> ct2vec.Doc2Vec(corpus_file="corpus.txt").estimate_memory()["doctag_syn0"]
        """
        tags = {"doctag_lookup": self.estimated_lookup_memory()}
        tags["doctag_syn0"] = 4 * self.vector_size * len(self.dv)
        return super().estimate_memory(vocab_size, (report or {}) | tags)

    def init_sims(self, replace: bool = False) -> None:
        """Deprecated: ``dv.fill_norms``, or ``dv.unit_normalize_all`` if ``replace``."""
        self.dv.init_sims(replace)

    @classmethod
    def from_gensim(cls, model: Any) -> Self:
        """A copy of gensim's ``Doc2Vec``, with its settings, counts, tree, tags and matrices.

        Args:
            model: gensim's model, which is not changed.

        Returns:
            A model that can infer vectors, and be trained further.

        Raises:
            SettingsError: ``model`` is something else, or uses ``dm_concat``.

        Example:
            >>> theirs = gensim.models.Doc2Vec(corpus_file="corpus.txt", epochs=1)
            >>> model = ct2vec.Doc2Vec.from_gensim(theirs)
        """
        if getattr(model, "dm_concat", 0):
            Doc2Vec(dm=model.dm, dm_concat=1)  # which refuses it by name
        ours = super().from_gensim(model)
        vars(ours).update({name: getattr(model, name) for name in _MODE})
        ours.dv = TagVectors.copy_of(model.dv)
        return ours

    def to_gensim(self) -> Any:
        """A copy as gensim's ``Doc2Vec``, which gensim can train further and save.

        Returns:
            gensim's model, with the settings, the counts, the tree, the tags and every matrix.

        Raises:
            MissingExtraError: gensim is not installed.

        Example:
            >>> ct2vec.Doc2Vec(corpus_file="corpus.txt").to_gensim().save("for-gensim.model")
        """
        theirs, dv = super().to_gensim(), TagVectors.copy_of(self.dv)
        vars(theirs).update({name: getattr(self, name) for name in _MODE})
        for name in ("index_to_key", "vectors", "expandos", "vectors_lockf"):
            setattr(theirs.dv, name, getattr(dv, name))
        theirs.dv.key_to_index = dict(dv.key_to_index)
        return theirs

    @classmethod
    def _blank(cls) -> Self:
        model = cls.__new__(cls)
        Doc2Vec.__init__(model)
        return model
