"""Times very large jobs, each beside a tenth of itself, to show that the cost follows the size.

    python bench/growth.py [--only NAME ...]

The inputs are generated. The jobs need 10 GB of memory, and as much room in TMPDIR.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from running import CT2VEC, dashed, peak_memory_of, print_table

import ct2vec

TOOLS = [sys.executable, "-m", "ct2vec"]
LINE_WORDS = 20
FILE_TOKENS = 22_000_000


def training(folder, texts, **flags):
    common = {"output": folder / "v.bin", "binary": 1, "iter": 1, "min-count": 1, "debug": 0}
    sources = [part for text in texts for part in ("-train", text)]
    return CT2VEC + sources + dashed(common | flags)


def distinct_words(folder, count):
    with (folder / "text").open("w") as file:
        for first in range(0, count, LINE_WORDS):
            print(*range(first, first + LINE_WORDS), file=file)
    return folder / "text"


def words(folder, count):
    text = distinct_words(folder, count)
    yield "Distinct words", training(folder, [text], cbow=1, hs=1, negative=0, size=16)


def tokens(folder, count):
    line = " ".join("abcdefghijklmnopqrstuvwxyz"[:LINE_WORDS]) + "\n"
    (folder / "text").write_text(line * (FILE_TOKENS // LINE_WORDS))
    texts = [folder / "text"] * (count // FILE_TOKENS)
    yield "Tokens", training(folder, texts, cbow=1, size=16, sample=1e-4, log=folder / "log")
    if (trained := json.loads((folder / "log").read_text())["tokens"]) != count:
        sys.exit(f"{trained:,} of {count:,} tokens were trained")


def random_vectors(folder, count):
    keys = [f"w{number}" for number in range(count)]
    vectors = ct2vec.KeyedVectors(100)
    vectors.add_vectors(keys, np.random.default_rng(0).standard_normal((count, 100), np.float32))
    vectors.save_word2vec_format(folder / "v.bin", binary=True)
    return keys


def lexicon(folder, count):
    keys = random_vectors(folder, count)
    (folder / "line").write_text(" ".join(keys))
    files = [folder / "v.bin", "--lexicon", folder / "line", "--output", folder / "better.bin"]
    yield "Words in a lexicon's line", [*TOOLS, "specialize", *files]


def unlisted(folder, count):
    keys = random_vectors(folder, count)
    lines = (" ".join(keys[first : first + 10 : 2]) for first in range(0, count, 10))
    (folder / "list").write_text("\n".join(lines))
    files = [folder / "v.bin", "--lexicon", folder / "list", "--output", folder / "better.bin"]
    yield "Words, half of them in a lexicon", [*TOOLS, "specialize", *files]


def matrix(folder, count):
    text = distinct_words(folder, count)
    yield "Rows of 1,000 numbers, trained", training(folder, [text], cbow=0, size=1000)
    yield "The same, read and searched", [*TOOLS, "neighbors", folder / "v.bin", str(count - 1)]


SIZES = {
    words: 10_000_000,
    tokens: 100 * FILE_TOKENS,
    lexicon: 100_000,
    unlisted: 200_000,
    matrix: 1_100_000,
}


def measure(job, count):
    with tempfile.TemporaryDirectory() as folder:
        for title, command in job(Path(folder), count):
            start = time.perf_counter()
            peak = peak_memory_of(command)
            yield title, time.perf_counter() - start, peak


def main():
    jobs = {job.__name__: job for job in SIZES}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=jobs, default=list(jobs))
    rows = []
    for job in map(jobs.get, parser.parse_args().only):
        tenth, whole = (list(measure(job, count)) for count in (SIZES[job] // 10, SIZES[job]))
        for (title, seconds, peak), (_, few_seconds, low_peak) in zip(whole, tenth, strict=True):
            costs = f"{seconds:.1f}", f"{few_seconds:.1f}", f"{peak:,.0f}", f"{low_peak:,.0f}"
            rows.append([title, f"{SIZES[job]:,}", *costs])
    print_table(["Job", "Size", "Seconds", "For a tenth", "MB", "For a tenth"], rows)


if __name__ == "__main__":
    main()
