"""Says in a line how much of a lexicon was of use."""

import reprlib

from ct2vec._lexicons.lexicon import Coverage


def coverage_line(coverage: Coverage) -> str:
    """How much of a lexicon was of use."""
    counts = {"pairs": coverage.pairs, "antonyms": coverage.antonyms, "excluded": coverage.excluded}
    share = coverage.matched / coverage.words
    line = (
        f"{coverage.lexicon} ({coverage.layout}): coverage {share:.0%}, "
        f"{coverage.matched:,} of {coverage.words:,} words; "
        + ", ".join(f"{name} {count:,}" for name, count in counts.items() if count)
    )
    examples = ", ".join(map(reprlib.repr, coverage.missing[:3]))
    return line.rstrip("; ") + (f"; no vector for {examples}" if examples else "")
