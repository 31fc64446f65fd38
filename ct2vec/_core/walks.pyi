import numpy as np
from numpy.typing import NDArray

class Graph:
    """A graph in CSR form, with each node's targets ascending, and the tables for its walks.

    Without ``weights`` all edges weigh the same. ``p`` and ``q`` are node2vec's.
    """

    def __init__(
        self,
        starts: NDArray[np.int64],
        targets: NDArray[np.uint32],
        weights: NDArray[np.float64] | None,
        is_symmetric: bool,
        p: float,
        q: float,
    ) -> None: ...

class Walker:
    """An endless list of walks of up to ``length`` nodes, which start from ``firsts`` in turn.

    ``rows`` has what is written for each node, and ABSENT leaves a node out.
    """

    def __init__(
        self,
        graph: Graph,
        firsts: NDArray[np.uint32],
        rows: NDArray[np.uint32],
        length: int,
        seed: int,
    ) -> None: ...
    def draw(self, first: int, count: int) -> NDArray[np.uint32]:
        """Some of the list, a walk in each row, filled up with one LINE_END or more.

        Any number of threads may call it at once. The GIL is released.
        """
