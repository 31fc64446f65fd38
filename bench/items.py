"""Holds -recipe items against a small grid of gensim's settings, and recommend against item-kNN.

    python bench/items.py --baskets baskets.txt.xz --products products.tsv.xz
    python bench/items.py --synthetic small large --skip-gensim

The first nine tenths of the baskets train, each shuffled, so that its order tells gensim nothing.
"Same category" is the percentage of an item's ten nearest neighbours that are in its category.
"Hits" is how often an item that is left out of a later basket is among the ten that the others
suggest. For vectors alone, those are the ten nearest to their mean. Item-kNN adds up the cosines
between the items' columns of baskets.
"""

import argparse
import csv
import statistics
from collections import Counter
from itertools import chain

import id_race
import numpy as np
import smart_open
from running import print_table, spread
from scipy.sparse import csr_array

import ct2vec

MIN_COUNT = 5
MOST_TESTS = 10_000
GRID = [
    {"sg": 1, "window": 5, "epochs": 5},
    {"sg": 1, "window": 5, "epochs": 20},
    {"sg": 1, "window": 20, "epochs": 10, "sample": 1e-4},
    {"sg": 1, "window": 5, "epochs": 20, "ns_exponent": -0.5},
    {"sg": 1, "window": 5, "epochs": 20, "ns_exponent": 0},
    {"sg": 0, "window": 20, "epochs": 20},
]
# Items, categories, baskets, and the mean number of items in one.
SYNTHETIC = {
    "small": (1000, 20, 10_000, 6),
    "short": (10_000, 100, 150_000, 3),
    "long": (10_000, 100, 10_000, 60),
    "large": (20_000, 200, 300_000, 12),
}


class Baskets:
    measures = ("same category", "hits")

    def __init__(self, name, baskets, categories):
        random, border = np.random.default_rng(0), len(baskets) * 9 // 10
        self.name, self.common = name, {"vector_size": 100, "min_count": MIN_COUNT}
        self.sentences = [random.permutation(basket).tolist() for basket in baskets[:border]]
        counts = Counter(chain.from_iterable(self.sentences))
        self.ids = [item for item, count in counts.most_common() if count >= MIN_COUNT]
        names = np.array([categories.get(item, "") for item in self.ids])
        self.labels = names[:, None] == np.setdiff1d(names, [""])

        self.rows = rows = {item: row for row, item in enumerate(self.ids)}
        later = ([rows[item] for item in set(each) if item in rows] for each in baskets[border:])
        tests = [random.permutation(sorted(each)) for each in later if len(each) > 1][:MOST_TESTS]
        self.left_out = np.array([each[0] for each in tests])
        self.others = [each[1:] for each in tests]
        self.summary = (
            f"{border:,} baskets, {counts.total():,} purchases and {len(self.ids):,} items that "
            f"have vectors; {len(tests):,} tests"
        )

    def _hits(self, found):
        return 100 * float((np.array(found) == self.left_out[:, None]).any(axis=1).mean())

    def _matrix(self, baskets):
        starts = np.cumsum([0, *map(len, baskets)])
        cells = np.ones(starts[-1], np.float32), np.fromiter(chain(*baskets), int), starts
        return csr_array(cells, (len(baskets), len(self.ids)))

    def counted_hits(self):
        """Those of item-kNN, and of the most popular items."""
        known = [{self.rows[item] for item in each if item in self.rows} for each in self.sentences]
        bought = self._matrix(known)
        counts = bought.sum(axis=0)
        units = csr_array(bought.multiply(counts**-0.5))
        cosines, asked, found = csr_array(units.T @ units), self._matrix(self.others), []
        for start in range(0, len(self.others), 500):
            part = asked[start : start + 500]
            scores = (part @ cosines).toarray()
            scores[part.nonzero()] = -np.inf
            found += np.argpartition(scores, -id_race.NEIGHBOURS)[:, -id_race.NEIGHBOURS :].tolist()
        popular = id_race.nearest(np.ones((len(found), 1)), counts[:, None], self.others)
        return self._hits(found), self._hits(popular)

    def recommended_hits(self, model):
        baskets = [[self.ids[row] for row in rows] for rows in self.others]
        answers = model.recommend_batch(baskets, id_race.NEIGHBOURS)
        return self._hits([[self.rows[item] for item, _ in each] for each in answers])

    def scores(self, vectors):
        vectors = id_race.unit(vectors)
        means = np.array([vectors[rows].mean(axis=0) for rows in self.others])
        hits = self._hits(id_race.nearest(means, vectors, self.others))
        scores = id_race.agreement(vectors, self.labels), hits
        return dict(zip(self.measures, scores, strict=True))


def from_files(baskets_path, products_path):
    with smart_open.open(baskets_path) as lines:
        baskets = [list(map(int, line.split())) for line in lines]
    with smart_open.open(products_path) as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        categories = {int(row["product_id"]): row["product_category"] for row in rows}
    return Baskets("Baskets", baskets, categories)


def synthetic(name):
    """A basket has a few needs, each a category and a style in it, and some items at random."""
    item_count, category_count, basket_count, mean_size = SYNTHETIC[name]
    random = np.random.default_rng(1)
    styles = 4 * category_count
    style_of = random.permutation(item_count) % styles
    popularity = 1 / (np.arange(item_count) + 20.0)
    # An item of some styles is drawn as a place in their part of the cumulative popularity.
    order = np.argsort(style_of, kind="stable")
    cumulative = np.cumsum(popularity[order])
    borders = np.concatenate([[0], np.cumsum(np.bincount(style_of, popularity))])
    baskets = []
    for size in random.geometric(1 / mean_size, basket_count):
        first = random.choice(random.integers(styles, size=1 + size // 4), size)
        width = random.choice([1, 4, styles], size, p=[0.3, 0.3, 0.4])
        first -= first % width
        places = np.searchsorted(cumulative, random.uniform(borders[first], borders[first + width]))
        baskets.append(sorted(set(order[places.clip(max=item_count - 1)].tolist())))
    return Baskets(f"Synthetic, {name}", baskets, dict(enumerate(map(str, style_of // 4))))


def compare(task, args):
    if not args.skip_gensim:
        id_race.race(task, "items", GRID, args)
    keywords = task.common | {"recipe": "items", "vector_size": args.size, "workers": args.threads}
    hits = [
        task.recommended_hits(ct2vec.train(task.sentences, seed=seed, **keywords))
        for seed in range(1, args.seeds + 1)
    ]
    knn, popular = task.counted_hits()
    rows = [["recommend", spread(hits, middle=statistics.mean)]]
    rows += [["Item-kNN", f"{knn:.1f}"], ["The most popular items", f"{popular:.1f}"]]
    print(f"\n{task.name}: {task.summary}\n")
    print_table(["Recommender", "Hits"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--baskets", help="a basket of integer ids on each line, in time order")
    parser.add_argument("--products", help="a TSV file with product_id and product_category")
    parser.add_argument("--synthetic", nargs="+", choices=SYNTHETIC, default=[])
    parser.add_argument("--skip-gensim", action="store_true", help="compare recommendations only")
    parser.add_argument("--size", type=int, default=100, help="the dimensions for recommend")
    id_race.add_arguments(parser)
    args = parser.parse_args()
    if bool(args.baskets) != bool(args.products) or not (args.baskets or args.synthetic):
        parser.error("give --baskets with --products, or --synthetic")
    if args.baskets:
        compare(from_files(args.baskets, args.products), args)
    for name in args.synthetic:
        compare(synthetic(name), args)


if __name__ == "__main__":
    main()
