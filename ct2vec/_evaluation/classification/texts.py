"""Reads ``label<TAB>text`` files, and turns their texts into rows of a matrix of vectors."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from ct2vec._errors import InputError
from ct2vec._evaluation.lookup import Lookup
from ct2vec._files import StrPath, display_name, open_text

# The row of each token of one text.
Document = NDArray[np.int32]
UNKNOWN = -1

_LABEL_HEADINGS = {"label", "labels", "class", "category"}
_LINES_FOR_HEADER = 5
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


@dataclass(frozen=True)
class LabelledTexts:
    name: str
    labels: list[str]
    texts: list[str]


def read_labelled(path: StrPath, encoding: str) -> LabelledTexts:
    """One text a line, after its label and a tab. A header, and any title, is passed over."""
    name, texts = display_name(path), []
    labels: list[str] = []
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            label, tab, text = line.partition("\t")
            label = _unquoted(label)
            if not (tab and label):
                raise InputError(
                    f"{name}, line {number}: expected a label, a tab and a text; "
                    "save the file as tab-separated values, one text a line"
                )
            if labels or text.strip():  # a title fills only its first cell
                labels.append(label)
                texts.append(_unquoted(text))
    for place, label in enumerate(labels[:_LINES_FOR_HEADER], 1):
        if label.lower() in _LABEL_HEADINGS and labels.count(label) == 1:
            del labels[:place], texts[:place]
            break
    if not labels:
        raise InputError(f"{name} holds no labelled texts")
    return LabelledTexts(name, labels, texts)


def to_documents(texts: list[str], lookup: Lookup) -> list[Document]:
    """Split at spaces, and then at punctuation only as far as it takes to find a vector.

    So the tokens suit the vectors, whether or not their corpus kept ``don't``, ``u.s.`` or ``?``.
    """

    @cache
    def rows(chunk: str) -> list[int]:
        if (whole := lookup.find(chunk)) is not None:
            return [whole]
        runs = ["".join(run) for _, run in groupby(chunk, _is_in_word)]
        words = [run for run in runs if _is_in_word(run[0])]
        if len(words) > 1:
            first, last = runs.index(words[0]), len(runs) - (not _is_in_word(runs[-1][0]))
            if (trimmed := lookup.find("".join(runs[first:last]))) is not None:
                return [trimmed]
        return [UNKNOWN if row is None else row for row in map(lookup.find, words)]

    return [np.fromiter(chain.from_iterable(map(rows, text.split())), np.int32) for text in texts]


def _unquoted(cell: str) -> str:
    # Not the csv module: a plain text that opens with a quotation mark would swallow later lines.
    quoted = _QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell.strip()


def _is_in_word(character: str) -> bool:
    # Unlike \w, this keeps combining marks, without which Hindi or Thai words fall apart.
    return unicodedata.category(character)[0] in "LMN"
