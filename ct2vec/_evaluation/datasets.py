"""Opens the test sets: scored word pairs, analogies and synonym questions."""

from ct2vec._evaluation import pair_files, question_files
from ct2vec._evaluation.pair_files import Pair
from ct2vec._evaluation.question_files import Analogy
from ct2vec._files import StrPath
from ct2vec._files.columns import Naming
from ct2vec._files.table import Table, open_table


def read_pairs(
    path: StrPath,
    encoding: str = "utf-8",
    naming: Naming | None = None,
    separator: str | None = None,
) -> list[Pair]:
    """Word pairs with the scores that people gave them."""
    with open_table(path, encoding, separator, words=3) as table:
        return pair_files.scored_pairs(table, naming)


def read_synonym_questions(
    path: StrPath, encoding: str = "utf-8", naming: Naming | None = None
) -> list[tuple[str, ...]]:
    """Each question's word, then its synonym, then the wrong choices."""
    with open_table(path, encoding, words=3) as table:
        return question_files.synonym_questions(table, naming)


def read_analogies(
    path: StrPath, encoding: str = "utf-8", naming: Naming | None = None
) -> list[Analogy]:
    """Questions of four words, with their sections."""
    with open_table(path, encoding, words=4) as table:
        return question_files.analogies(table, naming)


def read_tested_pairs(
    path: StrPath, encoding: str = "utf-8", naming: Naming | None = None
) -> list[tuple[str, str]]:
    """The pairs whose closeness a file tests, so that a lexicon can be kept from holding them.

    The file has scored pairs, bare pairs, or synonym questions (each word with its answer).
    """
    with open_table(path, encoding, words=3) as table:
        if naming:
            naming.check(table.name, dict.fromkeys(pair_files.ROLES + question_files.SYNONYM_ROLES))
        if _has_scores(table, naming):
            pairs = pair_files.scored_pairs(table, naming, uses_scores=False)
            return [pair.words for pair in pairs]
        questions = question_files.synonym_questions(table, naming, fewest=2)
        return [(question[0], question[1]) for question in questions]


def _has_scores(table: Table, naming: Naming | None) -> bool:
    if naming:
        return "score" in naming.roles
    table.drop_title()
    texts, numbers = pair_files.kinds_of_column(table.first)
    header = table.first[0]
    return not question_files.has_choices(header) and any(
        (texts[1:] and column > texts[1])
        or (len(texts) == 2 and not pair_files.counts_rows(table.first[1:], column))
        or pair_files.names_a_score(header.cell(column))
        for column in numbers
    )
