"""``ct2vec neighbors``, which is word2vec's ``distance``."""

import argparse

from ct2vec.cli._asking import add_query_arguments, answer_queries

EXAMPLE = """
ct2vec neighbors v.bin france
ct2vec neighbors v.bin river bank --top 5
ct2vec neighbors v.bin --json < words.txt
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_query_arguments(parser, "several are added up; with none, queries are read a line each")


def run(args: argparse.Namespace) -> None:
    answer_queries(args, lambda words: (words, []), "One or more words")
