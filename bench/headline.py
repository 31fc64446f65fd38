"""How a script hands its headline ratios to the table that opens docs/benchmarks.md."""

import json
import os


def headline(job, rival, ratios, section):
    """``ratios`` say how many times as fast ct2vec did ``job`` as ``rival``, one for each round.

    ``section`` is the heading in docs/benchmarks.md that has the method. The row is added to the
    file that BENCH_HEADLINES names, where it replaces any earlier one of this job.
    """
    if path := os.environ.get("BENCH_HEADLINES"):
        row = {"job": job, "rival": rival, "ratios": list(map(float, ratios)), "section": section}
        with open(path, "a", encoding="utf-8") as file:
            print(json.dumps(row), file=file)
