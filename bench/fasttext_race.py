"""Races ct2vec's subwords against fastText and gensim's FastText, with fastText's defaults.

    python bench/fasttext_race.py PATH/fasttext --english wiki-10m.txt similarity/ \\
        --german novels-9m.txt german/ --cache runs.jsonl [--only skipgram cbow recipe]

Build fastText with -O3 -march=native. It and ct2vec are timed as whole commands, which write a .bin
of some 900 MB, and gensim only for its scan and training. Memory is the peak resident size, mapped
files included. Every score composes unlisted words, so all programs answer the same items.
--without adds ct2vec without subwords, in a table of its own that scores only the listed words.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from running import (
    CT2VEC,
    GENSIM,
    SIMILARITY_SETS,
    Runs,
    add_common_arguments,
    add_peer_seeds,
    dashed,
    print_table,
    speedups,
    spread,
)

import ct2vec

# The similarity sets, the analogies, and how the names of the syntactic sections start.
TESTS = {
    "english": (SIMILARITY_SETS, "questions-words", "gram"),
    "german": (("simlex-de",), "analogy-syntactic-de", ""),
}
PARTS = ("skipgram", "cbow", "recipe", "plain")
PEERS = ("fasttext", "gensim")
FASTTEXT_DEFAULTS = {"alpha": 0.05, "sample": 1e-4, "ns-exponent": 0.5, "minn": 3, "maxn": 6}


def command_for(program, part, corpus, seed, output, args):
    """It leaves vectors in ``output``."""
    if program == "without":
        return [*command_for("ct2vec", part, corpus, seed, output, args), "-maxn", "0"]
    if part in ("skipgram", "cbow") and program != "gensim":
        start = [args.fasttext] if program == "fasttext" else [sys.executable, "-m", "ct2vec"]
        flags = {"input": corpus, "output": output.with_suffix(""), "epoch": args.epochs}
        return [*start, part, *dashed(flags | {"thread": args.threads, "seed": seed, "verbose": 0})]
    flags = {"train": corpus, "threads": args.threads, "seed": seed}
    if part == "recipe":
        return [*CT2VEC, *dashed(flags | {"save-model": output}), *shlex.split(args.recipe)]
    flags |= {"output": output, "cbow": int(part == "cbow"), "iter": args.epochs, "binary": 1}
    return (
        GENSIM + dashed(flags | FASTTEXT_DEFAULTS)
        if program == "gensim"
        else CT2VEC + dashed(flags)
    )


def measure(command, folder, environment):
    """The kernel's own peak is read while the process lives, since wait4 adds its parent's."""
    start, peak = time.perf_counter(), 0
    with open(folder / "printed", "w+") as printed:
        process = subprocess.Popen(command, stdout=printed, cwd=folder, env=environment)
        while process.poll() is None:
            with suppress(OSError, TypeError):  # it has just ended
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1])
            time.sleep(0.02)
        if process.returncode:
            sys.exit(f"this failed: {shlex.join(command)}")
        whole = {"seconds": time.perf_counter() - start, "megabytes": peak * 1024 / 1e6}
        printed.seek(0)
        return whole | (json.load(printed) if command[:2] == GENSIM else {})


def accuracy(sections):
    return 100 * sum(each.correct for each in sections) / sum(each.scored for each in sections)


def score(path, language, sets, compose=True):
    pair_sets, analogies, syntactic = TESTS[language]
    vectors = ct2vec.load_vectors(path)
    tasks = dict.fromkeys(pair_sets, "similarity") | {analogies: "analogy"}
    scores = {
        name: ct2vec.evaluate_vectors(
            vectors, task, sets / f"{name}.txt", resamples=0, compose=compose
        )
        for name, task in tasks.items()
    }
    sections = [each for each in scores[analogies].sections if each.name.startswith(syntactic)]
    others = [each for each in scores[analogies].sections if each not in sections]
    return {
        "similarity": 100 * statistics.mean(scores[name].value for name in pair_sets),
        "syntactic": accuracy(sections),
        "semantic": accuracy(others) if others else float("nan"),
        "analogies": 100 * scores[analogies].value,
        "sets": {n: [100 * s.value, s.scored, s.composed, s.total] for n, s in scores.items()},
    }


def one_run(runs, program, part, language, seed, args):
    corpus, sets = (Path(each).resolve() for each in getattr(args, language))
    environment = os.environ | ({"PYTHONPATH": str(args.before)} if program == "before" else {})

    def run():
        with tempfile.TemporaryDirectory() as name:
            output = Path(name, "model.bin")
            command = command_for(program, part, corpus, seed, output, args)
            result = measure(command, Path(name), environment) | score(output, language, sets)
            return result | {"listed": score(output, language, sets, compose=False)}

    settings = args.recipe if part == "recipe" else args.epochs
    label = args.label if program in ("ct2vec", "without") else ""
    return runs.remembered([program, part, corpus.name, settings, args.threads, seed, label], run)


def entrants(part, args):
    """Each program with the part that it runs. ct2vec comes first."""
    if part == "recipe":
        return {"ct2vec": part, "fasttext": "skipgram"}
    if part == "plain":
        return dict.fromkeys(["ct2vec", "before"], part)
    return dict.fromkeys(["ct2vec", *args.peers], part)


def mean(results, key):
    return statistics.mean(result[key] for result in results)


def report(language, by_part):
    rows, leads = [], []
    for part, by_program in by_part.items():
        for program, results in by_program.items():
            qualities = ("similarity", "syntactic", "analogies")
            rows.append(
                [
                    part * (program == "ct2vec"),
                    program,
                    spread(result["seconds"] for result in results),
                    f"{max(result['megabytes'] for result in results):,.0f}",
                    *(
                        spread((r[key] for r in results), middle=statistics.mean)
                        for key in qualities
                    ),
                ]
            )
        ours, *others = by_program.values()
        fastest = min(others, key=lambda results: mean(results, "seconds"))
        ratios = speedups(ours, fastest)
        memory = mean(ours, "megabytes") / mean(by_program.get("fasttext", fastest), "megabytes")
        gaps = (mean(ours, key) - max(mean(each, key) for each in others) for key in qualities)
        leads.append([part, spread(ratios, 2), f"{memory:.2f}", *(f"{gap:+.1f}" for gap in gaps)])
    names = ["Similarity", "Syntactic analogies", "All analogies"]
    print_table([language.title(), "Program", "Seconds", "Peak MB", *names], rows)
    header = ["ct2vec against the best peer", "Times as fast", "Memory, of fastText's", *names]
    print_table(header, leads)
    counts = next(iter(by_part.values()))["ct2vec"][0]["sets"].items()
    told = (f"{name} {n} of {total} ({made} composed)" for name, (_, n, made, total) in counts)
    print(f"Items scored: {', '.join(told)}.\n")


def report_gain(language, by_part):
    """``by_part`` has the runs with subwords and those without."""
    rows = [
        [
            part,
            name,
            spread(result["seconds"] for result in results),
            *(
                spread((result["listed"][key] for result in results), middle=statistics.mean)
                for key in ("similarity", "syntactic", "semantic")
            ),
        ]
        for part, both in by_part.items()
        for name, results in zip(("With", "Without"), both, strict=True)
    ]
    names = ["Similarity", "Syntactic analogies", "Semantic analogies"]
    print_table([f"{language.title()}, listed words", "Subwords", "Seconds", *names], rows)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fasttext", type=os.path.abspath, help="fastText's program")
    for language, (pair_sets, analogies, _) in TESTS.items():
        about = f"a text, and the folder of {'.txt, '.join([*pair_sets, analogies])}.txt"
        parser.add_argument(f"--{language}", nargs=2, metavar=("CORPUS", "SETS"), help=about)
    add_common_arguments(parser, sets=False)
    add_peer_seeds(parser)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--only", nargs="+", choices=PARTS, help="default: all that can be run")
    about = "the flags of ct2vec-train that race fastText's defaults (default: %(default)s)"
    parser.add_argument("--recipe", default="-minn 3 -maxn 6", metavar="FLAGS", help=about)
    about = "a built checkout of an earlier ct2vec, for the part plain: skip-gram without subwords"
    parser.add_argument("--before", type=os.path.abspath, metavar="FOLDER", help=about)
    about = "train these parts without subwords too"
    parser.add_argument("--without", nargs="+", choices=PARTS[:3], default=[], help=about)
    parser.add_argument("--label", default="", help="a new one runs ct2vec again despite the cache")
    args = parser.parse_args()
    parts = args.only or [part for part in PARTS if part != "plain" or args.before]
    languages = [language for language in TESTS if getattr(args, language)]
    if not languages or ("plain" in parts and not args.before):
        parser.error("give --english or --german, and --before for the part plain")

    runs = Runs(args)
    for language in languages:
        results = {part: {program: [] for program in entrants(part, args)} for part in parts}
        for seed in range(1, args.seeds + 1):
            for part in parts:
                for program, own in entrants(part, args).items():
                    if program not in PEERS or seed <= args.peer_seeds:
                        result = one_run(runs, program, own, language, seed, args)
                        results[part][program].append(result)
        report(language, results)
        gains = {
            part: [
                [one_run(runs, program, part, language, 1 + n, args) for n in range(args.seeds)]
                for program in ("ct2vec", "without")
            ]
            for part in args.without
        }
        if gains:
            report_gain(language, gains)


if __name__ == "__main__":
    main()
