"""Times the first queries of a large fastText model, and the memory that they take.

    python bench/fasttext_file.py model.bin [--generate]

``--generate`` writes random numbers in the shape of fastText's published models, which is
7.2 GB. Memory is the process's own, without the mapped file's pages, which the system can drop.
"""

import argparse
import os
import re
import struct
import threading
import time
from pathlib import Path

import numpy as np
from running import print_table

import ct2vec

WORDS, BUCKETS, SIZE, NGRAM = 2_000_000, 2_000_000, 300, 5


def generate(path):
    random = np.random.default_rng(0)
    letters = random.integers(ord("a"), ord("z") + 1, (2 * WORDS, 14), np.uint8)
    lengths = random.integers(4, 15, len(letters)).tolist()
    words = list(dict.fromkeys(row[:n].tobytes() for row, n in zip(letters, lengths, strict=True)))
    with open(path, "xb") as file:
        settings = SIZE, 5, 1, 5, 10, 1, 2, 1, BUCKETS, NGRAM, NGRAM, 100, 1e-5
        file.write(struct.pack("<14id3i2q", 793712314, 12, *settings, WORDS, WORDS, 0, 10**9, -1))
        file.writelines(word + struct.pack("<xqb", 5, 0) for word in words[:WORDS])
        for rows in (WORDS + BUCKETS, WORDS):
            file.write(struct.pack("<B2q", 0, rows, SIZE))
            for _ in range(rows // 10_000):
                file.write(random.random((10_000, SIZE), np.float32) - 0.5)


def measured(work):
    """Its result, its seconds, and the peak of the process's own memory meanwhile."""
    done, peak = threading.Event(), [0]

    def watch():
        while not done.wait(0.02) or not peak[0]:
            status = Path("/proc/self/status").read_text()
            peak[0] = max(peak[0], int(re.search(r"RssAnon:\s*(\d+)", status)[1]))

    (watcher := threading.Thread(target=watch)).start()
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    done.set()
    watcher.join()
    return result, f"{seconds:.2f}", f"{peak[0] * 1024 / 1e6:,.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("path")
    parser.add_argument("--generate", action="store_true", help="write the file, and stop")
    args = parser.parse_args()
    if args.generate:
        return generate(args.path)
    wv, *opening = measured(lambda: ct2vec.load_vectors(args.path, mmap=True))
    rows = [["Open", *opening], ["First look-up", *measured(lambda: wv["unseenword"])[1:]]]
    for name in ("First", "Second", "Third"):
        rows.append([f"{name} search", *measured(lambda: wv.most_similar("unseenword"))[1:]])
    print_table([f"{os.path.getsize(args.path) / 1e9:.1f} GB", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
