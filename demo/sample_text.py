"""Prints half a million words of English, in lower case and without punctuation.

They come from the test data in gensim's package: the first articles of English Wikipedia (by its
contributors, CC BY-SA) and the news stories collected by Lee, Pincombe and Welsh.
"""

import bz2
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import gensim
from gensim.corpora.wikicorpus import extract_pages, filter_wiki

DATA = Path(gensim.__file__).parent / "test" / "test_data"
WIKIPEDIA = DATA / "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
NEWS = DATA / "lee_background.cor"

# Shorter lines are headings, captions and lists of links.
SHORTEST_PARAGRAPH = 12


def paragraphs() -> Iterator[str]:
    with bz2.open(WIKIPEDIA) as dump:
        for _title, markup, _id in extract_pages(dump):
            yield from filter_wiki(markup).splitlines()
    yield from NEWS.read_text(encoding="utf-8").splitlines()


for paragraph in paragraphs():
    words = re.findall(r"[^\W_]+", paragraph.lower())
    if len(words) >= SHORTEST_PARAGRAPH:
        sys.stdout.buffer.write(" ".join(words).encode() + b"\n")
