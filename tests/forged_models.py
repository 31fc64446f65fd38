"""Saved models that are wrong in some way, with a checksum that hides it."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np

import ct2vec
from ct2vec._storage.container import Container, open_container
from ct2vec._storage.tensors import json_tensor

FIXTURE = Path(__file__).parent / "models" / "version-1.ct2vec"
ODD_NUMBERS = [0, 1, -1, 2, -2, 3, -3, -4, 127, 255, 2**31 - 1, -(2**31), 2**62, np.nan, 1e30]


def rewritten(path, change, original=FIXTURE):
    """The model after ``change(metadata, tensors)``, with a checksum that hides it."""
    content = open_container(original, "ct2vec-model")
    metadata = {key: value for key, value in content.metadata.items() if "crc32" not in key}
    tensors = {key: np.array(value) for key, value in content.tensors.items()}
    metadata["version"] = "4"
    change(metadata, tensors)
    Container(tensors, metadata).write(path, "ct2vec-model")
    return path


def mutate(random, metadata, tensors):
    def pick(choices):
        return list(choices)[random.integers(len(choices))]

    key = pick(tensors)
    tensor = tensors[key]
    match random.integers(9):
        case 0:
            del tensors[key]
        case 1:
            tensors[key] = pick([tensor[:-1], tensor[:0], tensor.T, tensor.ravel(), tensor[None]])
        case 2:
            tensors[key] = tensors[pick(tensors)]
        case 3:
            metadata[pick([*metadata, "vectors"])] = pick(["", "[]", "{}", "1", *tensors])
        case 4:
            field = pick(["settings", "notes"])
            value = json.loads(tensors[field].tobytes())
            value[pick(value)] = pick([*ODD_NUMBERS, None, "x", [], [1], [{}], {}])
            tensors[field] = json_tensor(value)
        case _:
            tensor = pick([tensor, tensors["tree"]])
            with np.errstate(all="ignore"):
                tensor.flat[random.integers(tensor.size)] = np.array(pick(ODD_NUMBERS)).astype(
                    tensor.dtype
                )


def opens(path):
    """Whether the model opens. Using it in any way may fail only with a ``ct2vec.Error``."""
    with suppress(ct2vec.Error):
        ct2vec.load_vectors(path).most_similar("ika")
        ct2vec.load_vectors(path).most_similar("ikas")
    with suppress(ct2vec.Error):
        ct2vec.load_facebook_model(path).wv.most_similar("ikas")
    with suppress(ct2vec.Error):
        ct2vec.FastText.load(path).train([["ika", "tako"]], total_examples=1, epochs=1)
    try:
        ct2vec.load_model(path)
    except ct2vec.Error:
        return False
    with suppress(ct2vec.Error):
        text = [["ika", "tako", "海老", "kani", "uni"]]
        ct2vec.train(text, init_model=path, epochs=1, ct_epochs=1, method="ct", sample=0, workers=1)
    return True
