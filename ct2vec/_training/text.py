"""Chooses a run's vocabulary from its corpus, and encodes the corpus with that."""

from dataclasses import dataclass

import numpy as np

from ct2vec._corpus import (
    Reading,
    Scan,
    TokenStream,
    Vocabulary,
    merge_vocabularies,
    read_vocabulary,
)
from ct2vec._errors import InputError, option
from ct2vec._files import display_name
from ct2vec._model.tree import Counts
from ct2vec._training.blueprint import Blueprint
from ct2vec._training.hardware import Hardware
from ct2vec._training.observer import Observers


@dataclass(frozen=True, eq=False)
class Text:
    name: str
    vocabulary: Vocabulary
    """The model's, which for a continued model also counts the earlier texts."""
    stream: TokenStream
    """On a cluster, this rank's share. The other fields are of the whole text."""
    counts: Counts
    """Those that set the subsampling and the noise."""
    tokens: int
    sentences: int


def read_text(
    reading: Reading, blueprint: Blueprint, hardware: Hardware, observers: Observers
) -> Text:
    team, known, outline = hardware.team, blueprint.start.known, blueprint.choices.outline
    listed = None if blueprint.read_vocab is None else read_vocabulary(blueprint.read_vocab)
    limits = outline.min_count, outline.max_final_vocab

    def counting(tokens: int) -> None:
        team.check()
        for observer in observers:
            observer.counting(tokens * team.size)  # the shares are even

    def chosen_words(scan: Scan) -> Vocabulary:
        if listed is not None:
            return listed.pruned(*limits)
        if team.size == 1:
            return scan.vocabulary(*limits)
        return team.broadcast(merge_vocabularies(team.gather(scan.first_seen())).pruned(*limits))

    with (
        hardware.starting_threads(),
        reading.scan(hardware.threads, counting, (team.rank, team.size)) as scan,
    ):
        if not any(team.allgather(scan.token_count)):
            raise reading.no_words()
        vocabulary = chosen_words(scan)
        if not len(vocabulary) + len(known):
            source = display_name(blueprint.read_vocab or reading.name)
            raise InputError(
                f"no word of {source} occurs {outline.min_count} times; lower {option('min_count')}"
            )
        words = list(dict.fromkeys(known.words + vocabulary.words)) if known else vocabulary.words
        stream = scan.encode(words)
    with team.exchange():
        found = team.allreduce(stream.counts)
        lines, length = team.allreduce(np.array([scan.line_count, len(stream.ids)])).tolist()
    counts, tokens = found if known else vocabulary.counts, int(found.sum())
    if known:
        vocabulary = Vocabulary(words, counts + np.pad(known.counts, (0, len(words) - len(known))))
    for observer in observers:
        observer.counted(vocabulary, tokens, lines)
    return Text(reading.name, vocabulary, stream, counts, tokens, length - tokens)


def check_trainable(text: Text, min_count: int) -> None:
    """Refuse a text that would leave the vectors as they started."""
    advice = f"lower {option('min_count')}" if min_count > 1 else "give more text"
    if len(text.vocabulary) < 2:
        raise InputError(f"the vocabulary is one word, and training needs two or more; {advice}")
    if text.tokens == text.sentences:
        raise InputError(
            f"no line of {text.name} has two known words, so none has a context; "
            f"put a sentence on each line with spaces between its words, or {advice}"
        )
