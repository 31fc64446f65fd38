"""What ``neighbors`` and ``analogy`` share: one query from the arguments, or many at a prompt."""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from ct2vec._errors import Error, InputError, SettingsError
from ct2vec._files import open_text
from ct2vec._files.packed_words import are_integers, spells_integer
from ct2vec._normal_forms import normal_form
from ct2vec._vectors.formats import read_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors
from ct2vec.cli._display import print_table
from ct2vec.cli._options import add_count, add_reading_options, add_vectors

# From the words typed to the words to add and those to subtract.
Reading = Callable[[list[Any]], tuple[list[Any], list[Any]]]


def add_query_arguments(parser: argparse.ArgumentParser, words_help: str) -> None:
    add_vectors(parser, "vectors", "a vectors file of any format")
    parser.add_argument("words", nargs="*", default=[], metavar="WORD", help=words_help)
    add_count(parser, "-n --top", 1, 40, "words shown")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each query")
    add_reading_options(parser)


def open_vectors(args: argparse.Namespace) -> KeyedVectors:
    """The file stays mapped for one question, which is over before the file could change."""
    file = read_vectors(args.vectors, limit=args.limit, encoding=args.encoding)
    return KeyedVectors._from_file(file if args.words else file.in_memory())


def typed_keys(vectors: KeyedVectors, words: list[str]) -> list[Any]:
    """The keys that these arguments stand for: integers, if the vectors have integer keys."""
    if are_integers(vectors.index_to_key):
        return [int(word) if spells_integer(word) else word for word in words]
    return [_listed_form(vectors, word) for word in words]


def _listed_form(vectors: KeyedVectors, word: str) -> str:
    """Unicode's forms of a word look alike, so nobody could be asked to type another."""
    forms = normal_form("NFC", word), normal_form("NFD", word), normal_form("NFKC", word)
    listed = next(filter(vectors.has_index_for, (word, *forms)), None)
    return word if listed is None else str(vectors._key(listed))


def nearest_words(
    vectors: KeyedVectors, positive: list[Any], negative: list[Any], count: int
) -> list[tuple[Any, float]]:
    """``most_similar`` without word2vec's end-of-line mark, which is no word and is not trained."""
    for word in positive + negative:
        # With subwords, Python would give zeros, or take several words for one long one.
        if not vectors.has_index_for(word) and (word not in vectors or " " in word):
            raise vectors._unknown(word)
    found = vectors.most_similar(positive, negative, topn=count + 1)
    return [pair for pair in found if pair[0] != "</s>"][:count]


def answer_queries(args: argparse.Namespace, read: Reading, prompt: str) -> None:
    if args.words:
        read(args.words)  # a malformed query is refused before a large file is loaded
    elif args.vectors == "-":
        raise SettingsError("standard input holds the vectors, so give the words as arguments")
    elif sys.stdin is None:
        raise InputError("cannot read standard input: it is closed; give the words as arguments")
    vectors = open_vectors(args)

    def answer(words: list[str]) -> None:
        keys = typed_keys(vectors, words)
        found = nearest_words(vectors, *read(keys), args.top)
        if args.json:
            neighbors = [{"word": word, "cosine": cosine} for word, cosine in found]
            print(json.dumps({"query": keys, "neighbors": neighbors}))
        else:
            print_table(
                ["word", "cosine"], ([str(word), f"{cosine:.4f}"] for word, cosine in found)
            )

    if args.words:
        answer(args.words)
        return
    interactive, failures = sys.stdin.isatty(), 0
    for line in _typed_lines(prompt) if interactive else _piped_lines():
        if line.strip() == "EXIT":
            break
        # Only ASCII separates, as in the vector files.
        if words := [word for word in line.replace("\t", " ").split(" ") if word]:
            try:
                answer(words)
            except Error as error:
                print(error, file=sys.stderr)
                failures += 1
            print(end="" if args.json else "\n", flush=True)
    if failures and not interactive:
        raise InputError(f"{failures} of the queries on standard input had no answer")


def _typed_lines(prompt: str) -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401 - importing it gives input() history and editing
    with suppress(EOFError):
        while True:
            yield input(f"{prompt} (EXIT to end): ")
    print()


def _piped_lines() -> Iterator[str]:
    with open_text("-", errors="surrogateescape") as lines:
        yield from (line.rstrip("\n") for line in lines)
