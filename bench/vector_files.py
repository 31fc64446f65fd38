"""Times loading and saving vector files beside gensim, and measures the memory that loading takes.

    python bench/vector_files.py [--words 400000] [--size 300] [--only load-text ...]

Each measurement has a process of its own, and the files are in the page cache. A load is timed up
to its first look-up, since ct2vec indexes the words only then. ct2vec's saves include an fsync,
and gensim's do not. Memory is the growth of the peak resident size.
"""

import argparse
import resource
import sys
import tempfile
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

RACES = ["load-text", "load-binary", "open-native", "save-text", "save-binary"]


def alone(work, *arguments):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(work, *arguments).result()


def vectors_class(library):
    if library == "gensim":
        from gensim.models import KeyedVectors
    else:
        from ct2vec import KeyedVectors
    return KeyedVectors


def made_up(library, count, size):
    vectors = vectors_class(library)(size)
    matrix = np.random.default_rng(0).standard_normal((count, size), np.float32) / 4
    vectors.add_vectors([f"word{row}" for row in range(count)], matrix)
    return vectors


def write(vectors, path):
    if path.name == "native":
        vectors.save(str(path))
    else:
        vectors.save_word2vec_format(str(path), binary=path.name == "binary")


def write_inputs(paths, count, size):
    vectors = made_up("ct2vec", count, size)
    for path in paths:
        write(vectors, path)


def peak_bytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def measure_load(library, path):
    read, binary = vectors_class(library).load_word2vec_format, path.name == "binary"
    read(str(path), binary=binary, limit=1)  # late imports are not part of the work
    before, start = peak_bytes(), time.perf_counter()
    vectors = read(str(path), binary=binary)
    opened = time.perf_counter() - start
    vectors["word0"]
    seconds, grown = time.perf_counter() - start, peak_bytes() - before
    words = vectors.index_to_key
    return {
        "opened": opened,
        "seconds": seconds,
        "memory": grown / vectors.vectors.nbytes,
        "checksum": zlib.crc32(vectors.vectors, zlib.crc32(" ".join(words).encode())),
    }


def measure_save(library, path, count, size):
    write(made_up(library, 1, size), path)
    vectors = made_up(library, count, size)
    start = time.perf_counter()
    write(vectors, path)
    seconds = time.perf_counter() - start
    checksum = measure_load("ct2vec", path)["checksum"]
    path.unlink()
    return {"seconds": seconds, "checksum": checksum}


def report(race, ours, theirs, note):
    if ours["checksum"] != theirs["checksum"]:
        sys.exit(f"{race}: the two results differ")
    a, b = ours["seconds"], theirs["seconds"]
    print(f"{race:<16}{a:>8.3f} s{b:>8.3f} s{b / a:>7.1f}x  {note}".rstrip(), flush=True)


def run(race, folder, count, size):
    action, layout = race.split("-")
    libraries = "ct2vec", "gensim"
    if action == "save":
        path = folder / "saved" / layout
        report(race, *(alone(measure_save, each, path, count, size) for each in libraries), "")
    elif action == "load":
        ours, theirs = (alone(measure_load, each, folder / layout) for each in libraries)
        note = f"memory, words included: {ours['memory']:.2f} and {theirs['memory']:.2f} matrices"
        report(race, ours, theirs, note)
    else:
        native, binary = (alone(measure_load, "ct2vec", folder / n) for n in (layout, "binary"))
        note = (
            f"against ct2vec's binary load; before the look-up, {native['opened']:.3f} s and "
            f"{binary['opened']:.3f} s ({binary['opened'] / native['opened']:.1f}x)"
        )
        report(race, native, binary, note)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--only", nargs="+", choices=RACES, default=RACES)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "saved").mkdir()
        layouts = ["binary", "native", *["text"] * ("load-text" in args.only)]
        alone(write_inputs, [folder / layout for layout in layouts], args.words, args.size)
        print(f"{f'{args.words:,} x {args.size}':<16}{'ct2vec':>10}{'gensim':>10}")
        for race in args.only:
            run(race, folder, args.words, args.size)


if __name__ == "__main__":
    main()
