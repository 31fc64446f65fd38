"""Continues a model on 1% to 100% more text, with no settings, beside gensim's update.

    python bench/continuing.py wiki-10m.txt --sets similarity/ [--tokens 2000000]

The model is trained on the first tokens of the text, and continued on those that follow. To see
where new words land, some words are renamed in half of their uses in the new text. Each should then
have its old name among its ten nearest neighbours.
"""

import argparse
import statistics
from collections import Counter
from copy import deepcopy
from itertools import chain

import numpy as np
from running import SIMILARITY_SETS, add_common_arguments, print_table, spread

import ct2vec

SHARES = (0.01, 0.1, 1)
WATCHED_WORDS, RENAMED_WORDS = 2000, 50


def take(lines, tokens):
    sentences = []
    while tokens > 0 and (line := next(lines, None)):
        sentences.append(line.split())
        tokens -= len(sentences[-1])
    return sentences


def with_new_names(sentences):
    """The text, and for each new name the old one. The names share no spelling."""
    counts = Counter(chain(*sentences))
    rarest = [word for word, count in counts.most_common() if count >= 12][-RENAMED_WORDS:]
    names, uses = {word: f"#{number}" for number, word in enumerate(rarest)}, Counter()

    def name(word):
        uses[word] += 1
        return names[word] if word in names and uses[word] % 2 else word

    return [list(map(name, words)) for words in sentences], {new: old for old, new in names.items()}


def neighbours(vectors, words, known):
    """Each word's ten nearest among the words ``known``."""
    table = ct2vec.KeyedVectors(vectors.vector_size)
    table.add_vectors(known, vectors[known])
    queries = [word if word in table else vectors[word] for word in words]
    return [{word for word, _ in found} for found in table.most_similar_batch(queries)]


def score(vectors, known, sets):
    """On the old words alone, so that before and after cover the same pairs."""
    table = vectors.vectors_for_all(known)
    paths = (sets / f"{name}.txt" for name in SIMILARITY_SETS)
    values = (ct2vec.evaluate_vectors(table, "similarity", path, resamples=0) for path in paths)
    return statistics.mean(100 * each.value for each in values)


def compare(before, after, more, old_names, sets):
    known, present = list(before.index_to_key), set(chain(*more))
    watched = known[:: max(len(known) // WATCHED_WORDS, 1)]
    pairs = zip(*(neighbours(each, watched, known) for each in (before, after)), strict=True)
    absent = [word for word in known if word not in present]
    new = [name for name, old in old_names.items() if old in before and name in after]
    found = zip(new, neighbours(after, new, known), strict=True)
    return [
        score(after, known, sets) - score(before, known, sets),
        100 * statistics.mean(len(old & now) / 10 for old, now in pairs),
        100 * statistics.mean(old_names[name] in near for name, near in found),
        100 * np.mean((before[absent] == after[absent]).all(axis=1)),
    ]


def with_ct2vec(first, recipe, seed, threads):
    model = ct2vec.train(first, recipe=recipe, seed=seed, workers=threads)
    return model.wv, lambda more: ct2vec.train(more, init_model=model, workers=threads).wv


def with_gensim(first, _, seed, threads):
    from gensim.models import Word2Vec

    model = Word2Vec(first, sg=1, sample=1e-4, alpha=0.05, seed=seed, workers=threads)

    def update(more):
        copy = deepcopy(model)
        copy.build_vocab(more, update=True)
        copy.train(more, total_examples=len(more), epochs=copy.epochs)
        return copy.wv

    return model.wv, update


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    add_common_arguments(parser)
    parser.add_argument("--tokens", type=int, default=2_000_000, help="those of the first text")
    parser.add_argument("--models", nargs="+", default=["fused", "tuned", "gensim"])
    args = parser.parse_args()
    if not args.sets:
        parser.error("give --sets")
    with open(args.corpus, encoding="utf-8") as lines:
        first, second = take(lines, args.tokens), take(lines, args.tokens)
    texts = {share: with_new_names(second[: round(share * len(second))]) for share in SHARES}

    rows = []
    for name in args.models:
        starts, found = [], {share: [] for share in SHARES}
        for seed in range(1, args.seeds + 1):
            begin = with_gensim if name == "gensim" else with_ct2vec
            before, update = begin(first, name, seed, args.threads)
            starts.append(score(before, before.index_to_key, args.sets))
            for share, (more, old_names) in texts.items():
                found[share].append(compare(before, update(more), more, old_names, args.sets))
        for share, results in found.items():
            change, *percentages = zip(*results, strict=True)
            cells = [f"{statistics.mean(each):.0f}%" for each in percentages]
            start = f"{statistics.mean(starts):.1f}"
            rows.append([name, start, f"{share:.0%}", spread(change, 1, statistics.mean), *cells])
    header = ["Model", "Score before", "More text", "Change in score", "Neighbours that survive"]
    print_table([*header, "New words near their kin", "Absent words unchanged"], rows)


if __name__ == "__main__":
    main()
