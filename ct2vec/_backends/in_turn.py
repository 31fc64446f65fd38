"""Several trainers as one, for an epoch in which each model reads the text in its own way."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from ct2vec._backends.protocol import Baseline, EpochPlan, Totals, Trainer, Watch


@dataclass(eq=False)
class InTurn:
    """The trainers are of one back end and share no matrix. Tokens are counted once."""

    trainers: Sequence[Trainer]

    @property
    def reward_baselines(self) -> list[Baseline]:
        """Models that train apart have no reward."""
        return []

    @reward_baselines.setter
    def reward_baselines(self, baselines: list[Baseline]) -> None:
        pass

    def begin_epoch(self, plan: EpochPlan) -> None:
        for trainer in self.trainers:
            trainer.begin_epoch(plan)

    def next_pause(self, start: float) -> float:
        return self.trainers[0].next_pause(start)

    def train(self, start: float, stop: float, watch: Watch) -> Totals:
        def watch_one(before: Totals, own: Totals) -> None:
            watch(self._counted_once(before + own))

        totals = Totals()
        for trainer in self.trainers:
            totals += trainer.train(start, stop, partial(watch_one, totals))
        return self._counted_once(totals)

    @contextmanager
    def on_host(self) -> Iterator[None]:
        with ExitStack() as stack:
            for trainer in self.trainers:
                stack.enter_context(trainer.on_host())
            yield

    def shared_write_share(self) -> float:
        return self.trainers[0].shared_write_share()

    def _counted_once(self, totals: Totals) -> Totals:
        return replace(totals, tokens=totals.tokens // len(self.trainers))
