"""``ct2vec analogy``, which is word2vec's ``word-analogy``."""

import argparse

from ct2vec._errors import SettingsError
from ct2vec.cli._asking import add_query_arguments, answer_queries

EXAMPLE = """
ct2vec analogy v.bin man king woman
ct2vec analogy v.bin --top 5
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "A B C, for B - A + C; with none, queries are read a line each")


def run(args: argparse.Namespace) -> None:
    answer_queries(args, _terms, "Three words")


def _terms(words: list[str]) -> tuple[list[str], list[str]]:
    if len(words) != 3:
        raise SettingsError(f"an analogy takes three words, as in man king woman, not {len(words)}")
    return words[1:], words[:1]
