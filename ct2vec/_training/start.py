"""The parameters that training starts from."""

from ct2vec._model.parameters import ARCHITECTURES, Parameters, randomize
from ct2vec._model.tree import Tree
from ct2vec._training.step import Step


def add_missing(parameters: Parameters, step: Step, seed: int) -> None:
    """Add what ``step`` needs and ``parameters`` lacks. Only input vectors start at random."""
    if step.tree_gain and parameters.tree is None:
        parameters.tree = Tree.huffman(parameters.vocabulary.counts)
    for architecture, role in sorted(step.matrices - parameters.matrices.keys()):
        rows = parameters.add_zeros(architecture, role)
        if role == "inputs":
            randomize(rows, (seed, ARCHITECTURES.index(architecture)))
