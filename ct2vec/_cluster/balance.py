"""Keeps skip-gram's input vectors as long, against its target vectors, as on one machine.

Stretching the inputs along a direction, and shrinking the targets as much, changes no prediction,
but it does change cosines. Which balance training ends with depends on the noise in its steps, and
damping removes some of that noise. It matters along the direction that all the inputs share. So the
merges count how much squared length they take from each side there, and the difference is put back.
"""

from collections.abc import Sequence

import numpy as np

from ct2vec._cluster.merging import Table
from ct2vec._cluster.team import Team
from ct2vec._model.parameters import Matrix
from ct2vec._row_blocks import row_blocks

_SAMPLE_ROWS = 1024
_MAX_STRETCH = 0.5  # as a logarithm


def aim(team: Team, tables: Sequence[Table]) -> None:
    """Find the shared direction of the inputs, which come first. All rows must be merged."""
    mean = _sample(tables[0].rows).mean(axis=0)
    mean = team.allreduce(mean * team.is_root)  # another processor's last bits may differ
    for table in tables:
        table.axis = mean / max(np.linalg.norm(mean), np.float32(1e-30))


def restore(team: Team, tables: Sequence[Table]) -> None:
    """All rows must be merged."""
    axis = tables[0].axis
    assert axis is not None
    signs = np.array([1] + [-1] * (len(tables) - 1))
    lost = [table.lost for table in tables]
    held = [np.square(table.bases @ axis).sum(dtype=np.float64) for table in tables]
    owed, total = team.allreduce(np.array([signs @ lost, sum(held)]))
    stretch = np.clip(owed / max(2 * total, 1e-30), -_MAX_STRETCH, _MAX_STRETCH)
    for table, sign in zip(tables, signs, strict=True):
        gain = axis * np.float32(np.expm1(sign * stretch))
        for part in row_blocks(table.rows):
            table.rows[part] += np.outer(table.rows[part] @ axis, gain)
        table.remember()


def _sample(rows: Matrix) -> Matrix:
    return rows[:: max(len(rows) // _SAMPLE_ROWS, 1)]
