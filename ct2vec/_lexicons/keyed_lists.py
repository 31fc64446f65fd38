"""Rewrites ``big: large, huge``, ``big = large, huge`` and the lists of YAML as rows of tabs."""

import re
from itertools import chain, islice

from ct2vec._errors import InputError
from ct2vec._files.printed_lists import printed_list
from ct2vec._files.table import Lines

_JUDGED_LINES = 200
# A colon without a space after it may be part of the words, as in en:big en:large.
_SIGN = r":(?=\s|[^:]*$)|=>?|(?<= )(?:-+>|[-\u2013\u2014→](?=\s))"
_KEYED = re.compile(rf"""\s*+(["']?)([^\t,;|":=]+?)\1 ?(?:{_SIGN})(.*)""")
# A section or a field of this name would decide what the words in it are.
_SECTION = re.compile(r"\s*+(\[(syn|ant)onyms\]|(syn|ant)onyms:\s*$)", re.IGNORECASE)
_ITEM = re.compile(r"\s*+[-*•] (.*)")
_PASSED_OVER = re.compile(r"\s*+#+( |$)|(---|\.\.\.)\s*$|\"?sep=.\"?$")
_REMARK = re.compile(r"\s#\s.*")


def keyed_as_table(name: str, lines: Lines) -> Lines:
    """``lines`` as they are, unless most of them start with a head and its sign, or with a dash."""
    first = list(islice(lines, _JUDGED_LINES))
    texts = [line for _, line in first if not _PASSED_OVER.match(line)]
    keyed = [match for line in texts if (match := _ITEM.match(line) or _KEYED.match(line))]
    if 2 * len(keyed) <= len(texts):
        return chain(first, lines)
    is_spaced = not any(re.search(r"[,;|\[{]", match.groups()[-1]) for match in keyed)
    return _rows(name, chain(first, lines), is_spaced)


def _rows(name: str, lines: Lines, is_spaced: bool) -> Lines:
    head, indent = None, None
    for number, line in lines:
        if _PASSED_OVER.match(line):
            continue
        line = _REMARK.sub("", line)
        item = _ITEM.match(line)
        keyed = _KEYED.match(item[1] if item else line)
        if _SECTION.match(line):
            raise _not_an_entry(name, number)
        if keyed and not item and indent in (None, keyed.start(1)):
            head, indent, words = keyed[2].strip(), keyed.start(1), keyed[3].strip()
            if keyed[1] == '"':  # YAML escapes letters with accents
                head = (printed_list(f'["{head}"]') or [head])[0]
            cells = words.split() if is_spaced else [words] if "[" in words else words.split("|")
            yield number, head + "\t" + "\t".join(cells)
        elif item and head is not None and not keyed and not _ITEM.match(item[1]):
            yield number, f"{head}\t[{item[1]}]"
        elif item or keyed:
            raise _not_an_entry(name, number)
        else:
            yield number, line


def _not_an_entry(name: str, number: int) -> InputError:
    return InputError(
        f"{name}, line {number}: this is not a head word with a list of its own; write each entry "
        "as big: [large, huge], and keep antonyms in another file, or save the lexicon as CSV"
    )
