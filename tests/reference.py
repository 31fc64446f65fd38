"""Defines training, slowly and in float64. Every kernel must give the same numbers.

The random draws are not made here: a ``Batch`` brings them from the core.
"""

from dataclasses import dataclass, field
from functools import partial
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


class Member(NamedTuple):
    """A word in CBOW's context: its vector, the factor on its changes, its position's weights."""

    vector: np.ndarray
    gain: float
    weights: np.ndarray | None

    def weighted(self):
        return self.vector if self.weights is None else self.vector * self.weights


class Inputs:
    """The input vector at each position.

    With ``word_rows`` it is the mean of the word's rows, taken when the window reaches it. When the
    window has passed, each of those rows takes its change.
    """

    def __init__(self, matrix, word_rows, words, kept):
        self.matrix, self.word_rows, self.words, self.kept = matrix, word_rows, words, kept
        self.composed = {}
        self.opened = 0

    def __getitem__(self, at):
        return self.composed[at][0] if self.word_rows else self.matrix[self.words[at]]

    def rows(self, at):
        starts = self.word_rows.starts[self.words[at] :]
        return self.word_rows.rows[starts[0] : starts[1]]

    def slide(self, first, stop):
        for at in [at for at in self.composed if at < first]:
            now, before = self.composed.pop(at)
            self.matrix[np.unique(self.rows(at))] += self.kept(self.words[at]) * now - before
        while self.word_rows and self.opened < min(stop, len(self.words)):
            mean = self.matrix[self.rows(self.opened)].mean(axis=0)
            self.composed[self.opened] = mean, mean.copy()
            self.opened += 1

    def finish(self):
        self.slide(len(self.words), 0)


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
    word_rows: dict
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

    def gain(self, word):
        return self.step.input_gain * self.word_gain(word)

    def word_gain(self, word):
        return 1 if self.step.word_gains is None else self.step.word_gains[word]

    def kept(self, architecture, role, word):
        """What weight decay leaves of a row at each use."""
        uses = (self.counts * self.step.keep_probabilities(self.counts))[word]
        share = 1 / (self.step.window + 1) if (architecture, role) == ("cbow", "outputs") else 1
        share *= self.word_gain(word) if role == "inputs" else 1
        return 1 / (1 + share * self.rates[architecture] * self.step.weight_decay / uses**0.75)

    def decay(self, batch):
        for (architecture, role), matrix in self.matrices.items():
            if role == "outputs" or (role == "inputs" and architecture not in self.word_rows):
                for word in batch.words:
                    matrix[word] *= self.kept(architecture, role, word)

    def inputs(self, architecture, words, decays=False):
        kept = partial(self.kept, architecture, "inputs") if decays else lambda _: 1
        matrix = self.matrices[architecture, "inputs"]
        return Inputs(matrix, self.word_rows.get(architecture), words, kept)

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
        inputs, window = self.inputs("skipgram", batch.words, decays=learn), self.step.window
        totals = np.zeros(len(batch.words))
        for at, word in enumerate(batch.words):
            inputs.slide(at - window, at + window + 1)
            targets = self.targets("skipgram", word, batch.negatives[at])
            reaching = np.flatnonzero((batch.first <= at) & (at <= batch.last))
            reaching = reaching[reaching != at]
            for first in range(0, len(reaching), core.BLOCK_INPUTS):
                centres = reaching[first : first + core.BLOCK_INPUTS]
                vectors = np.array([inputs[centre] for centre in centres])
                totals[centres] += (found := log_probability(vectors, targets))
                if learn:
                    changes = ascend(vectors, targets, self.rates["skipgram"] * weights[centres])
                    for centre, change in zip(centres, changes, strict=True):
                        inputs[centre][:] += self.gain(batch.words[centre]) * change
                    self.log_probabilities["skipgram"].extend(found)
        inputs.finish()
        return totals

    def cbow(self, batch, weights, actions=None, model="cbow"):
        """Each context word takes the mean's whole gradient. Returns each centre's likelihood."""
        inputs = self.inputs(model, batch.words, decays=model == "cbow")
        found, window = np.zeros(len(batch.words)), self.step.window
        for centre, word in enumerate(batch.words):
            inputs.slide(centre - window, centre + window + 1)
            if not batch.context(centre) or not weights[centre]:
                continue
            context = self.context(model, batch, inputs, centre)
            if actions is not None:
                action = self.inputs(model, [actions[centre]])
                action.slide(0, 1)
                context.append(Member(action[0], self.gain(actions[centre]), None))
            hidden = sum(member.weighted() for member in context)
            hidden /= len(context) if self.step.cbow_mean else 1
            targets = self.targets(model, word, batch.negatives[centre])
            found[centre] = log_probability(hidden, targets)
            gradient = ascend(hidden[None], targets, [self.rates[model]])[0]
            gradient /= 1 if self.step.cbow_mean else len(context)
            self.spread(centre, context, gradient)
            if actions is not None:
                action.finish()
            if model == "cbow":
                self.log_probabilities["cbow"].append(found[centre])
        inputs.finish()
        return found

    def context(self, model, batch, inputs, centre):
        positions = self.matrices.get((model, "positions"))
        return [
            Member(
                inputs[at],
                self.gain(batch.words[at]),
                None if positions is None else positions[2 * abs(at - centre) - 2 + (at > centre)],
            )
            for at in batch.context(centre)
        ]

    def spread(self, centre, context, gradient):
        """Some windows train the position weights, and then all train their context."""
        for member in context if centre % core.WINDOWS_PER_POSITION_STEP == 0 else ():
            if member.weights is not None:
                member.weights[:] += self.step.position_gain * member.vector * gradient
        for member in context:
            weights = 1 if member.weights is None else member.weights
            member.vector[:] += member.gain * weights * gradient

    def generate(self, word):
        inputs, nodes = self.inputs("skipgram", [word]), self.matrices["skipgram", "nodes"]
        inputs.slide(0, 1)
        at = 0
        while at >= 0:
            at = self.tree.children[at, 0 if inputs[0] @ nodes[at] > 0 else 1]
        return ~at

    def complementary(self, batch, kept_actions):
        """The rule "printed" is the paper's equation 5, which no kernel has."""
        inputs, rule = self.inputs("skipgram", batch.words), self.step.rule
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
            inputs.slide(centre, centre + 1)
            size = len(contexts[centre])
            if not size or not weights[centre]:
                continue
            path = self.targets("skipgram", actions[centre])
            skipgram_reward = context_totals[centre] / size - log_probability(inputs[centre], path)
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
            change = ascend(inputs[centre][None], path, [self.rates["skipgram"] * weight])[0]
            inputs[centre][:] += self.gain(word) * change
        inputs.finish()
        if rule != "advantage":
            self.skipgram(batch, weights)
