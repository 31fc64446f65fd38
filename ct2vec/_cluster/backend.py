"""A cluster as a back end: each rank trains on its share with another back end, and they merge."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import partial
from itertools import chain, cycle, islice

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.protocol import Backend, Baseline, EpochPlan, Totals, Trainer, Watch
from ct2vec._backends.step import Step
from ct2vec._cluster import balance, merging
from ct2vec._cluster.exposures import model_tables
from ct2vec._cluster.merging import Table
from ct2vec._cluster.noise import own_noise
from ct2vec._cluster.schedule import Schedule
from ct2vec._cluster.team import Team
from ct2vec._corpus import TokenStream
from ct2vec._errors import SettingsError
from ct2vec._model.parameters import ARCHITECTURES, Parameters
from ct2vec._model.tree import Counts


@dataclass(frozen=True, eq=False)
class Cluster:
    """``share`` is this rank's part of the text, and ``local`` trains on it."""

    local: Backend
    team: Team
    share: TokenStream
    threads: int
    """Those that this rank may merge on."""

    @property
    def description(self) -> str:
        return self.local.description

    def trainer(
        self,
        parameters: Parameters,
        step: Step,
        counts: Counts,
        noise_weights: NDArray[np.float64] | None = None,
    ) -> "ClusterTrainer":
        if step.bags:
            raise SettingsError("a cluster cannot train on labels or documents; use one rank")
        if noise_weights is None:
            noise_weights = step.noise_weights(counts)
        with self.team.exchange():
            found = self.team.allreduce(self.share.counts)
        noise = own_noise(noise_weights, self.share.counts, found)
        local = self.local.trainer(parameters, step, counts, noise)
        return ClusterTrainer(self, local, parameters, step, counts)


class ClusterTrainer:
    """Trains an epoch in rounds, and merges the rows that are due after each."""

    def __init__(
        self, cluster: Cluster, local: Trainer, parameters: Parameters, step: Step, counts: Counts
    ) -> None:
        self._team, self._share, self._local = cluster.team, cluster.share, local
        self._threads = min(self._team.allgather(cluster.threads))
        self._schedule = Schedule.for_ranks(self._team.size)
        self._tables: list[Table] = []
        self._rate_indices: list[int] = []
        self._balanced: list[Table] = []
        parts = {each: part for part in step.parts for each in part.architectures}
        for architecture, part in parts.items():
            tables = model_tables(self._team, parameters, architecture, part, counts)
            self._tables += tables
            self._rate_indices += [ARCHITECTURES.index(architecture)] * len(tables)
            # Weight decay finds the balance itself, and words that the text lacks must stay put.
            is_plain = architecture == "skipgram" and architecture not in parameters.word_rows
            if is_plain and not step.weight_decay and counts.all():
                self._balanced = tables

    @property
    def reward_baselines(self) -> list[Baseline]:
        return list(chain(*self._team.allgather(self._local.reward_baselines)))

    @reward_baselines.setter
    def reward_baselines(self, baselines: list[Baseline]) -> None:
        count = len(self._local.reward_baselines)
        first = self._team.rank * count
        self._local.reward_baselines = list(islice(cycle(baselines), first, first + count))

    def shared_write_share(self) -> float:
        return self._local.shared_write_share()

    @contextmanager
    def on_host(self) -> Iterator[None]:
        """Every row has been merged, since training stops only at a pause."""
        with self._local.on_host():
            yield
            for table in self._tables:
                table.take_edits()

    def begin_epoch(self, plan: EpochPlan) -> None:
        self._epoch = plan
        self._local.begin_epoch(replace(plan, rank=self._team.rank, rounds=self._schedule.rounds))
        if self._balanced:
            with self._local.on_host(), self._team.exchange():
                balance.aim(self._team, self._balanced)
        for table, rate in zip(self._tables, self._rates(0), strict=True):
            table.plan(rate)

    def next_pause(self, start: float) -> float:
        stop = start + 1 / self._schedule.rounds
        while stop < 1 and not self._schedule.merges_all(self._round_number(stop)):
            stop += 1 / self._schedule.rounds
        return stop

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        def watch_round(before: Totals, own: Totals) -> None:
            self._team.check()
            watch(before + own)

        totals, sent_before = Totals(), self._team.bytes_sent
        while start < stop:
            end = start + 1 / self._schedule.rounds  # exact, since that is a power of two
            own = self._local.train(start, end, partial(watch_round, totals))
            with self._local.on_host(), self._team.exchange():
                self._merge(start, end)
                sums = self._team.allreduce(np.array(astuple(own), np.float64)).tolist()
            totals += Totals(*(int(each) if each.is_integer() else each for each in sums))
            self._share.release()
            start = end
        return replace(totals, bytes_sent=self._team.bytes_sent - sent_before)

    def _merge(self, start: float, end: float) -> None:
        number = self._round_number(end)
        rates = self._rates((start + end) / 2)
        merging.merge(self._team, self._tables, rates, number, self._threads)
        if self._balanced and end == 1:
            balance.restore(self._team, self._balanced)
        elif self._balanced and self._schedule.merges_all(number):
            balance.aim(self._team, self._balanced)

    def _rates(self, fraction: float) -> list[float]:
        rates = self._epoch.rates(fraction)
        return [rates[index] for index in self._rate_indices]

    def _round_number(self, fraction: float) -> int:
        """Of the round that ends at this point of the epoch, counted from the phase's first."""
        return round((self._epoch.index + fraction) * self._schedule.rounds)
