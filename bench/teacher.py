"""What a teacher adds, beside each learner alone.

python bench/teacher.py DATA --corpus wiki-10m.txt

A teacher that is a model's name needs the extra `teacher`, and the part `texts` also needs
model2vec[distill]. For the parts `words` and `own_meanings`, a file of vectors will do.
"""

import argparse
import os
import statistics
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from running import SIMILARITY_SETS, add_common_arguments, print_table, run_parts, spread
from texts import Labelled, mean_of, timed

import ct2vec


class Remembering:
    """A sentence-transformers model that encodes each text once, for all the seeds."""

    def __init__(self, name):
        from sentence_transformers import SentenceTransformer

        self.model, self._known = SentenceTransformer(name), {}

    def encode(self, texts):
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known |= zip(new, self.model.encode(new, normalize_embeddings=True), strict=True)
        return np.array([self._known[text] for text in texts])


@cache
def opened(name):
    return ct2vec.load_vectors(name) if Path(name).is_file() else Remembering(name)


def teacher_alone(teacher, words):
    """For the same words, so that the same pairs are scored. Centring helps a transformer."""
    if isinstance(teacher, Remembering):
        vectors = teacher.encode(words)
    else:
        vectors = teacher[words := [word for word in words if word in teacher]]
    wv = ct2vec.KeyedVectors(vectors.shape[1])
    wv.add_vectors(words, vectors - vectors.mean(axis=0))
    return wv


def trained(corpus, args, **options):
    options |= {"vector_size": args.size, "workers": args.threads}
    return (ct2vec.train(corpus, seed=seed + 1, **options) for seed in range(args.seeds))


def words(runs, args):
    tests = args.tests or [args.data / f"similarity/{name}.txt" for name in SIMILARITY_SETS]
    teacher = opened(args.teacher)

    def row(name, tables):
        scores = [
            [ct2vec.evaluate_vectors(wv, "similarity", test, resamples=0) for test in tests]
            for wv in tables
        ]
        values = 100 * np.array([[score.value for score in each] for each in scores])
        coverage = min(score.covered / score.total for score in scores[0])
        means = [f"{mean:.1f}" for mean in values.mean(axis=0)]
        return [name, *means, spread(values.mean(axis=1), middle=np.mean), f"{coverage:.0%}"]

    taught = list(trained(args.corpus, args, teacher=teacher))
    rows = [
        row("The corpus alone", (model.wv for model in trained(args.corpus, args))),
        row("The teacher alone", [teacher_alone(teacher, taught[0].wv.index_to_key)]),
        row("Together", (model.wv for model in taught)),
    ]
    if args.lexicon:
        options = {"antonyms": args.antonyms, "exclude": tests}
        results = (ct2vec.specialize(model, args.lexicon, **options).wv for model in taught)
        rows.append(row("With lexicons too, test pairs left out", results))
    print_table(["Vectors", *(test.stem for test in tests), "Mean", "Least coverage"], rows)


def own_meanings(runs, args):
    """Of the words of ranks 200 to 5,000, 100 get made-up names and 200 swap theirs."""
    lines = [line.split() for line in args.corpus.read_text("utf-8").splitlines()]
    common = [word for word, _ in Counter(w for line in lines for w in line).most_common(5000)]
    random, teacher = np.random.default_rng(0), opened(args.teacher)
    chosen = random.permutation(common[200:]).tolist()
    renamed = {word: "".join(random.choice(list("bdgklmraeiou"), 7)) for word in chosen[:100]}
    swapped = dict(zip(chosen[100:300], chosen[200:300] + chosen[100:200], strict=True))
    names, others = renamed | swapped, chosen[300:]
    alone = teacher_alone(teacher, [*common, *renamed.values()])

    def meaning(word):
        """The teacher's ten nearest words, of those that keep their names."""
        return [others[n] for n in np.argsort(alone.distances(word, others))[:10]]

    def follows_corpus(wv, word, name):
        rival = meaning(name if name in alone else random.choice(common))
        return wv.n_similarity([name], meaning(word)) > wv.n_similarity([name], rival)

    kinds = renamed, swapped
    corpus = [[names.get(word, word) for word in line] for line in lines]
    shares = [
        [100 * np.mean([follows_corpus(m.wv, *pair) for pair in kind.items()]) for kind in kinds]
        for m in trained(corpus, args, teacher=teacher)
    ]
    row = [spread(each, middle=np.mean) for each in np.transpose(shares)]
    print_table(["Renamed words that follow the corpus, %", "Swapped words, %"], [row])


def texts(runs, args):
    from model2vec.distill import distill

    data, teacher = Labelled(args.data, "banking77"), opened(args.teacher)
    rows = [["The teacher", f"{data.score(teacher.encode):.1f}"]]
    distilled = distill(args.teacher, device="cpu")
    rows.append(["model2vec's distillation of it", f"{data.score(distilled.encode):.1f}"])
    for args.size in 100, 384:
        models = trained(data.texts, args, recipe="texts", teacher=teacher)
        scores = [data.score(mean_of(model.wv)) for model in models]
        rows.append([f"Taught, {args.size} dimensions", spread(scores, middle=statistics.mean)])
    print_table(["Vectors", "Banking77"], rows)


def embedding(runs, args):
    import torch

    data, model = Labelled(args.data, "banking77"), opened(args.teacher).model
    wv = ct2vec.train(data.texts, recipe="texts", vector_size=384, epochs=1, text_epochs=1).wv
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    ratios = [
        timed(model.encode, data.test_texts)[1] / timed(wv.embed, data.test_texts)[1]
        for _ in range(args.seeds)
    ]
    print_table(["Times as fast as the teacher, on one core"], [[spread(ratios, 0)]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder; docs/results.md has its layout")
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--teacher", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--tests", nargs="+", type=Path, help="in place of the English sets")
    parser.add_argument("--lexicon", nargs="+", default=[])
    parser.add_argument("--antonyms", nargs="+", default=[])
    add_common_arguments(parser, sets=False)
    run_parts(parser, words, own_meanings, texts, embedding)
