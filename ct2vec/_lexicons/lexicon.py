"""Several lexicons as pairs of a vocabulary's rows, with how much of each was found."""

import os
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ct2vec._errors import InputError, SettingsError, option, warn
from ct2vec._evaluation.datasets import read_tested_pairs
from ct2vec._files import display_name, open_input
from ct2vec._files.columns import Columns, Naming, namings
from ct2vec._files.reading import text_codec
from ct2vec._files.table import NAME_THE_COLUMNS
from ct2vec._lexicons import pairs
from ct2vec._lexicons.entries import ATTRACTING, Relation
from ct2vec._lexicons.matching import MISSING, Matcher
from ct2vec._lexicons.pairs import Pairs
from ct2vec._lexicons.reading import (
    LexiconSource,
    LexiconSources,
    Paths,
    listed_sources,
    read_parts,
    source_files,
    source_name,
)

_EXAMPLES = 5
# A part of speech after a word, as in sun-n, sun_NOUN, sun/NN and sun.n.01.
_TAG = re.compile(r"(?<=\w)(-[nvjar]|[_/](NOUN|VERB|ADJ|ADV|(NN|VB|JJ|RB)[A-Z]?)|\.[nvasr]\.\d+)$")


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """How much of one lexicon has vectors. A pair counts once, whichever way round it is listed.

    Example:
        >>> (coverage,) = ct2vec.specialize(wv, {"big": ["large", "huge"]}).coverage
        >>> coverage.matched, coverage.words
        (3, 3)
    """

    lexicon: str
    """Its name."""
    layout: str
    """``"list"``, ``"JSON"``, ``"PPDB"``, ``"MyThes"`` or ``"USF"``."""
    words: int
    """The distinct words and phrases that it lists."""
    matched: int
    """Those of them that have a vector."""
    pairs: int
    """The pairs of matched words that it brings together, after exclusions."""
    antonyms: int
    """The pairs of matched words that it marks as opposites."""
    excluded: int
    """The pairs taken out on request."""
    missing: tuple[str, ...]
    """The first few words without a vector."""


@dataclass(frozen=True)
class Request:
    """The lexicons to read, and what to take out of them."""

    lexicons: list[LexiconSource]
    antonyms: list[LexiconSource]
    exclude: list[str]
    exclude_words: list[str]
    encoding: str
    namings: dict[str, Naming]

    @classmethod
    def of(
        cls,
        lexicons: LexiconSources,
        antonyms: LexiconSources = (),
        exclude: Paths = (),
        exclude_words: Iterable[str] = (),
        encoding: str = "utf-8",
        columns: Columns = None,
    ) -> Self:
        """From a caller's arguments, each of which may be one source or several."""
        tests = listed_sources("exclude", exclude)
        words = [exclude_words] if isinstance(exclude_words, str) else list(exclude_words)
        if any(isinstance(test, Mapping) for test in tests):
            raise SettingsError("exclude takes the paths of files of word pairs")
        together, apart = listed_sources("lexicon", lexicons), listed_sources("antonyms", antonyms)
        files = {
            each: source_files(each) for each in together + apart + tests if isinstance(each, str)
        }
        request = cls(
            together,
            apart,
            [path for test in tests for path in source_files(test)],
            words,
            encoding,
            namings(columns, files.values()),
        )
        # Counting a text may take minutes, so a wrong name is to be found before that.
        text_codec(encoding)
        for path in request.files:
            if path != "-" and not os.path.exists(path):
                with open_input(path):
                    pass
        return request

    @property
    def files(self) -> list[str]:
        sources = (*self.lexicons, *self.antonyms, *self.exclude)
        return [path for source in sources for path in source_files(source)]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Each set of pairs is sorted, and has the head word first."""

    sources: list[dict[Relation, Pairs]]
    forbidden: Pairs
    """The excluded pairs, both ways round. They must not meet in a group either."""
    coverage: tuple[Coverage, ...]

    def pairs_of(self, *relations: Relation, one_way: bool = False) -> Pairs:
        """The pairs that any source has in one of ``relations``: both ways round, or as listed."""
        found = (source[r] for source in self.sources for r in relations if r in source)
        return pairs.union(found) if one_way else pairs.both_ways(pairs.union(found))


def load_lexicon(request: Request, words: Sequence[str], *, uses_antonyms: bool) -> Lexicon:
    """Read the lexicons of ``request``, keeping the pairs of which ``words`` has both."""
    matcher = Matcher(words)
    forbidden = pairs.union(_tested(path, request, matcher) for path in request.exclude)
    is_held_out = np.zeros(len(words), bool)
    is_held_out[[row for word in request.exclude_words for row in matcher.spellings(word)]] = True
    if request.exclude_words and not is_held_out.any():
        warn(
            f"{option('exclude_words')} takes nothing out: the vocabulary has none of its words, "
            f"such as {request.exclude_words[0][:40]!r}; list them one by one, as they are spelled"
        )

    def allowed(found: Pairs) -> Pairs:
        heads, others = pairs.split(found)
        is_out = pairs.among(found, forbidden) | is_held_out[heads] | is_held_out[others]
        return np.asarray(found[~is_out])

    roles: list[tuple[LexiconSource, Relation]] = [
        (source, "synonym") for source in request.lexicons
    ]
    roles += [(source, "antonym") for source in request.antonyms]
    read = [_match(*role, request, matcher, allowed) for role in roles]
    lexicon = Lexicon([found for found, _ in read], forbidden, tuple(c for _, c in read))
    if not any(each.pairs or (uses_antonyms and each.antonyms) for each in lexicon.coverage):
        if any(each.excluded for each in lexicon.coverage):
            raise InputError("the exclusions leave no pair in the lexicons; exclude less")
        raise InputError("the lexicons hold only antonyms, which this method does not use")
    return lexicon


def _tested(path: str, request: Request, matcher: Matcher) -> Pairs:
    listed = read_tested_pairs(path, request.encoding, request.namings.get(path))
    bare = [(_TAG.sub("", first), _TAG.sub("", second)) for first, second in listed]
    found = matcher.every_spelling(dict.fromkeys(listed + bare))
    if not len(found):
        first, second = (word[:40] for word in listed[0])
        warn(
            f"{display_name(path)} excludes nothing: the vocabulary has none of its "
            f"{len(listed):,} pairs, such as {first!r} and {second!r}; spell the words as the "
            f"vectors do, or {NAME_THE_COLUMNS}"
        )
    return found


def _match(
    source: LexiconSource,
    role: Relation,
    request: Request,
    matcher: Matcher,
    allowed: Callable[[Pairs], Pairs],
) -> tuple[dict[Relation, Pairs], Coverage]:
    rows: dict[str, int] = {}
    columns: defaultdict[Relation, array[int]] = defaultdict(lambda: array("i"))
    layouts: dict[str, None] = {}
    for layout, entries in read_parts(source, request.encoding, role, request.namings):
        layouts[layout] = None
        for head, words, relation in entries:
            if not head or (role == "antonym" and relation != "antonym"):
                continue
            for word in (head, *words):
                if word not in rows:
                    rows[word] = matcher.row(word, all_capitals=layout == "USF")
            if (first := rows[head]) != MISSING:
                for word in words:
                    if rows[word] not in (MISSING, first):
                        columns[relation].extend((first, rows[word]))
    rows.pop("", None)
    missing = [word for word, row in rows.items() if row == MISSING]
    if not columns:
        raise _nothing_matched(source_name(source), role, len(rows), missing)

    found = {r: pairs.union([pairs.join(both[::2], both[1::2])]) for r, both in columns.items()}
    if "antonym" in found:
        # MyThes lists some pairs as opposites under one sense and as kin under another.
        opposites = pairs.both_ways(found["antonym"])
        for relation in found.keys() - {"antonym"}:
            found[relation] = found[relation][~pairs.among(found[relation], opposites)]
    kept = {relation: allowed(each) for relation, each in found.items()}
    together, apart = _count(kept, *ATTRACTING), _count(kept, "antonym")
    return kept, Coverage(
        lexicon=source_name(source),
        layout=", ".join(layouts),
        words=len(rows),
        matched=len(rows) - len(missing),
        pairs=together,
        antonyms=apart,
        excluded=_count(found, *found) - together - apart,
        missing=tuple(missing[:_EXAMPLES]),
    )


def _count(found: dict[Relation, Pairs], *relations: Relation) -> int:
    return len(pairs.both_ways(pairs.union(found[r] for r in relations if r in found))) // 2


def _nothing_matched(name: str, role: Relation, words: int, missing: list[str]) -> InputError:
    if not missing:
        kind = "antonyms" if role == "antonym" else "pair of words"
        return InputError(f"{name} lists no {kind}; put a word and its neighbours on each line")
    examples = ", ".join(repr(word[:40]) for word in missing[:_EXAMPLES])
    return InputError(
        f"{name} has no pair of which both words are in the vocabulary, which lacks "
        f"{len(missing):,} of its {words:,} words ({examples}); check its language and separators"
    )
