"""The files of the data folder, and the texts that are cut from them."""

import hashlib
import random
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import smart_open

import ct2vec

SIMILARITY_FILES = {"MEN": "men-3k.txt", "SimLex": "simlex-999.txt", "WS-353": "ws-353.txt"}
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Source:
    """A file or a folder of files. The cache knows it by its contents, wherever it lies."""

    path: Path = field(repr=False)
    digest: str

    def lines(self):
        with smart_open.open(self.path, encoding="utf-8", newline="\n") as file:
            yield from file


@cache
def source(path):
    if not path.exists():
        raise ct2vec.InputError(f"{path} is missing; docs/results.md says where to get it")
    digest = hashlib.sha256()
    for each in sorted(path.iterdir()) if path.is_dir() else [path]:
        with open(each, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return Source(path, digest.hexdigest()[:16])


class Data:
    """``glove`` maps the name of a corpus to a file of GloVe vectors that were trained on it."""

    def __init__(self, folder, glove=(), teacher=None):
        self._folder, self.teacher = Path(folder), teacher
        self.glove = {name: source(Path(path)) for name, path in dict(glove).items()}

    def __getitem__(self, name):
        return source(self._folder / name)

    def wiki(self, corpus):
        return Lines(tuple(self[f"corpus/{name}"] for name in corpus.files), 0, corpus.tokens)

    def similarity(self):
        return {label: self[f"similarity/{name}"] for label, name in SIMILARITY_FILES.items()}

    def labelled(self, name, part):
        return self[f"classify/{name.lower()}.{part}.tsv.xz"]


def plain_words(text):
    """``text`` as the Wikipedia corpus would have it: lower case, with no punctuation."""
    return " ".join(_WORD.findall(text.lower()))


class _Text:
    def path(self, cache):
        def write(path):
            with open(path, "w", encoding="utf-8", newline="\n") as file:
                file.writelines(self.lines())

        return cache.file("texts", self, write)


@dataclass(frozen=True)
class Lines(_Text):
    """The lines of ``sources`` that end after token ``start``, and no later than token ``stop``."""

    sources: tuple[Source, ...]
    start: int
    stop: int | None

    def lines(self):
        tokens = 0
        for line in (line for each in self.sources for line in each.lines()):
            tokens += len(line.split())
            if self.stop is not None and tokens > self.stop:
                return
            if tokens > self.start:
                yield line


@dataclass(frozen=True)
class Unlabelled(_Text):
    """The texts of a ``label<TAB>text`` file, as a corpus."""

    source: "Sample"

    def lines(self):
        return (plain_words(line.partition("\t")[2]) + "\n" for line in self.source.lines())


@dataclass(frozen=True)
class Sample(_Text):
    """At most ``count`` lines, drawn at random and the same every time. None takes them all."""

    source: Source
    count: int | None

    def lines(self):
        lines = [line.rstrip("\n") + "\n" for line in self.source.lines() if line.strip()]
        if self.count is None or self.count >= len(lines):
            return lines
        return random.Random(1).sample(lines, self.count)
