"""What ``Phrases`` and ``FrozenPhrases`` share: joining a sentence's phrases, and their file."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import SettingsError
from ct2vec._files import File, display_name, resolve_file
from ct2vec._files.packed_words import pack_words, unpack_words
from ct2vec._gensim.attributes import plain_attributes
from ct2vec._gensim.phrase_scores import Scorer, named_scorer, scorer_name
from ct2vec._storage.container import Container, open_container
from ct2vec._storage.tensors import damaged, json_tensor

_PICKLE_ADVICE = "use ct2vec.FrozenPhrases(gensim.models.Phrases.load(path))"


class PhraseJoiner:
    connector_words: frozenset[str]
    delimiter: str
    threshold: float
    min_count: int
    scoring: Scorer

    # The attribute that holds a number for each word or phrase, and the class that has each.
    _table: ClassVar[str]
    _classes: ClassVar[dict[str, type["PhraseJoiner"]]] = {}

    def __init_subclass__(cls) -> None:
        cls._classes.setdefault(cls._table, cls)

    def score_candidate(
        self, word_a: str, word_b: str, in_between: list[str]
    ) -> tuple[str, float] | tuple[None, None]:
        """The phrase of two words and the connectors between them, and its score, if it is one."""
        raise NotImplementedError

    def analyze_sentence(self, sentence: Iterable[str]) -> Iterator[tuple[str, float | None]]:
        """Join the phrases of one sentence, and tell their scores.

        Args:
            sentence: A list of strings.

        Returns:
            Each token of the joined sentence, with its score if it is a phrase and else None.

        Example:
            >>> [token for token, score in phrases.analyze_sentence(["in", "new", "york"])]
            ['in', 'new_york']
        """
        waiting: list[str] = []  # a word that may start a phrase, and the connectors after it
        for word in sentence:
            if word in self.connector_words:
                if waiting:
                    waiting.append(word)
                else:
                    yield word, None
                continue
            if waiting:
                phrase, score = self.score_candidate(waiting[0], word, waiting[1:])
                if phrase is not None and score is not None:
                    yield phrase, score
                    waiting = []
                    continue
                for token in waiting:
                    yield token, None
            waiting = [word]
        for token in waiting:
            yield token, None

    def __getitem__(self, text: Iterable[Any]) -> Any:
        """A sentence with its phrases joined, or for many sentences a view that joins each."""
        if isinstance(text, str):
            raise SettingsError("a sentence is a list of tokens; split it, as in sentence.split()")
        rest = iter(text)
        for first in rest:
            whole = chain([first], rest)
            if isinstance(first, str):
                return [token for token, _ in self.analyze_sentence(whole)]
            return _JoinedCorpus(self, whole if rest is text else text)
        return []

    def find_phrases(self, sentences: Iterable[Iterable[str]]) -> dict[str, float]:
        """The phrases that joining these sentences makes, with their scores.

        Args:
            sentences: Lists of strings.

        Returns:
            A dictionary from each phrase to its score.

        Example:
            >>> phrases.find_phrases([["in", "new", "york"]])
        """
        tokens = chain.from_iterable(map(self.analyze_sentence, sentences))
        return {phrase: score for phrase, score in tokens if score is not None}

    def save(
        self,
        fname_or_handle: File,
        separately: object = None,
        sep_limit: object = None,
        ignore: Collection[str] = frozenset(),
        pickle_protocol: object = None,
    ) -> None:
        """Write one file, which is no pickle. Of a scoring function, only the name is kept.

        Args:
            fname_or_handle: A path, or an open binary file.
            separately: Has no effect.
            sep_limit: Has no effect.
            ignore: Attributes of your own to leave out.
            pickle_protocol: Has no effect.

        Raises:
            OutputError: The file cannot be written.

        Example:
            >>> phrases.save("phrases.model")
        """
        table = getattr(self, self._table)
        notes = {
            "table": self._table,
            "scoring": scorer_name(self.scoring),
            "connector_words": sorted(self.connector_words),
            "attributes": plain_attributes(
                vars(self), (self._table, "scoring", "connector_words", *ignore)
            ),
        }
        tensors = {"values": np.array(list(table.values())), "keys": pack_words(table)}
        content = Container(tensors | {"notes": json_tensor(notes)})
        content.write(resolve_file(fname_or_handle), "ct2vec-phrases")

    @classmethod
    def load(cls, fname: File, mmap: object = None, *, scoring: Scorer | None = None) -> Self:
        """Read what ``save`` wrote. As in gensim, it gives the kind of object that was saved.

        Args:
            fname: A path, or an open binary file.
            mmap: Has no effect.
            scoring: Your own scoring function, if its module does not hold it under its name.

        Returns:
            A ``Phrases`` or a ``FrozenPhrases``.

        Raises:
            InputError: The file is missing or damaged, or holds something else.

        Example:
            >>> phrases = ct2vec.Phrases.load("phrases.model")
        """
        file = resolve_file(fname)
        name = display_name(file)
        content = open_container(file, "ct2vec-phrases", _PICKLE_ADVICE)
        try:
            notes, tensors = content.json("notes"), content.tensors
            kind: Any = cls if notes["table"] == cls._table else cls._classes[notes["table"]]
            table = dict(
                zip(unpack_words(tensors["keys"]), tensors["values"].tolist(), strict=True)
            )
            phrases: Self = kind.__new__(kind)
            vars(phrases).update(notes["attributes"] | {notes["table"]: table})
            phrases.connector_words = frozenset(notes["connector_words"])
            saved_scoring = str(notes["scoring"])
            phrases._check_loaded(tensors["values"])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise damaged(name, "its phrases cannot be read") from error
        phrases.scoring = scoring or named_scorer(saved_scoring, name)
        return phrases

    def _check_loaded(self, values: NDArray[Any]) -> None:
        """Raise if joining could fail on what a file gave."""
        numbers, is_counted = [self.threshold, self.min_count], self._table == "vocab"
        if is_counted:
            numbers.append(vars(self)["corpus_word_count"])
        are_numbers = values.ndim == 1 and all(isinstance(each, int | float) for each in numbers)
        if not are_numbers or not isinstance(self.delimiter, str):
            raise ValueError("an attribute has the wrong type")


class _JoinedCorpus:
    """Sentences with their phrases joined, as often as the sentences themselves can be read."""

    def __init__(self, phrases: PhraseJoiner, sentences: Any) -> None:
        self._phrases, self.corpus = phrases, sentences

    def __iter__(self) -> Iterator[list[str]]:
        return map(self._phrases.__getitem__, self.corpus)

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, index: int | slice) -> Any:
        return self._phrases[self.corpus[index]]
