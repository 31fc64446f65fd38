"""A model on the card, and the launches of the kernel that train it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.cuda.card import Card
from ct2vec._backends.cuda.program import KERNEL, LANES, Program
from ct2vec._backends.cuda.runs import Runs
from ct2vec._backends.protocol import Baseline, Totals
from ct2vec._core import train as core
from ct2vec._model.parameters import ARCHITECTURES, ROLES, Key, Parameters
from ct2vec._model.tree import Counts

# The fields of Job in workspace.cu, in their order. Those that are not numbers are addresses.
_NUMBERS = {"word_count": "u8", "run_count": "u8", "baseline": "f8", "rewards": "i8"}
_MODEL = [*(f"{role}{part}" for role in ROLES for part in ("", " dampings")), "starts", "rows"]
_FIELDS = [
    *(f"{architecture} {name}" for architecture in ARCHITECTURES for name in _MODEL),
    *("keep", "noise", "link_starts", "link_words", "word_count"),
    *("children", "path_starts", "path_steps", "word_gains", "decays", "scratch"),
    *("ids", "runs", "run_count", "sums", "baseline", "rewards"),
]
_JOB = np.dtype([(name, _NUMBERS.get(name, "u8")) for name in _FIELDS])
_SUMS = 9

Arrays = dict[str, NDArray[Any]]


def tables(
    parameters: Parameters, program: Program, counts: Counts, noise_weights: NDArray[np.float64]
) -> Arrays:
    """What the kernel looks up, and never changes."""
    step = program.step
    keep = step.keep_probabilities(counts) * np.iinfo(np.uint32).max
    found: Arrays = {"keep": keep.astype(np.uint32)}
    if step.negative:
        found["noise"] = core.build_alias(noise_weights)
    if step.weight_decay:
        found["decays"] = step.decays(counts)
    if step.word_gains is not None:
        found["word_gains"] = np.asarray(step.word_gains, np.float32)
    if any(len(each) != len(parameters.vocabulary) for each in found.values()):
        raise ValueError("the card was given tables for another vocabulary")  # it trusts them
    if step.links:
        found |= {"link_starts": step.links.starts, "link_words": step.links.words}
    if step.tree_gain:
        found |= vars(parameters.tree)
    for architecture in step.architectures:
        if word_rows := parameters.word_rows.get(architecture):
            found[f"{architecture} starts"] = word_rows.starts
            found[f"{architecture} rows"] = word_rows.rows
    return found


class ModelOnCard:
    """The matrices go to the card when they are to train, and stay until they are brought home."""

    def __init__(self, card: Card, program: Program, parameters: Parameters, tables: Arrays):
        self.baseline: Baseline = (0, 0)
        self._card, self._program, self._parameters = card, program, parameters
        self._kernel = card.compile(program.source(), KERNEL)
        self._arrays = {name: card.upload(table) for name, table in tables.items()}
        self._away: dict[Key, Any] = {}
        self._warps = 0

    @property
    def room(self) -> int:
        """The warps that the card can run at once."""
        return self._card.resident_blocks(self._kernel, LANES)

    def prepare(self, warps: int, dampings: Mapping[Key, NDArray[np.float32]]) -> None:
        self._warps = warps
        self._arrays["scratch"] = self._card.allocate(warps * self._program.scratch_bytes)
        for key, each in dampings.items():
            self._arrays[" ".join((*key, "dampings"))] = self._card.upload(each)

    def start(self, runs: Runs) -> Callable[[], Totals]:
        """Launch the kernel. The function that is returned waits for it."""
        card, sums = self._card, np.zeros(_SUMS, np.float64)
        self._away = self._away or {
            key: card.upload(self._parameters.matrices[key]) for key in self._program.step.matrices
        }
        arrays = self._arrays | {" ".join(key): copy for key, copy in self._away.items()}
        arrays |= {"ids": runs.ids, "runs": runs.table, "sums": card.upload(sums)}
        job = np.zeros(1, _JOB)
        for name, array in arrays.items():
            job[name] = card.address(array)
        job["word_count"], job["run_count"] = len(self._parameters.vocabulary), runs.count
        job["baseline"], job["rewards"] = self.baseline
        card.launch(self._kernel, self._warps, LANES, job)

        def finish() -> Totals:
            card.download(arrays["sums"], sums)
            arrays.clear()
            tokens, skipgram, pairs, cbow, windows, baselines, rewards, warps, _ = sums.tolist()
            if warps:
                self.baseline = baselines / warps, round(rewards / warps)
            return Totals(int(tokens), skipgram, int(pairs), cbow, int(windows))

        return finish

    def bring_home(self) -> None:
        for key, copy in self._away.items():
            self._card.download(copy, self._parameters.matrices[key])
        self._away = {}
