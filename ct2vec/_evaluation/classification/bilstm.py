"""A one-layer bidirectional LSTM over fixed vectors. Importing this needs PyTorch."""

import atexit
from collections.abc import Iterator
from typing import Any

import numpy as np

from ct2vec._evaluation.classification.problem import Numbers, Outcome, Problem
from ct2vec._evaluation.classification.texts import UNKNOWN
from ct2vec._extras import needs_extra
from ct2vec._interruptible import interruptible, is_abandoned, wait_for_abandoned

with needs_extra("lstm"):
    import torch

# PyTorch crashes if Python shuts down under a running batch.
atexit.register(wait_for_abandoned)

_BATCH = 32
_RATE = 2e-3
_DROPOUT = 0.3
_GRADIENT_NORM = 5.0
_PATIENCE = 3


def bilstm(problem: Problem, seed: int, hidden_size: int, epochs: int, max_tokens: int) -> Outcome:
    """Train for up to ``epochs``, and predict with the epoch that did best on held-out texts."""
    split = problem.split
    # The caller's own stream of random numbers is put back afterwards.
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = _Network(problem, hidden_size, max_tokens, np.random.default_rng(seed))
        best_correct, best_epoch, best_weights = -1, 0, {}
        for epoch in range(1, epochs + 1):
            network.learn(split.fit)
            correct = int((network.predict(split.held_out) == split.labels[split.held_out]).sum())
            if correct > best_correct:
                best_correct, best_epoch = correct, epoch
                best_weights = {k: v.clone() for k, v in network.layers.state_dict().items()}
            elif epoch - best_epoch >= _PATIENCE:
                break
        network.layers.load_state_dict(best_weights)
        settings = {"hidden_size": hidden_size, "max_tokens": max_tokens, "epochs": best_epoch}
        return Outcome(network.predict(split.scored), dict(settings))


class _Network:
    def __init__(
        self, problem: Problem, hidden_size: int, max_tokens: int, generator: np.random.Generator
    ) -> None:
        self._generator = generator
        self._matrix, self._labels = problem.matrix, problem.split.labels
        # A text with no token is read as one unknown word.
        blank = np.array([UNKNOWN], np.int32)
        self._documents = [d[:max_tokens] if len(d) else blank for d in problem.documents]
        self._lengths = np.array([len(document) for document in self._documents])
        # One factor for the whole matrix, so that one learning rate suits vectors of any scale.
        seen = np.unique(np.concatenate([self._documents[i] for i in problem.split.fit]))
        spread = self._matrix[seen[seen != UNKNOWN]].std(dtype=np.float64)
        self._scale = 1 / float(spread) if spread > 0 else 1.0
        # Two one-way layers over padding at the end give what packed sequences would, and on a
        # CPU they run several times as fast.
        size = self._matrix.shape[1]
        self._directions = [torch.nn.LSTM(size, hidden_size, batch_first=True) for _ in range(2)]
        self._dropout = torch.nn.Dropout(_DROPOUT)
        self._output = torch.nn.Linear(2 * hidden_size, int(self._labels.max()) + 1)
        self.layers = torch.nn.ModuleList([*self._directions, self._dropout, self._output])
        self._optimizer = torch.optim.Adam(self.layers.parameters(), lr=_RATE)

    @interruptible
    def learn(self, texts: Numbers) -> None:
        """One epoch."""
        self.layers.train()
        batches = list(self._batches(self._generator.permutation(texts)))
        self._generator.shuffle(batches)
        for batch in batches:
            if is_abandoned():
                return
            labels = torch.as_tensor(self._labels[batch], dtype=torch.long)
            loss: Any = torch.nn.functional.cross_entropy(self._logits(batch), labels)
            self._optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.layers.parameters(), _GRADIENT_NORM)
            self._optimizer.step()

    @interruptible
    def predict(self, texts: Numbers) -> Numbers:
        self.layers.eval()
        predicted = np.empty(len(self._documents), np.intp)
        with torch.no_grad():
            for batch in self._batches(texts):
                if is_abandoned():
                    break
                predicted[batch] = self._logits(batch).argmax(dim=1).numpy()
        return predicted[texts]

    def _batches(self, texts: Numbers) -> Iterator[Numbers]:
        """Texts of like length together, so that little time goes to padding."""
        ordered = texts[np.argsort(self._lengths[texts], kind="stable")]
        return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))

    def _logits(self, batch: Numbers) -> Any:
        """From each unit's highest state over the text, in both directions."""
        lengths = self._lengths[batch]
        padding = torch.from_numpy(np.arange(lengths.max()) >= lengths[:, None])[..., None]
        pooled = []
        for layer, step in zip(self._directions, (1, -1), strict=True):
            rows = np.full((len(batch), lengths.max()), UNKNOWN)
            for row, text in zip(rows, batch, strict=True):
                row[: self._lengths[text]] = self._documents[text][::step]
            vectors = np.where(rows[..., None] == UNKNOWN, 0, self._matrix[rows] * self._scale)
            states, _ = layer(self._dropout(torch.as_tensor(vectors, dtype=torch.float32)))
            pooled.append(states.masked_fill(padding, -torch.inf).amax(dim=1))
        return self._output(self._dropout(torch.cat(pooled, dim=1)))
