"""Times neighbour queries and the analogy set beside gensim, and checks that the answers agree.

    python bench/queries.py questions-words.txt [--vectors v.bin] [--sample 500]

Without a file of vectors they are random, with offsets planted so that most analogies hold: a
question that is lost ends ct2vec's search early, which would flatter it. gensim does the same
work for every query, so with --sample it answers only that many, and its time is scaled up.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors as GensimVectors

import ct2vec

SCORED_ROWS = 300_000  # what both libraries search for an analogy's answer


def read_sections(path):
    sections = [[]]
    for line in path.read_text(encoding="utf-8").lower().splitlines():
        if line.startswith(":"):
            sections.append([])
        elif line.strip():
            sections[-1].append(line.split())
    return sections


def made_up_vectors(generator, sections, count, size):
    words = [f"w{row}" for row in range(count)]
    asked = sorted({word for section in sections for question in section for word in question})
    rows = generator.choice(min(count, SCORED_ROWS), len(asked), replace=False)
    row_of = dict(zip(asked, rows, strict=True))
    for word, row in row_of.items():
        words[row] = word
    matrix = generator.standard_normal((count, size), np.float32)
    for section in sections:
        offset = generator.standard_normal(size)
        for first, second in dict.fromkeys(tuple(question[:2]) for question in section):
            moved = matrix[row_of[first]] + offset + generator.standard_normal(size)
            matrix[row_of[second]] = moved / np.sqrt(3)
    return words, matrix


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def report(name, ours, theirs, note):
    print(f"{name:<28}{ours:>9.2f} s{theirs:>9.2f} s{theirs / ours:>8.1f}x  {note}", flush=True)


def race_neighbors(ours, theirs, words, sample):
    def loop(vectors):
        seconds, answers = timed(lambda: [vectors.most_similar(word) for word in words[:sample]])
        return seconds * len(words) / len(answers), answers

    their_time, expected = loop(theirs)
    for name, (our_time, found) in {
        "as a batch": timed(lambda: ours.most_similar_batch(words)),
        "one by one": loop(ours),
    }.items():
        same = sum(dict(a).keys() == dict(b).keys() for a, b in zip(found, expected, strict=False))
        note = f"{same:,} of {len(expected):,} agree"
        report(f"{len(words):,} queries, {name}", our_time, their_time, note)


def race_analogies(ours, theirs, path, sample, generator):
    our_time, (accuracy, sections) = timed(lambda: ours.evaluate_word_analogies(path))
    right, wrong = sections[-1]["correct"], sections[-1]["incorrect"]
    covered = right + wrong
    asked = [covered[place] for place in generator.permutation(len(covered))[:sample]]
    with tempfile.TemporaryDirectory() as folder:

        def ask_gensim(questions):
            file = Path(folder, "questions.txt")
            file.write_text("\n".join([": all", *map(" ".join, questions)]), encoding="utf-8")
            return timed(lambda: theirs.evaluate_word_analogies(str(file))[1][-1]["correct"])

        setup, _ = ask_gensim(asked[:1])  # indexing the words happens once, so it is not scaled
        seconds, their_right = ask_gensim(asked)
    their_time = setup + (seconds - setup) * (len(covered) - 1) / (len(asked) - 1)
    ours_won, theirs_won = set(right), set(their_right)
    same = sum((question in ours_won) == (question in theirs_won) for question in asked)
    note = f"{same:,} of {len(asked):,} agree; accuracy {accuracy:.3f}"
    report(f"{len(covered):,} analogies", our_time, their_time, note)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("analogies", type=Path, help="such as word2vec's questions-words.txt")
    parser.add_argument("--vectors", type=Path, help="default: made up, of --words x --size")
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--sample", type=int, help="time one-by-one work on this many queries")
    args = parser.parse_args()

    generator = np.random.default_rng(0)
    if args.vectors:
        loaded = ct2vec.load_vectors(args.vectors)
        words, matrix = loaded.index_to_key, loaded.vectors
    else:
        sections = read_sections(args.analogies)
        words, matrix = made_up_vectors(generator, sections, args.words, args.size)
    count, size = matrix.shape
    ours, theirs = ct2vec.KeyedVectors(size), GensimVectors(size)
    for vectors in ours, theirs:
        vectors.add_vectors(words, matrix)
        vectors.most_similar(words[0])  # both measure the rows' lengths once, outside the timing

    print(f"{f'{count:,} x {size}':<28}{'ct2vec':>11}{'gensim':>11}")
    queries = [words[row] for row in generator.choice(count, args.queries)]
    race_neighbors(ours, theirs, queries, args.sample)
    race_analogies(ours, theirs, args.analogies, args.sample, generator)
    if args.sample:
        print(f"One-by-one times, which include all of gensim's, are scaled from {args.sample:,}.")


if __name__ == "__main__":
    main()
