"""``Doc2Vec.infer_vector``, and the same for many documents."""

import numbers
import threading
from collections.abc import Iterable, Iterator
from operator import is_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.inference import Documents, Inference
from ct2vec._backends.protocol import diverged
from ct2vec._checks import checked_count
from ct2vec._corpus.token_lists import described
from ct2vec._errors import SettingsError, warn
from ct2vec._gensim.document_training import DocumentTraining
from ct2vec._gensim.errors import CorpusTypeError, NotReadyError
from ct2vec._machine.cores import checked_threads
from ct2vec._model.parameters import Matrix
from ct2vec._training.phases import plan_phases
from ct2vec._vectors import search

# Words over all passes: some milliseconds of work, so that threads finish together.
_BLOCK_WORK = 200_000
_MAX_EPOCHS = 10**7
# Taking a program's edits into the model is not safe on two threads at once.
_PREPARING = threading.Lock()


class DocumentInference(DocumentTraining):
    """The part of ``Doc2Vec`` that finds the vectors of new documents."""

    _inference: tuple[tuple[object, ...], int, Inference] | None = None

    def infer_vector(
        self,
        doc_words: Iterable[Any],
        alpha: float | None = None,
        min_alpha: float | None = None,
        epochs: int | None = None,
    ) -> Matrix:
        """Train a vector for a new document, while the model stays as it is.

        The same known words always give the same vector. Several threads may call this at once.

        Args:
            doc_words: Its tokens. Unknown ones are passed over.
            alpha: The rate of the first pass, by default the model's.
            min_alpha: The rate of the last pass, by default the model's.
            epochs: The passes, by default the model's.

        Returns:
            The vector. If no word is known, it is zeros, with a warning.

        Raises:
            InputError: ``doc_words`` is not a list of tokens. The error is also a ``TypeError``.
            SettingsError: An argument is out of range, or the model has no words.

        Example:
            >>> model = ct2vec.Doc2Vec(corpus_file="corpus.txt")
            >>> model.dv.most_similar([model.infer_vector(["the", "capital", "of", "france"])])
        """
        rates, inference = self._rates(alpha, min_alpha, epochs), self._prepared()
        (document,) = self._blocks([doc_words], 0)
        return _checked(inference.vectors(document, rates))[0]  # type: ignore[no-any-return]

    def infer_vectors(
        self,
        documents: Iterable[Any],
        alpha: float | None = None,
        min_alpha: float | None = None,
        epochs: int | None = None,
        *,
        workers: int | None = None,
    ) -> Matrix:
        """``infer_vector`` for many documents, on every core. It gives the very same vectors.

        Args:
            documents: Lists of tokens, or ``TaggedDocument``, whose tags play no part.
            alpha: As in ``infer_vector``.
            min_alpha: As in ``infer_vector``.
            epochs: As in ``infer_vector``.
            workers: The threads, by default all the usable cores.

        Returns:
            A row for each document.

        Raises:
            InputError: A document is not a list of tokens.
            SettingsError: As in ``infer_vector``.

        Example:
            >>> model = ct2vec.Doc2Vec(corpus_file="corpus.txt")
            >>> model.infer_vectors([["the", "king"], ["the", "capital"]]).shape
            (2, 100)
        """
        rates, inference = self._rates(alpha, min_alpha, epochs), self._prepared()
        if isinstance(documents, str) or not isinstance(documents, Iterable):
            raise CorpusTypeError(f"the documents are {described(documents)}; give lists of tokens")
        blocks = self._blocks(documents, _BLOCK_WORK // len(rates))
        with self._hardware().starting_threads():
            return _checked(inference.vectors_of_blocks(blocks, rates, checked_threads(workers)))

    def similarity_unseen_docs(
        self,
        doc_words1: Iterable[Any],
        doc_words2: Iterable[Any],
        alpha: float | None = None,
        min_alpha: float | None = None,
        epochs: int | None = None,
    ) -> float:
        """Compare two new documents.

        Args:
            doc_words1: The tokens of one.
            doc_words2: The tokens of the other.
            alpha: As in ``infer_vector``.
            min_alpha: As in ``infer_vector``.
            epochs: As in ``infer_vector``.

        Returns:
            The cosine of their inferred vectors.

        Example:
            >>> model = ct2vec.Doc2Vec(corpus_file="corpus.txt")
            >>> model.similarity_unseen_docs(["the", "king"], ["the", "queen"])
        """
        first, second = (
            search.unit(self.infer_vector(words, alpha, min_alpha, epochs))
            for words in (doc_words1, doc_words2)
        )
        return np.float64(first @ second)

    def _rates(
        self, alpha: float | None, min_alpha: float | None, epochs: int | None
    ) -> NDArray[np.float32]:
        first, last = alpha or self.alpha, min_alpha or self.min_alpha
        for name, rate in (("alpha", first), ("min_alpha", last)):
            if not (isinstance(rate, numbers.Real) and 0 <= rate < 1e6):
                raise SettingsError(f"{name} is {rate!r}; give a rate such as 0.025")
        passes = checked_count("epochs", epochs or self.epochs, 1, _MAX_EPOCHS)
        return (first + (last - first) / max(passes - 1, 1) * np.arange(passes)).astype(np.float32)

    def _prepared(self) -> Inference:
        """Its tables take time in proportion to the vocabulary, so they last until a change."""
        with _PREPARING:
            kept = self._inference
            if kept and kept[1] == len(self.wv) and all(map(is_, kept[0], self._inferred_from())):
                return kept[2]
            self._check_mode(settings := self._settings())
            parameters = self._ready(settings)._parameters
            if len(self.wv) < 2 or not parameters.vocabulary.counts.any():
                raise NotReadyError("inference needs a model of two or more words, with counts")
            step = self._tagged(plan_phases(settings)[0].step, has_words=not self.sg)
            inference = Inference(parameters, step, settings.seed)
            self._inference = self._inferred_from(), len(self.wv), inference
            return inference

    def _inferred_from(self) -> tuple[object, ...]:
        wv, outputs = self.wv, map(vars(self).get, ("syn1neg", "syn1"))
        words = wv.index_to_key, wv.expandos.get("count"), vars(wv).get("_vectors")
        return self._settings(), bool(self.window), *words, *outputs

    def _blocks(self, documents: Iterable[Any], length: int) -> Iterator[Documents]:
        """The documents, so many that they have at least ``length`` ids."""
        row_of, tag = self.wv.key_to_index.get, len(self.wv)
        ids: list[int] = []
        starts = [0]
        for document in documents:
            words = getattr(document, "words", document)
            ids.append(tag)
            try:
                if isinstance(words, str | bytes):
                    raise TypeError
                ids += [row for row in map(row_of, words) if row is not None]
            except TypeError:
                raise CorpusTypeError(
                    f"a document is {described(words)}; give a list of tokens, as in text.split()"
                ) from None
            if len(ids) == starts[-1] + 1:
                # Without the text, so that Python shows it once for a loop.
                warn("a document has none of the model's words, so its vector is zeros")
            starts.append(len(ids))
            if len(ids) >= length:
                yield Documents(np.array(ids, np.uint32), np.array(starts, np.int64))
                ids, starts = [], [0]
        if ids:
            yield Documents(np.array(ids, np.uint32), np.array(starts, np.int64))


def _checked(vectors: Matrix) -> Matrix:
    if not np.isfinite(vectors).all():
        raise diverged()
    return vectors
