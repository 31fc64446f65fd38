"""Defines training, slowly and in float64. Every kernel must give the same numbers.

The random draws are not made here: a ``Batch`` brings them from the core.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ct2vec._core import train as core


class Batch(NamedTuple):
    """The context of position i is ``first[i]`` to ``last[i]``, without i."""

    words: np.ndarray
    first: np.ndarray
    last: np.ndarray
    negatives: np.ndarray

    def context(self, centre):
        return [i for i in range(self.first[centre], self.last[centre] + 1) if i != centre]


class Target(NamedTuple):
    """One factor of a prediction: sigmoid(sign * input . row)."""

    row: np.ndarray
    sign: int
    gain: float = 1
    reported: bool = True


def log_sigmoid(z):
    return -np.logaddexp(0, -z)


def log_probability(vector, targets):
    return sum(log_sigmoid(t.sign * (vector @ t.row)) for t in targets if t.reported)


def ascend(vectors, targets, rates):
    """One step of several input vectors on the same targets. Moves the targets' rows, and returns
    the vectors' changes. All the slopes are taken before anything moves."""
    slopes = [
        np.array(rates) * t.gain * t.sign * np.exp(log_sigmoid(-t.sign * (vectors @ t.row)))
        for t in targets
    ]
    changes = np.zeros_like(vectors)
    for target, slope in zip(targets, slopes, strict=True):
        changes += np.outer(slope, target.row)
        target.row[:] += slope @ vectors
    return changes


def merge(shared, base, copy):
    """A hot row after a thread, which took it as ``base`` and made it ``copy``, hands it on."""
    own, others = copy - base, shared - base
    repeated = np.clip(own @ others / (others @ others), 0, 1) if others.any() else 0
    return shared + own - repeated * others


@dataclass
class Reference:
    """One thread. ``matrices`` are keyed as the parameters' are, and change in place."""

    matrices: dict
    tree: object
    counts: np.ndarray
    step: object
    rates: dict
    baseline: float = 0
    rewards: list = field(default_factory=list)
    log_probabilities: dict = field(default_factory=lambda: {"skipgram": [], "cbow": []})
    skipped: int = 0

    def train(self, batches):
        """Train on the batches of one chunk."""
        kept_actions = {}
        for batch in batches:
            if self.step.rule in ("plain", "full-gradient"):
                ones = np.ones(len(batch.words))
                if "cbow" in self.step.architectures:
                    self.cbow(batch, ones)
                if self.step.rule == "full-gradient":
                    self.cbow(batch, ones, model="skipgram")
                if "skipgram" in self.step.architectures:
                    self.skipgram(batch, ones)
            else:
                self.complementary(batch, kept_actions)
            if self.step.weight_decay:
                self.decay(batch)

    def decay(self, batch):
        uses = self.counts * self.step.keep_probabilities(self.counts)
        for (architecture, role), matrix in self.matrices.items():
            share = 1 / (self.step.window + 1) if (architecture, role) == ("cbow", "outputs") else 1
            decays = share * self.rates[architecture] * self.step.weight_decay / uses**0.75
            for word in batch.words if role != "nodes" else ():
                matrix[word] /= 1 + decays[word]

    def targets(self, architecture, word, negatives=()):
        """With both objectives, the loss that is reported is the tree's."""
        found, tree, gain = [], self.tree, self.step.tree_gain
        if gain:
            for step in tree.path_steps[tree.path_starts[word] : tree.path_starts[word + 1]]:
                node = self.matrices[architecture, "nodes"][step // 2]
                found.append(Target(node, -1 if step % 2 else 1, gain))
        if len(negatives):
            outputs = self.matrices[architecture, "outputs"]
            found.append(Target(outputs[word], 1, reported=not gain))
            found += [Target(outputs[n], -1, reported=not gain) for n in negatives if n != word]
        return found

    def skipgram(self, batch, weights, learn=True):
        """The inputs that reach one word step together. Returns each centre's log-likelihood."""
        inputs = self.matrices["skipgram", "inputs"]
        totals = np.zeros(len(batch.words))
        for at, word in enumerate(batch.words):
            targets = self.targets("skipgram", word, batch.negatives[at])
            reaching = np.flatnonzero((batch.first <= at) & (at <= batch.last))
            reaching = reaching[reaching != at]
            for first in range(0, len(reaching), core.BLOCK_INPUTS):
                centres = reaching[first : first + core.BLOCK_INPUTS]
                vectors = inputs[batch.words[centres]]
                totals[centres] += (found := log_probability(vectors, targets))
                if learn:
                    changes = ascend(vectors, targets, self.rates["skipgram"] * weights[centres])
                    np.add.at(inputs, batch.words[centres], self.step.input_gain * changes)
                    self.log_probabilities["skipgram"].extend(found)
        return totals

    def cbow(self, batch, weights, actions=None, model="cbow"):
        """Each context word takes the mean's whole gradient. Returns each centre's likelihood."""
        inputs = self.matrices[model, "inputs"]
        found = np.zeros(len(batch.words))
        for centre, word in enumerate(batch.words):
            context = list(batch.words[batch.context(centre)])
            if not context or not weights[centre]:
                continue
            if actions is not None:
                context.append(actions[centre])
            targets = self.targets(model, word, batch.negatives[centre])
            mean = inputs[context].mean(axis=0)
            found[centre] = log_probability(mean, targets)
            change = self.step.input_gain * ascend(mean[None], targets, [self.rates[model]])[0]
            np.add.at(inputs, context, change)
            if model == "cbow":
                self.log_probabilities["cbow"].append(found[centre])
        return found

    def generate(self, word):
        vector, nodes = (
            self.matrices["skipgram", "inputs"][word],
            self.matrices["skipgram", "nodes"],
        )
        at = 0
        while at >= 0:
            at = self.tree.children[at, 0 if vector @ nodes[at] > 0 else 1]
        return ~at

    def complementary(self, batch, kept_actions):
        """The rule "printed" is the paper's equation 5, which no kernel has."""
        inputs, rule = self.matrices["skipgram", "inputs"], self.step.rule
        actions = [kept_actions[w] if w in kept_actions else self.generate(w) for w in batch.words]
        kept_actions.update(
            (w, a) for w, a in zip(batch.words, actions, strict=True) if w < core.KEPT_ACTIONS
        )
        contexts = [batch.words[batch.context(centre)] for centre in range(len(actions))]
        weights = np.array([a not in c for a, c in zip(actions, contexts, strict=True)], float)
        self.skipped += np.count_nonzero(weights == 0)

        cbow_rewards = self.cbow(batch, weights, actions)
        context_totals = self.skipgram(batch, weights, learn=rule == "advantage")
        for centre, word in enumerate(batch.words):
            size = len(contexts[centre])
            if not size or not weights[centre]:
                continue
            path = self.targets("skipgram", actions[centre])
            skipgram_reward = context_totals[centre] / size - log_probability(inputs[word], path)
            mix = self.step.reward_mix
            reward = mix * skipgram_reward + (1 - mix) * cbow_rewards[centre]
            self.rewards.append(reward)
            if rule == "advantage":
                self.baseline += (reward - self.baseline) / min(len(self.rewards), 1000)
                weight = self.step.action_weight * np.clip(reward - self.baseline, -1, 1)
            elif rule == "magnitude":
                weight = weights[centre] = min(abs(reward) / (size + 1), 2)
            else:
                weight = weights[centre] = reward / (size + 1)
            change = ascend(inputs[word][None], path, [self.rates["skipgram"] * weight])[0]
            inputs[word] += self.step.input_gain * change
        if rule != "advantage":
            self.skipgram(batch, weights)
