"""Defines training, slowly and in float64. Every kernel must give the same numbers.

The random draws are not made here: a ``Batch`` brings them from the core.
"""

from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ct2vec._core import train as core


class Batch(NamedTuple):
    """The context of position i is ``first[i]`` to ``last[i]``, without i."""

    words: np.ndarray
    first: np.ndarray
    last: np.ndarray
    negatives: np.ndarray
    """Those of each position, or with ``has_groups``, of each group."""
    tile: int = 1
    has_groups: bool = False
    held_span: int = 1
    bags: tuple = ()
    """Where each position's example starts in the stream."""

    documents: tuple = ()
    """The first position of each, its end, and the ids of its tags."""
    stride: int = 1

    def context(self, centre):
        return [i for i in range(self.first[centre], self.last[centre] + 1) if i != centre]

    def groups(self, start):
        """The windows of a tile that share negatives, and those negatives."""
        size = core.GROUP_WINDOWS if self.has_groups else 1
        stop = min(start + self.tile, len(self.words))
        for n in range(min(self.tile // size, stop - start)):
            yield range(start + n, stop, self.tile // size), self.negatives[start // size + n]


class Target(NamedTuple):
    """One factor of a prediction: sigmoid(sign * input . row)."""

    row: np.ndarray
    sign: int
    gain: float | np.ndarray = 1
    """Of one input or of each. At 0, that input does not meet the row."""
    reported: bool = True


class Inputs:
    """The input vector at each position.

    With ``word_rows`` it is the mean of the word's rows, taken when the window reaches it. When the
    window has passed, each of those rows takes its change. The uses of a word within a ``span`` of
    positions have one such vector, from the first of them to the last.
    """

    def __init__(self, matrix, word_rows, words, kept, span):
        self.matrix, self.word_rows, self.words, self.kept = matrix, word_rows, words, kept
        self.keys = [(at // span, word) for at, word in enumerate(words)]
        self.composed = {}
        self.opened = self.closed = 0

    def __getitem__(self, at):
        return self.composed[self.keys[at]][0] if self.word_rows else self.matrix[self.words[at]]

    def rows(self, at):
        starts = self.word_rows.starts[self.words[at] :]
        return self.word_rows.rows[starts[0] : starts[1]]

    def slide(self, first, stop):
        for at in range(self.closed, min(first, self.opened)):
            self[at][:] *= self.kept(self.words[at])
            if self.keys[at] not in self.keys[at + 1 :]:
                now, before = self.composed.pop(self.keys[at])
                self.matrix[np.unique(self.rows(at))] += now - before
            self.closed += 1
        while self.word_rows and self.opened < min(stop, len(self.words)):
            mean = self.matrix[self.rows(self.opened)].mean(axis=0)
            self.composed.setdefault(self.keys[self.opened], (mean, mean.copy()))
            self.opened += 1

    def finish(self):
        self.slide(len(self.words), 0)


def log_sigmoid(z):
    return -np.logaddexp(0, -z)


def log_probability(vector, targets):
    return sum(
        (t.gain != 0) * log_sigmoid(t.sign * (vector @ t.row)) for t in targets if t.reported
    )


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

    def decay(self, architecture, words):
        """Composed vectors decay as they are handed on, and not here."""
        for role in {"inputs", "outputs"} & {*self.step.roles(architecture)}:
            for word in () if role == "inputs" and architecture in self.word_rows else words:
                self.matrices[architecture, role][word] *= self.kept(architecture, role, word)

    def inputs(self, architecture, words, decays=False, span=1):
        kept = partial(self.kept, architecture, "inputs") if decays else lambda _: 1
        matrix = self.matrices[architecture, "inputs"]
        return Inputs(matrix, self.word_rows.get(architecture), words, kept, span)

    def group_targets(self, architecture, words, negatives):
        """Each of a group's windows meets its own word, and the negatives that are not that."""
        if len(words) == 1:
            return self.targets(architecture, words[0], negatives)
        outputs = self.matrices[architecture, "outputs"]
        own = [Target(outputs[w], 1, one) for w, one in zip(words, np.eye(len(words)), strict=True)]
        return own + [Target(outputs[n], -1, 1.0 * (words != n)) for n in negatives]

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
            if learn and at >= window:
                self.decay("skipgram", [batch.words[at - window]])
        if learn:
            self.decay("skipgram", batch.words[-window:])
        inputs.finish()
        return totals

    def cbow(self, batch, weights, actions=None, model="cbow"):
        """Returns each centre's likelihood. A tile's windows read their inputs before any of them
        changes one, and each word of a context takes the mean's whole gradient."""
        inputs = self.inputs(model, batch.words, model == "cbow", batch.held_span)
        found, window = np.zeros(len(batch.words)), self.step.window
        for start in range(0, len(batch.words), batch.tile):
            tile = range(start, min(start + batch.tile, len(batch.words)))
            inputs.slide(start - window, tile.stop + window)
            sizes = {c: len(batch.context(c)) + (actions is not None) for c in tile}
            hidden = {
                centre: self.context_sum(model, batch, inputs, centre, actions)
                / (sizes[centre] if self.step.cbow_mean else 1)
                for centre in tile
                if batch.context(centre) and weights[centre]
            }
            gradients = {}
            for group, negatives in batch.groups(start):
                if not (centres := [centre for centre in group if centre in hidden]):
                    continue
                vectors = np.array([hidden[centre] for centre in centres])
                targets = self.group_targets(model, batch.words[centres], negatives)
                found[centres] = log_probability(vectors, targets)
                changes = ascend(vectors, targets, [self.rates[model]])
                for centre, change in zip(centres, changes, strict=True):
                    gradients[centre] = change / (1 if self.step.cbow_mean else sizes[centre])
            self.spread(model, batch, inputs, dict(sorted(gradients.items())), actions)
            if model == "cbow":
                self.decay(model, batch.words[tile])
                self.log_probabilities["cbow"].extend(found[list(hidden)])
        inputs.finish()
        return found

    def position_weights(self, model, offset):
        positions = self.matrices.get((model, "positions"))
        return 1 if positions is None else positions[2 * abs(offset) - 2 + (offset > 0)]

    def action(self, model, word):
        action = self.inputs(model, [word])
        action.slide(0, 1)
        return action

    def context_sum(self, model, batch, inputs, centre, actions):
        """An action has no position."""
        total = sum(
            self.position_weights(model, at - centre) * inputs[at] for at in batch.context(centre)
        )
        return total if actions is None else total + self.action(model, actions[centre])[0]

    def spread(self, model, batch, inputs, gradients, actions):
        """Some windows train the position weights, and then all train their context."""
        pairs = [(centre, at) for centre in gradients for at in batch.context(centre)]
        for centre, at in pairs if (model, "positions") in self.matrices else ():
            if centre % core.WINDOWS_PER_POSITION_STEP == 0:
                weights = self.position_weights(model, at - centre)
                weights += self.step.position_gain * inputs[at] * gradients[centre]
        for centre, at in pairs:
            weights = self.position_weights(model, at - centre)
            inputs[at][:] += self.gain(batch.words[at]) * weights * gradients[centre]
        for centre in gradients if actions is not None else ():
            action = self.action(model, actions[centre])
            action[0][:] += self.gain(actions[centre]) * gradients[centre]
            action.finish()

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


@dataclass
class BagReference(Reference):
    """The step with bags, on the examples in the stream ``ids``."""

    ids: np.ndarray = None

    def example(self, start):
        """Its targets, its rows and their weights."""
        target_count, row_count = map(int, self.ids[start : start + 2])
        cuts = np.cumsum([target_count, row_count, row_count])
        targets, rows, weights, _ = np.split(self.ids[start + 2 :], cuts)
        return targets, rows, weights.view(np.float32).astype(float)

    def train(self, batches):
        bags, features = self.step.bags, self.matrices["cbow", "features"]
        for batch in batches:
            for at, start in enumerate(batch.bags):
                targets, rows, weights = self.example(start)
                right = targets if bags.targets == "all" else batch.words[at : at + 1]
                gradient = self.predict(
                    "cbow", weights @ features[rows], right, batch.negatives[at]
                )
                gains = self.step.input_gain * (
                    1 if bags.row_gains is None else bags.row_gains[rows]
                )
                np.add.at(features, rows, np.outer(weights * gains, gradient))

    def predict(self, name, hidden, right, negatives):
        """Moves the targets' rows, and returns the step of ``hidden``."""
        bags, rate = self.step.bags, self.rates[name]
        if bags.loss == "sampled":
            targets = self.targets(name, right[0], negatives)
            rows, log = [t.row for t in targets], log_probability(hidden, targets)
            signs, gains = np.array([(t.sign, t.gain) for t in targets]).T
            slopes = gains * signs * np.exp(log_sigmoid(-signs * (np.array(rows) @ hidden)))
        else:
            rows = np.eye(len(hidden)) if bags.rows_are_scores else self.matrices[name, "outputs"]
            scores, times = rows @ hidden, np.bincount(right, minlength=len(rows))
            scores -= bags.margin * (times if bags.loss == "softmax" else 1)
            if bags.loss == "softmax":
                logs = scores - np.logaddexp.reduce(scores)
                log, slopes = logs[right].mean(), times / len(right) - np.exp(logs)
            else:
                log = log_sigmoid(np.where(times, scores, -scores)).mean()
                slopes = (times > 0) - np.exp(log_sigmoid(scores))
        self.log_probabilities[name].append(log)
        gradient = np.zeros_like(hidden)
        for row, slope in zip(rows, slopes, strict=True):  # a negative may come twice
            gradient += rate * slope * row
            row += rate * bags.output_gain * slope * hidden
        return gradient


@dataclass
class DocumentReference(Reference):
    """Sentences with tags, whose rows are ``tags``. Under inference, only those rows change."""

    tags: np.ndarray = None

    def train(self, batches):
        (architecture,) = self.step.architectures
        for batch in batches:
            if architecture == "cbow":
                self.dm(batch)
                continue
            if self.step.window and not self.step.is_inference:
                self.skipgram(batch, np.ones(len(batch.words)))
            self.dbow(batch)

    def tag_members(self, ids):
        """Each tag's row, and the factor on its changes."""
        gains, rows = self.step.tag_gains, [each - len(self.counts) for each in ids]
        return [(self.tags[row], 1 if gains is None else gains[row]) for row in rows]

    def predict(self, architecture, vectors, targets):
        if self.step.is_inference:
            targets = [target._replace(row=target.row.copy()) for target in targets]
        self.log_probabilities[architecture].extend(log_probability(vectors, targets))
        return ascend(vectors, targets, [self.rates[architecture]] * len(vectors))

    def dbow(self, batch):
        """A block of tags predicts a stride of words in one step."""
        for start, end, ids in batch.documents:
            for first in range(start, end, batch.stride):
                places = range(first, min(first + batch.stride, end))
                lists = [
                    self.targets("skipgram", batch.words[i], batch.negatives[i]) for i in places
                ]
                for done in range(0, len(ids), core.BLOCK_INPUTS):
                    members = self.tag_members(ids[done : done + core.BLOCK_INPUTS])
                    vectors = np.array([row for row, _ in members])
                    changes = self.predict("skipgram", vectors, list(chain(*lists)))
                    for (row, gain), change in zip(members, changes, strict=True):
                        row += gain * change

    def dm(self, batch):
        """The windows of a group predict in one step. Each has its context and all the tags."""
        inputs = self.matrices["cbow", "inputs"]
        tags = [ids for start, end, ids in batch.documents for _ in range(start, end)]

        def members_at(centre):
            words, learns = batch.words[batch.context(centre)], not self.step.is_inference
            context = [(inputs[word], learns * self.gain(word)) for word in words]
            return self.tag_members(tags[centre]) + context

        for centres, negatives in batch.groups(0):
            windows = list(map(members_at, centres))
            sizes = np.array([[max(len(members), 1)] for members in windows])
            sums = np.array([sum((row for row, _ in each), 0 * inputs[0]) for each in windows])
            targets = self.group_targets("cbow", batch.words[centres], negatives)
            if self.step.cbow_mean:
                changes = self.predict("cbow", sums / sizes, targets)
            else:
                changes = self.predict("cbow", sums, targets) / sizes
            for members, change in zip(windows, changes, strict=True):
                for row, gain in members:
                    row += gain * change
