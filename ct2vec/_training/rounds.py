"""Where an epoch pauses: on one machine for the checkpoint, and on a cluster to merge."""

from dataclasses import astuple

import numpy as np
from numpy.typing import NDArray

from ct2vec._cluster import balance, merging
from ct2vec._cluster.merging import Table
from ct2vec._cluster.schedule import Schedule
from ct2vec._cluster.team import Team
from ct2vec._model.parameters import ARCHITECTURES, Architecture, Parameters, Role
from ct2vec._model.tree import Counts
from ct2vec._training.step import Links, Step
from ct2vec._training.trainer import Rates, Totals

# The threads wait for one another at each pause, which costs each about half a chunk.
_CHUNKS_BETWEEN_PAUSES = 64
_CHUNKS_BETWEEN_MERGES = 32


class Rounds:
    """Each round is the part ``length`` of an epoch."""

    def __init__(self, chunk_each: float, *, pauses: bool) -> None:
        """``chunk_each`` is the part that gives each thread one chunk."""
        self.length = _CHUNKS_BETWEEN_PAUSES * chunk_each if pauses else 1

    def begin_epoch(self, epoch: int, rates: Rates) -> None:
        """The phase's epoch with this number, from 0, begins or resumes."""

    def finish(self, fraction: float, totals: Totals) -> Totals:
        """End the round that led up to ``fraction``, and return all the ranks' totals for it."""
        return totals

    def is_whole(self, fraction: float) -> bool:
        """Whether the model, at this point, holds all that has been learnt."""
        return True


class ClusterRounds(Rounds):
    def __init__(self, team: Team, parameters: Parameters, step: Step, counts: Counts) -> None:
        self._schedule = Schedule.for_ranks(team.size)
        self.length = 1 / self._schedule.rounds
        self._team = team
        self._tables: list[Table] = []
        self._models: list[int] = []
        self._balanced: list[Table] = []
        for architecture in step.architectures:
            tables = _tables(team, parameters, architecture, step, counts)
            self._tables += tables
            self._models += [ARCHITECTURES.index(architecture)] * len(tables)
            # Weight decay finds the balance itself, and words that the text lacks must stay put.
            if architecture == "skipgram" and not step.weight_decay and counts.all():
                self._balanced = tables

    @staticmethod
    def chunks_wanted(team: Team, threads: int) -> int:
        rounds = Schedule.for_ranks(team.size).rounds
        return rounds * threads * _CHUNKS_BETWEEN_MERGES if team.size > 1 else 0

    def begin_epoch(self, epoch: int, rates: Rates) -> None:
        self._epoch, self._rates = epoch, rates
        if self._balanced:
            with self._team.exchange():
                balance.aim(self._team, self._balanced)
        for table, model in zip(self._tables, self._models, strict=True):
            table.plan(rates(0)[model])

    def finish(self, fraction: float, totals: Totals) -> Totals:
        rates = self._rates(fraction - self.length / 2)
        with self._team.exchange():
            number = self._number(fraction)
            merging.merge(self._team, self._tables, [rates[m] for m in self._models], number)
            if self._balanced and fraction == 1:
                balance.restore(self._team, self._balanced)
            elif self._balanced and self._schedule.merges_all(number):
                balance.aim(self._team, self._balanced)
            sums = self._team.allreduce(np.array(astuple(totals), np.float64))
        return Totals(*(int(total) if total.is_integer() else total for total in sums.tolist()))

    def is_whole(self, fraction: float) -> bool:
        return self._schedule.merges_all(self._number(fraction))

    def _number(self, fraction: float) -> int:
        return round((self._epoch + fraction) * self._schedule.rounds)


def _tables(
    team: Team, parameters: Parameters, architecture: Architecture, step: Step, counts: Counts
) -> list[Table]:
    """One model's matrices, each with how much ``step`` uses its rows on a text with ``counts``."""
    kept = counts * step.keep_probabilities(counts)
    context = step.window + 1 if step.shrink else 2 * step.window
    if step.links is not None:
        kept += _linked_pairs(step.links, kept) / context
    # How often each target row is met in predicting every word once, weighted by its rate.
    target_uses: dict[Role, NDArray[np.float64]] = {}
    if step.tree_gain and parameters.tree:
        target_uses["nodes"] = step.tree_gain * parameters.tree.node_weights(kept)
    if step.negative:
        target_uses["outputs"] = kept + step.negative * kept.sum() * step.noise_weights(counts)
    total = sum(each.sum() for each in target_uses.values())
    # Skip-gram predicts a word from each word of its context, and CBOW once from their mean.
    predictions, blend = (context, 1) if architecture == "skipgram" else (1, context)

    def table(role: Role, uses: NDArray[np.float64], blend: int = 1) -> Table:
        return Table(
            team=team,
            rows=parameters.matrices[architecture, role],
            size=parameters.size,
            exposures=(predictions * uses).astype(np.float32),
            blend=blend,
        )

    inputs = table("inputs", kept * (total / kept.sum()))
    tables = [inputs]
    for role, uses in target_uses.items():
        tables.append(target := table(role, uses, blend))
        inputs.partners.append((float(step.input_gain * uses.sum() / total), target))
        target.partners.append((1, inputs))
    return tables


def _linked_pairs(links: Links, kept: NDArray[np.float64]) -> NDArray[np.float64]:
    """The pairs that a lexicon adds for each word, on either side."""
    lengths = np.diff(links.starts)
    each = kept if links.rule == "all" else kept / np.maximum(lengths, 1)
    return each * lengths + np.bincount(links.words, np.repeat(each, lengths), len(kept))
