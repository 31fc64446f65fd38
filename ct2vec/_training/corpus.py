"""Chooses a run's vocabulary from its corpus, and encodes the corpus with that."""

from dataclasses import dataclass

import numpy as np

from ct2vec._cluster.dealing import dealt
from ct2vec._cluster.same_text import check_same_text
from ct2vec._core.train import MAX_SENTENCE
from ct2vec._corpus import (
    Scan,
    TokenStream,
    Vocabulary,
    merge_vocabularies,
    read_vocabulary,
)
from ct2vec._corpus.tokenizers import Tokenizer, hint_if_raw, warn_of_other_rule
from ct2vec._corpus.vocabulary import as_integers
from ct2vec._errors import InputError, option
from ct2vec._files import display_name
from ct2vec._files.packed_words import are_integers, pack_words
from ct2vec._model.rare_counts import MOST_RARE_WORDS, RareCounts
from ct2vec._model.tree import Counts
from ct2vec._training.config import RunConfig
from ct2vec._training.graphs import check_walks
from ct2vec._training.initializers import Initializer
from ct2vec._training.observer import Observers


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    name: str
    vocabulary: Vocabulary
    """The model's, which for a continued model also counts the earlier texts."""
    stream: TokenStream
    """On a cluster, this rank's share. The other fields are of the whole text."""
    counts: Counts
    """Those that set the subsampling and the noise."""
    tokens: int
    sentences: int
    tokenizer: Tokenizer
    rare_counts: RareCounts


def read_text(config: RunConfig, observers: Observers) -> TrainingCorpus:
    reading, hardware, initializer = config.reading, config.hardware, config.initializer
    team, known, provisional = hardware.team, initializer.known, config.choices.provisional
    hardware.check(provisional, len(known), has_lexicon=config.joint is not None)
    listed = None if config.read_vocab is None else read_vocabulary(config.read_vocab)
    check_same_text(team, reading)
    share = team.rank, team.size
    limits = provisional.min_count, provisional.max_final_vocab

    def counting(tokens: int) -> None:
        team.check()
        for observer in observers:
            observer.counting(tokens * team.size)  # the shares are even

    def chosen_words(scan: Scan, has_integers: bool) -> tuple[Vocabulary, Counts, RareCounts]:
        """As ``RareCounts.admit``."""
        start = initializer.parameters
        rare = start.rare_counts if start and provisional.old_weight != 0 else RareCounts()
        if listed is not None:
            name = display_name(config.read_vocab or "")
            chosen = (as_integers(listed, name) if has_integers else listed).pruned(*limits)
        elif team.size > 1:
            seen = merge_vocabularies(team.gather(scan.first_seen())).pruned(1)
            return team.broadcast(rare.admit(seen, known.words, *limits))
        else:
            chosen = scan.vocabulary(*limits)
            if config.keeps_model or len(rare.counts):
                seen = scan.vocabulary(1, len(chosen) + len(known) + MOST_RARE_WORDS)
                return rare.admit(seen, known.words, *limits)
        return chosen, np.zeros(len(chosen), np.int64), rare

    with (
        hardware.starting_threads(),
        reading.scan(hardware.threads, counting, share, config.tokenizer) as scan,
    ):
        scan.match_keys(known.words)
        check_walks(reading, provisional, max(team.allgather(scan.longest_sentence)))
        if known and team.is_root:
            warn_of_other_rule(initializer.tokenizer, scan.tokenizer, known.words)
        kinds = set(team.allgather(scan.has_integers if scan.token_count else None)) - {None}
        if not kinds:
            raise reading.no_words()
        _check_one_kind(kinds, reading.name, initializer)
        vocabulary, earlier, rare_counts = chosen_words(scan, True in kinds)
        if scan.may_be_raw and team.is_root:
            hint_if_raw(vocabulary.words, reading.name)
        if not len(vocabulary) + len(known):
            source = display_name(config.read_vocab or reading.name)
            raise InputError(
                f"no word of {source} occurs {limits[0]} times; lower {option('min_count')}"
            )
        words = list(dict.fromkeys(known.words + vocabulary.words)) if known else vocabulary.words
        if known and True in kinds:
            pack_words(words)  # which refuses ids that could not be saved together
        # Training cuts a longer sentence into pieces, and shuffles only within each.
        stream = scan.encode(words, MAX_SENTENCE if provisional.shuffle else None)
    with team.exchange():
        found = team.allreduce(stream.counts)
        lines, kept = team.allreduce(np.array([scan.line_count, stream.sentence_count])).tolist()
    counts, tokens = found if known else vocabulary.counts, int(found.sum())
    if known:
        before = Vocabulary(vocabulary.words, earlier).counts_of(words)
        before[: len(known)] = known.counts
        vocabulary = Vocabulary(words, counts + before)
    for observer in observers:
        observer.counted(vocabulary, tokens, lines)
    return TrainingCorpus(
        reading.name,
        vocabulary,
        dealt(team, stream, reading.scratch_dir),
        counts,
        tokens,
        kept,
        scan.tokenizer,
        rare_counts,
    )


def _check_one_kind(kinds: set[bool | None], name: str, initializer: Initializer) -> None:
    """``kinds`` says of each rank's share whether it holds integers."""
    advice = "make them all strings or all integers"
    if len(kinds) > 1:
        raise InputError(f"{name} holds both words and integer ids; {advice}")
    if initializer.known and are_integers(initializer.known.words) not in kinds:
        words, ids = (initializer.name, name) if True in kinds else (name, initializer.name)
        raise InputError(f"{words} holds words, and {ids} holds integer ids; {advice}")


def check_trainable(text: TrainingCorpus, min_count: int) -> None:
    """Refuse a text that would leave the vectors as they started."""
    advice = f"lower {option('min_count')}" if min_count > 1 else "give more text"
    if len(text.vocabulary) < 2:
        raise InputError(f"the vocabulary is one word, and training needs two or more; {advice}")
    if text.tokens == text.sentences:
        raise InputError(
            f"no line of {text.name} has two known words, so none has a context; "
            f"put a sentence on each line with spaces between its words, add {option('group_by')} "
            f"if each is one item of a basket, or {advice}"
        )
