"""Before a run, the GPU and the processor each train on one batch, and must agree."""

from dataclasses import replace
from typing import Any

import numpy as np

from ct2vec._backends.cuda.device import USE_THE_PROCESSOR, Device
from ct2vec._backends.cuda.kernel import MATRICES, DeviceModel, Tables
from ct2vec._backends.cuda.runs import Runs
from ct2vec._backends.processor import Processor
from ct2vec._backends.protocol import Totals
from ct2vec._backends.step import Step
from ct2vec._corpus import LINE_END, Vocabulary
from ct2vec._errors import SettingsError
from ct2vec._model.parameters import Parameters
from ct2vec._model.tree import Counts

_WORDS, _TOKENS, _LINE, _SEED = 64, 256, 41, 1
# Of the change to a matrix, and of the loss. Rounding and the processor's series stay far below it.
_TOLERANCE = 2e-3


def check_one_batch(device: Device, kernel: Any, step: Step, size: int) -> None:
    """The model is made up, since a new one's outputs are zeros, which hide half of each sum."""
    random = np.random.default_rng(_SEED)
    counts = 1000 // np.arange(3, _WORDS + 3, dtype=np.int64)
    ids = random.choice(_WORDS, _TOKENS, p=counts / counts.sum()).astype(np.uint32)
    ids[_LINE::_LINE] = LINE_END
    gains = random.random(_WORDS, np.float32)
    step = replace(step, sample=0.01, weight_decay=1, word_gains=gains, noise_exponent=0.75)
    # Long steps would magnify the rounding.
    rate = 1 / (min(step.mean_context, _LINE) * (1 + step.negative))

    start = _made_up_model(counts, size, random)
    ours, theirs = start.copy(), start.copy()
    (worker,) = Processor(1).trainer(theirs, step, counts).workers
    expected = Totals(*worker.train(ids, _SEED, rate, rate))

    model = DeviceModel(
        device, kernel, ours, step, Tables.of(step, counts, step.noise_weights(counts))
    )
    whole = np.array([0], np.int64), np.array([len(ids)], np.int64)
    found = model.start(Runs(ids, *whole, np.array([_SEED], np.uint64), np.array([rate], "f")), 1)()
    model.bring_home()

    errors = {
        "count of words": abs(found.tokens - expected.tokens),
        "count of pairs": abs(found.skipgram_predictions - expected.skipgram_predictions),
        "loss": abs(found.skipgram_loss / expected.skipgram_loss - 1),
    }
    for key in MATRICES:
        off, change = (each.matrices[key] - theirs.matrices[key] for each in (ours, start))
        errors[key[1]] = float(np.linalg.norm(off) / np.linalg.norm(change))
    if wrong := [name for name, error in errors.items() if not error <= _TOLERANCE]:
        raise SettingsError(
            f"{device.name} ({device.product}) and the processor disagree on a test batch, in its "
            f"{' and '.join(wrong)}; {USE_THE_PROCESSOR}, and report this"
        )


def _made_up_model(counts: Counts, size: int, random: np.random.Generator) -> Parameters:
    """Its rows span few directions, so that their products are about 1 at any ``size``."""
    parameters = Parameters(Vocabulary([str(each) for each in range(_WORDS)], counts), size)
    directions = random.choice([-1, 1], (4, size)) / size**0.5
    for key in MATRICES:
        parameters.add_zeros(*key)[:] = random.normal(0, 0.7, (_WORDS, 4)) @ directions
    return parameters
