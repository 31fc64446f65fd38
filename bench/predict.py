"""Races fastText's classifiers under ct2vec and under other builds of fastText's module.

    python bench/predict.py DATA --peer fastText=venv1/bin/python --peer turbo=venv2/bin/python

DATA has lid.176.ftz, and imdb and languages as NAME.train.tsv.xz and NAME.test.tsv.xz, with a
label, a tab and a text on each line. The first peer trains the other two models, once, into
--models. Every timing is one pass over the test texts with a model that has just been loaded, so
that ct2vec has no word of them in its cache.
"""

import argparse
import json
import lzma
import random
import subprocess
import sys
import time
from pathlib import Path

# For each model: its title, its texts, the labels made of each true one, and its settings.
CASES = {
    "imdb.bin": ("Two labels, IMDB", "imdb", 1, {"wordNgrams": 2, "lr": 0.5, "epoch": 3}),
    "lid.176.ftz": ("`lid.176.ftz`, 75 languages", "languages", 1, None),
    "many.bin": (
        "2,025 labels, 75 languages",
        "languages",
        27,
        {"dim": 256, "minn": 2, "maxn": 5, "bucket": 10**6, "minCount": 5, "lr": 0.8, "epoch": 1},
    ),
}


def labelled(data, name, part):
    """Shuffled, since a file that is sorted by language would flatter every cache."""
    with lzma.open(data / f"{name}.{part}.tsv.xz", "rt", encoding="utf-8", newline="\n") as file:
        rows = [line.rstrip("\n").split("\t", 1) for line in file]
    random.Random(0).shuffle(rows)
    return rows


def train(data, model):
    import fasttext

    _, name, kinds, settings = CASES[model.name]
    text = model.with_suffix(".txt")
    with open(text, "w", encoding="utf-8") as file:
        for number, (label, line) in enumerate(labelled(data, name, "train")):
            print(f"__label__{label}{number % kinds} {line}", file=file)
    # With fewer than ten threads, fastText leaves a part of its matrix at zero.
    fasttext.train_supervised(str(text), thread=10, verbose=0, **settings).save_model(str(model))


def timed(work, texts):
    fresh = [text.encode().decode() for text in texts]  # a string remembers its UTF-8, once asked
    time.sleep(0.5)  # the threads of BLAS spin for a while after their last work
    start = time.perf_counter()
    labels = work(fresh)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "labels": [label.removeprefix("__label__") for label in labels]}


def measure_peer(model, texts):
    import fasttext

    predict = fasttext.load_model(str(model)).predict
    return {
        "batch": timed(lambda some: (each[0] for each in predict(some)[0]), texts),
        "single": timed(lambda some: [predict(text)[0][0] for text in some], texts),
    }


def measure_ours(model, texts):
    import ct2vec
    from ct2vec import fasttext

    def batch(threads):
        predict = ct2vec.load_classifier(model).predict
        return timed(lambda some: predict(some, workers=threads)[0][:, 0], texts)

    found = {"batch": batch(1), "two threads": batch(2)}
    predict = fasttext.load_model(model).predict
    return found | {"single": timed(lambda some: [predict(text)[0][0] for text in some], texts)}


def run(python, task, data, model):
    command = [
        python,
        __file__,
        data,
        "--task",
        task,
        "--models",
        model.parent,
        "--only",
        model.name,
    ]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def race(args):
    from headline import headline
    from running import print_table, speedups, spread

    peers, rows = dict(peer.split("=", 1) for peer in args.peer), []
    for name in args.only:
        title, *_, settings = CASES[name]
        model = (args.models if settings else args.data) / name
        if not model.exists():
            model.parent.mkdir(parents=True, exist_ok=True)
            run(next(iter(peers.values())), "train", args.data, model)
        runs = {program: [] for program in ["ours", *peers]}
        for _ in range(args.rounds):
            runs["ours"].append(run(sys.executable, "ours", args.data, model))
            for peer, python in peers.items():
                runs[peer].append(run(python, "peer", args.data, model))
        for mode, about in {"batch": "A batch", "single": "One text a call"}.items():
            ours, *others = ([each[mode] for each in found] for found in runs.values())
            pairs = list(zip(ours[0]["labels"], others[0][0]["labels"], strict=True))
            two = [each["two threads"] for each in runs["ours"]]
            if mode == "batch":
                job, ratios = f"Predict: {title[0].lower()}{title[1:]}", speedups(ours, others[0])
                headline(job, next(iter(peers)), ratios, "Running classifiers")
            rows.append(
                [
                    title,
                    about,
                    spread([each["seconds"] / len(pairs) * 1e6 for each in ours], 2),
                    *(spread(speedups(ours, theirs)) for theirs in others),
                    spread(speedups(two, ours), 2) if mode == "batch" else "",
                    f"{sum(a == b for a, b in pairs) / len(pairs):.2%}",
                ]
            )
    against = [f"Against {peer}" for peer in peers]
    print_table(["Model", "Calls", "µs a text", *against, "Two threads", "Same label"], rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PYTHON")
    parser.add_argument("--models", type=Path, default=Path("build/classifiers"))
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--task", choices=["train", "ours", "peer"], help=argparse.SUPPRESS)
    args = parser.parse_args()
    model = args.models / args.only[0]
    if args.task == "train":
        print(json.dumps(train(args.data, model)))
    elif args.task:
        texts = [text for _, text in labelled(args.data, CASES[model.name][1], "test")]
        print(json.dumps((measure_ours if args.task == "ours" else measure_peer)(model, texts)))
    elif args.peer:
        race(args)
    else:
        parser.error("name a --peer")


if __name__ == "__main__":
    main()
