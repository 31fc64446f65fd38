"""The exact earth mover's distance between two bags of words, by SciPy's solvers."""

import math
from collections.abc import Sequence

import numpy as np

from ct2vec._vectors.search import Floats

# Up to this many equal pieces, matching them is quicker than setting up a linear program.
_MOST_PIECES = 300


def earth_movers_distance(
    points: Floats, first: Sequence[int], second: Sequence[int]
) -> np.float64:
    """The least cost of turning one bag's shares into the other's. Each has a count for a point."""
    from scipy.optimize import LinearConstraint, linear_sum_assignment, milp
    from scipy.sparse import csc_array
    from scipy.spatial.distance import cdist

    pieces = math.lcm(sum(first), sum(second))
    ours, theirs = (np.array(bag) * (pieces // sum(bag)) for bag in (first, second))
    # A detour never shortens a straight line, so what the bags share stays where it is.
    surplus = ours - theirs
    supply, demand = surplus[surplus > 0], -surplus[surplus < 0]
    costs = cdist(points[surplus > 0], points[surplus < 0])
    if supply.sum() <= _MOST_PIECES:
        each = costs.repeat(supply, axis=0).repeat(demand, axis=1)
        return np.float64(each[linear_sum_assignment(each)].sum() / pieces)

    # Each flow is a variable, and is counted once for its source and once for its target.
    source, target = np.divmod(np.arange(costs.size), len(demand))
    ends = np.column_stack([source, len(supply) + target]).ravel().astype(np.int32)
    starts = np.arange(0, len(ends) + 1, 2, dtype=np.int32)
    totals = np.concatenate([supply, demand])
    balance = LinearConstraint(csc_array((np.ones(len(ends)), ends, starts)), totals, totals)
    scale = costs.max() or 1  # the solver's tolerances are absolute
    best = milp(costs.ravel() / scale, constraints=balance, options={"presolve": False})
    return np.float64(best.fun * scale / pieces)
