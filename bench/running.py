"""Runs a trainer in a process of its own, scores its vectors, and remembers the result."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import ct2vec

CT2VEC = [sys.executable, "-m", "ct2vec.cli._train"]
GENSIM = [sys.executable, str(Path(__file__).with_name("gensim_train.py"))]
SIMILARITY_SETS = ("men-3k", "simlex-999", "ws-353")
MODES = {
    "Skip-gram, hierarchical softmax": {"cbow": 0, "hs": 1, "negative": 0},
    "Skip-gram, negative sampling": {"cbow": 0, "hs": 0, "negative": 5},
    "CBOW, hierarchical softmax": {"cbow": 1, "hs": 1, "negative": 0},
    "CBOW, negative sampling": {"cbow": 1, "hs": 0, "negative": 5},
}


def add_common_arguments(parser, sets=True):
    parser.set_defaults(sets=None)
    if sets:
        about = f"the folder of {'.txt, '.join(SIMILARITY_SETS)}.txt"
        parser.add_argument("--sets", type=Path, help=about)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="keep each run here, and resume from it")


def add_peer_seeds(parser):
    about = "the slow peers run with only so many of the seeds (default: all)"
    parser.add_argument("--peer-seeds", type=int, default=sys.maxsize, metavar="N", help=about)


def speedups(ours, theirs):
    """A ratio for each of our runs. A peer's runs are used again if it has fewer."""
    return [peer["seconds"] / run["seconds"] for run, peer in zip(ours, cycle(theirs))]


class Runs:
    def __init__(self, args, word2vec=None):
        self._sets, self._cache, self._word2vec = args.sets, args.cache, word2vec
        lines = self._cache.read_text().splitlines() if self._cache and self._cache.exists() else []
        self._known = dict(map(json.loads, lines))

    def get(self, program, corpus, flags, *, kernel=None, analogies=False, more_tests=()):
        """Train with ``flags``, which are word2vec's without their dashes, and maybe ``ranks``."""

        def run():
            with tempfile.TemporaryDirectory() as folder:
                output = Path(folder) / "vectors.vec"
                result = _measure(self._command(program, corpus, flags, output), kernel)
                if program == "ct2vec":
                    log = output.with_suffix(".log").read_text().splitlines()
                    result["epochs"] = [json.loads(line) for line in log]
                return result | self.score(output, analogies, more_tests)

        names = [path.stem for _, path in more_tests]
        return self.remembered([program, Path(corpus).name, flags, kernel, *names], run)

    def remembered(self, description, run):
        """What ``run`` returns, unless the cache has a run of this ``description``."""
        key = json.dumps(description, sort_keys=True)
        if key not in self._known:
            result = self._known[key] = run()
            print(f"{key}: {result['seconds']:.1f} s", file=sys.stderr, flush=True)
            if self._cache:
                with self._cache.open("a") as file:
                    file.write(json.dumps([key, result]) + "\n")
        return self._known[key]

    def score(self, path, analogies, more_tests=()):
        """``more_tests`` are each a task and a file."""
        vectors = ct2vec.load_vectors(path)
        tasks = dict.fromkeys(SIMILARITY_SETS, "similarity")
        tasks |= {"questions-words": "analogy"} if analogies else {}
        tests = [(task, self._sets / f"{name}.txt") for name, task in tasks.items() if self._sets]
        scores = {
            file.stem: ct2vec.evaluate_vectors(vectors, task, file, resamples=0)
            for task, file in [*tests, *more_tests]
        }
        return {
            "words": len(vectors),
            "scores": {name: 100 * score.value for name, score in scores.items()},
            "coverage": {name: score.covered / score.total for name, score in scores.items()},
        }

    def _command(self, program, corpus, flags, output):
        if program == "fasttext":
            return _fasttext(corpus, flags, output.with_suffix(""))
        flags = {"train": corpus, "output": output, "binary": 1} | flags
        if program == "ct2vec":
            return _ct2vec(flags | {"log": output.with_suffix(".log")})
        return {"gensim": GENSIM, "word2vec": [self._word2vec]}[program] + dashed(flags)


def add_gensim_seeds(parser):
    about = "fewer seeds for gensim, which takes most of the time"
    parser.add_argument("--gensim-seeds", type=int, default=sys.maxsize, metavar="N", help=about)


def run_parts(parser, *parts):
    """Parse the command line, and call each part that ``--only`` names with the runs and flags."""
    by_name = {part.__name__: part for part in parts}
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name))
    args = parser.parse_args()
    runs = Runs(args)
    for name in args.only:
        by_name[name](runs, args)


def dashed(flags):
    return [str(part) for name, value in flags.items() for part in (f"-{name}", value)]


def _ct2vec(flags):
    own = {name: value for name, value in flags.items() if name != "ranks"}
    if flags.get("ranks", 1) == 1:
        return CT2VEC + dashed(own)
    return ["mpiexec", "-n", str(flags["ranks"]), *CT2VEC, *dashed(own), "-distributed", "1"]


def _fasttext(corpus, flags, output):
    """Without subwords, and with word2vec's defaults where its own differ."""
    options = {
        "input": corpus,
        "output": output,
        "maxn": 0,
        "t": flags.get("sample", 1e-3),
        "lr": 0.05 if flags["cbow"] else 0.025,
        "loss": "hs" if flags["hs"] else "ns",
        "dim": flags["size"],
        "epoch": flags["iter"],
        "thread": flags["threads"],
        "seed": flags["seed"],
        "verbose": 0,
    }
    return ["fasttext", "cbow" if flags["cbow"] else "skipgram", *dashed(options)]


def _measure(command, kernel):
    environment = os.environ | ({"CT2VEC_KERNEL": kernel} if kernel else {})
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    whole = {
        "seconds": time.perf_counter() - start,
        "processor_seconds": usage.ru_utime + usage.ru_stime,
    }
    # gensim's script reports its own, shorter time.
    return whole | (json.loads(printed) if command[:2] == GENSIM else {})


def peak_memory(corpus, flags):
    quiet = {"train": corpus, "output": "/dev/null", "binary": 1, "debug": 0}
    return peak_memory_of(_ct2vec({k: v for k, v in (quiet | flags).items() if v is not None}))


def peak_memory_of(command):
    """That of its largest process, in MB, less mapped files. Linux keeps no such peak."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _largest_kib(process.pid))
            time.sleep(0.01)
    if process.returncode:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return peak * 1024 / 1e6


def _largest_kib(pid):
    """Among a process and its descendants."""
    family, largest = {str(pid)}, 0
    for number in sorted(filter(str.isdecimal, os.listdir("/proc")), key=int):
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            lines = Path(f"/proc/{number}/status").read_text()
            status = dict(re.findall(r"(PPid|RssAnon):\s*(\d+)", lines))
            if {number, status["PPid"]} & family:
                family.add(number)
                largest = max(largest, int(status.get("RssAnon", 0)))
    return largest


def training_seconds(run):
    return sum(epoch["seconds"] for epoch in run["epochs"])


def quality(run):
    """The mean over the similarity sets, or nan without --sets."""
    return statistics.mean(run["scores"].get(name, float("nan")) for name in SIMILARITY_SETS)


def spread(values, digits=1, middle=statistics.median):
    values = list(values)
    text = f"{middle(values):.{digits}f}"
    return text + (f" ({min(values):.{digits}f} to {max(values):.{digits}f})" * (len(values) > 1))


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
