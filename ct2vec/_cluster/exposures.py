"""Works out how much an epoch uses each row, which decides how often and how it is merged."""

import numpy as np
from numpy.typing import NDArray

from ct2vec._backends.step import Links, Step
from ct2vec._cluster.merging import Table
from ct2vec._cluster.team import Team
from ct2vec._model.parameters import Architecture, Parameters, Role
from ct2vec._model.tree import Counts


def model_tables(
    team: Team, parameters: Parameters, architecture: Architecture, step: Step, counts: Counts
) -> list[Table]:
    """One model's matrices, each with how much ``step`` uses its rows on a text with ``counts``."""
    kept = counts * step.keep_probabilities(counts)
    context = step.mean_context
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
            exposures=(predictions * uses).astype(np.float32),
            blend=blend,
        )

    word_uses = kept * (total / kept.sum())
    word_rows = parameters.word_rows.get(architecture)
    # Each of a word's rows takes its whole step, so each is as exposed as the word.
    inputs = table("inputs", word_rows.row_uses(word_uses) if word_rows else word_uses)
    tables = [inputs]
    for role, uses in target_uses.items():
        tables.append(target := table(role, uses, blend))
        inputs.partners.append((float(step.input_gain * uses.sum() / total), target))
        target.partners.append((1, inputs))
    if "positions" in step.roles(architecture):
        tables.append(weights := table("positions", np.full(parameters.position_count, total)))
        weights.partners = inputs.partners
    return tables


def _linked_pairs(links: Links, kept: NDArray[np.float64]) -> NDArray[np.float64]:
    """The pairs that a lexicon adds for each word, on either side."""
    lengths = np.diff(links.starts)
    each = kept if links.rule == "all" else kept / np.maximum(lengths, 1)
    return each * lengths + np.bincount(links.words, np.repeat(each, lengths), len(kept))
