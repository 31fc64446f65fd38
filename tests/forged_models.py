"""Saved models that are wrong in some way, with a checksum that hides it."""

import io
import json
from contextlib import suppress
from pathlib import Path

import numpy as np

import ct2vec
from ct2vec._storage.container import Container, open_container
from ct2vec._storage.tensors import json_tensor

FIXTURE = Path(__file__).parent / "models" / "version-1.ct2vec"
ODD_NUMBERS = [0, 1, -1, 2, -2, 3, -3, -4, 127, 255, 2**31 - 1, -(2**31), 2**62, np.nan, 1e30]


def rewritten(path, change, original=FIXTURE, kind="ct2vec-model"):
    """The model after ``change(metadata, tensors)``, with a checksum that hides it."""
    content = open_container(original, kind)
    metadata = {key: value for key, value in content.metadata.items() if "crc32" not in key}
    tensors = {key: np.array(value) for key, value in content.tensors.items()}
    metadata["version"] = "4"
    change(metadata, tensors)
    Container(tensors, metadata).write(path, kind)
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
            part = value = json.loads(tensors[field].tobytes())
            while random.integers(4) and (inner := [v for v in part.values() if type(v) is dict]):
                part = pick(inner)
            part[pick(part)] = pick([*ODD_NUMBERS, None, "x", [], [1], [{}], {}])
            tensors[field] = json_tensor(value)
        case _:
            tensor = pick([tensor, tensors.get("tree", tensor)])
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
    with suppress(ct2vec.Error):
        model = ct2vec.Word2Vec.load(path, mmap="r")
        model.build_vocab([["ika", "uni"]] * 5, update=True)
        model.save(io.BytesIO())
    with suppress(ct2vec.Error):
        ct2vec.Phrases.load(path)[["ika", "tako", "a0", "a1"]]
    with suppress(ct2vec.Error):
        if b"ct2vec-corpus" in path.read_bytes():
            list(ct2vec.read_corpus(path, workers=1))
            ct2vec.train(path, vector_size=3, min_count=1, epochs=1, sg=1, workers=1)
    try:
        ct2vec.load_model(path)
    except ct2vec.Error:
        return False
    with suppress(ct2vec.Error):
        text = [["ika", "tako", "海老", "kani", "uni"]]
        ct2vec.train(text, init_model=path, epochs=1, ct_epochs=1, method="ct", sample=0, workers=1)
    return True
