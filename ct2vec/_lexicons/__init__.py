"""Lexicon files in; pairs of vocabulary rows out."""

from ct2vec._lexicons.entries import ATTRACTING, Relation
from ct2vec._lexicons.lexicon import Coverage, Lexicon, Request, load_lexicon
from ct2vec._lexicons.reading import LexiconSources, Paths

__all__ = [
    "ATTRACTING",
    "Coverage",
    "Lexicon",
    "LexiconSources",
    "Paths",
    "Relation",
    "Request",
    "load_lexicon",
]
