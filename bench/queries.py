"""Times neighbour queries and the analogy set beside gensim, and checks that the answers agree.

    python bench/queries.py [--words 400000] [--analogies questions-words.txt]

The vectors are random, since an exact search does the same work on any. Without a file, the
questions are made up in the published set's size.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors as GensimVectors

import ct2vec

PUBLISHED_QUESTIONS, PUBLISHED_WORDS = 19_544, 905


def made_up_questions(generator):
    picks = (generator.choice(PUBLISHED_WORDS, 4, False) for _ in range(PUBLISHED_QUESTIONS))
    return [[f"q{number}" for number in pick] for pick in picks]


def made_up_vectors(generator, questions, count, size):
    """Random rows, among which the questions' words are scattered over those that are scored."""
    words = [f"w{row}" for row in range(count)]
    asked = sorted({word.lower() for question in questions for word in question})
    rows = generator.choice(min(count, 300_000), len(asked), replace=False)
    for row, word in zip(rows, asked, strict=True):
        words[row] = word
    matrix = generator.standard_normal((count, size), np.float32)
    # Some answers are planted, so that agreeing means more than that both score zero.
    row_of = dict(zip(asked, rows, strict=True))
    for question in questions[::50]:
        a, b, c, d = (row_of[word.lower()] for word in question)
        matrix[d] = (matrix[b] - matrix[a] + matrix[c]) / np.sqrt(3)
    return words, matrix


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def report(name, ours, theirs, note=""):
    print(f"{name:<34}{ours:>9.2f} s{theirs:>9.2f} s{theirs / ours:>7.1f}x  {note}", flush=True)


def race_neighbors(ours, theirs, words):
    their_time, expected = timed(lambda: [theirs.most_similar(word) for word in words])
    for name, work in {
        "as a batch": lambda: ours.most_similar_batch(words),
        "one by one": lambda: [ours.most_similar(word) for word in words],
    }.items():
        our_time, found = timed(work)
        same = sum(dict(a).keys() == dict(b).keys() for a, b in zip(found, expected, strict=True))
        report(f"{len(words):,} queries, {name}", our_time, their_time, f"{same:,} agree")


def race_analogies(ours, theirs, questions):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "questions.txt")
        path.write_text("\n".join([": all", *map(" ".join, questions)]), encoding="utf-8")
        our_time, (our_score, _) = timed(lambda: ours.evaluate_word_analogies(path))
        their_time, (their_score, _) = timed(lambda: theirs.evaluate_word_analogies(str(path)))
    note = f"accuracy {our_score:.4f} and {their_score:.4f}"
    report(f"{len(questions):,} analogies", our_time, their_time, note)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--analogies", type=Path, help="default: made-up questions")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth analogy")
    args = parser.parse_args()

    generator = np.random.default_rng(0)
    if args.analogies:
        lines = args.analogies.read_text(encoding="utf-8").splitlines()
        questions = [line.split() for line in lines if line.strip() and not line.startswith(":")]
    else:
        questions = made_up_questions(generator)
    words, matrix = made_up_vectors(generator, questions, args.words, args.size)
    ours, theirs = ct2vec.KeyedVectors(args.size), GensimVectors(args.size)
    for vectors in ours, theirs:
        vectors.add_vectors(words, matrix)
        vectors.most_similar(words[0])  # both measure the rows' lengths once, outside the timing

    print(f"{f'{args.words:,} x {args.size}':<34}{'ct2vec':>11}{'gensim':>11}")
    race_neighbors(ours, theirs, [words[row] for row in generator.choice(args.words, args.queries)])
    race_analogies(ours, theirs, questions[:: args.every])


if __name__ == "__main__":
    main()
