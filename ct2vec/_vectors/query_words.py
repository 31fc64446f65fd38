"""Spells the words of a question as the training text's own were spelled."""

from collections.abc import Container
from typing import Any

from ct2vec._core.text import MAX_WORD_BYTES
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._corpus.unicode_words import NEWEST_EDITION, find_words, normalized
from ct2vec._corpus.vocabulary import LINE_END_WORD

_LONGEST_WORD = MAX_WORD_BYTES // 4


def tokens_by_rule(word: str, rule: Tokenizer) -> list[Any]:
    """What ``word`` would have become in a text. Without a rule at hand, it stays as it is."""
    if (rule.name != "words" and rule.function is None) or _is_no_word(word):
        return [word]
    try:
        return rule.split(word)
    except Exception:  # a user's function may expect a whole record, and reject a lone word
        return [word]


def respelled(word: str, rule: Tokenizer) -> str:
    """The one key that ``word`` stands for. A phrase is joined as ``ct2vec phrases`` joins it."""
    tokens = tokens_by_rule(word, rule)
    if len(tokens) == 1 and isinstance(tokens[0], str):
        return tokens[0]
    return normalized(word, rule.edition) if rule.name == "words" else word


def words_within(token: str, listed: Container[str], rule: Tokenizer) -> list[str]:
    """The words that the rule ``words`` finds in a token that is not listed.

    Vectors without a rule may have capitals, so there a word keeps its spelling unless only the
    rule's is listed.
    """
    if _is_no_word(token):
        return [token]
    edition = rule.edition or NEWEST_EDITION
    found = find_words(token.replace("\0", " ").encode(errors="replace"), edition)
    words = []
    for word in found.decode().replace("\n", "").split("\0")[:-1]:
        usual = word if word in listed else normalized(word, edition)
        words.append(usual if usual in listed or rule.name == "words" else word)
    return words or [token]


def _is_no_word(token: str) -> bool:
    return token == LINE_END_WORD or len(token) > _LONGEST_WORD
