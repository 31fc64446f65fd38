"""fastText's classifiers, made up and written field by field, and odd texts to give them."""

import struct

import numpy as np

LOSSES = {"hs": 1, "ns": 2, "softmax": 3, "ova": 4}
PIECES = [
    *["a", "b", "the", "of", "ika", "tako", "Paris", "don't", "über", "naïve", "привет", "ψυχή"],
    *["漢字", "かな", "สวัสดี", "😀", "👩\u200d👩\u200d👧", "𝔘"],
    *["<", ">", "_", "__label__", "</s", "\x85", "\xa0", "\u2028", "\x1f", "\x7f", "x" * 17],
]
GAPS = [" ", " ", " ", " ", "  ", "\t", "\r", "\v", "\f", "\0"]


def made_up_word(random):
    return "".join(PIECES[at] for at in random.integers(len(PIECES), size=random.integers(1, 4)))


def odd_text(random, words, labels):
    """Known and unknown words of many scripts and lengths, with labels and every separator."""
    count = random.choice([0, 1, 2, 7, 30, 300, 700], p=[0.05, 0.1, 0.1, 0.4, 0.25, 0.05, 0.05])
    rare = ["</s>", "__label__other", *labels[:3], "漢" * 30, "y" * 1100]
    tokens = [
        rare[random.integers(len(rare))]
        if draw < 0.5 / max(count, 5)
        else words[random.integers(len(words))]
        if draw < 0.5
        else made_up_word(random)
        for draw in random.random(count)
    ]
    text = "".join(token + GAPS[random.integers(len(GAPS))] for token in tokens)
    return text[: len(text) - random.integers(2)]


def dense(matrix):
    return struct.pack("<B2q", 0, *matrix.shape) + matrix.astype("<f4").tobytes()


def quantiser(random, dim, dsub, scale):
    pieces = -(-dim // dsub)
    sizes = struct.pack("<4i", dim, pieces, dsub, dim % dsub or dsub)
    return sizes + (scale * random.standard_normal(256 * dim)).astype("<f4").tobytes()


def quantised(random, rows, dim, dsub, qnorm, scale):
    codes = random.bytes(rows * -(-dim // dsub))
    matrix = struct.pack("<2B2qi", 1, qnorm, rows, dim, len(codes)) + codes
    matrix += quantiser(random, dim, dsub, scale)
    return matrix + (random.bytes(rows) + quantiser(random, 1, 1, 1) if qnorm else b"")


def packed(words, labels, counts, inputs, outputs, dim, kept=None, *, version=12, **settings):
    """``inputs`` and ``outputs`` are bytes already, and ``kept`` has pairs of bucket and row."""
    values = {"ws": 5, "epoch": 5, "min_count": 1, "neg": 5, "word_ngrams": 1, "loss": "softmax"}
    values |= {"model": 3, "bucket": 0, "minn": 0, "maxn": 0, "rate": 100} | settings
    values["loss"] = LOSSES.get(values["loss"], values["loss"])
    head = struct.pack("<14id", 793712314, version, dim, *values.values(), 1e-4)
    pruned = -1 if kept is None else len(kept)
    head += struct.pack("<3i2q", len(words) + len(labels), len(words), len(labels), 99, pruned)
    entries = b"".join(
        entry.encode(errors="surrogateescape") + struct.pack("<xqb", count, number >= len(words))
        for number, (entry, count) in enumerate(zip([*words, *labels], counts, strict=True))
    )
    pairs = b"" if kept is None else np.array(kept, "<i4").tobytes()
    return head + entries + pairs + inputs + outputs


def made_up_classifier(seed=0, **chosen):
    """The bytes of a file, its words and its labels. What is not ``chosen`` is drawn."""
    random = np.random.default_rng(seed)

    def pick(name, *values):
        drawn = values[random.integers(len(values))]
        return chosen.pop(name, drawn)

    dim, label_count = pick("dim", 1, 3, 8, 13, 16, 17, 50), pick("labels", 1, 2, 2, 3, 7, 20, 130)
    minn, maxn = pick("lengths", (0, 0), (0, 0), (1, 1), (0, 3), (2, 4), (3, 6), (1, 8), (4, 11))
    bucket, dsub = pick("bucket", 1, 64, 997, 5000), pick("dsub", 0, 0, 0, 1, 2, 5)
    prefix = pick("prefix", "__label__", "__label__", "#")
    settings = {"loss": pick("loss", *LOSSES), "word_ngrams": pick("word_ngrams", 1, 1, 2, 3, 6)}
    words = ["</s>"] * pick("has_line_end", 1, 1, 1, 0)
    words += list(dict.fromkeys(made_up_word(random) for _ in range(60)))
    labels = [f"{prefix}{'é' * (number % 2)}{number}" for number in range(label_count)]
    counts = [9] * len(words) + sorted(random.integers(1, 9, label_count) ** 3, reverse=True)
    kept, rows = None, len(words) + bucket
    if dsub:
        if (share := pick("kept_share", None, 0, 0.3, 1)) is not None:
            buckets = random.permutation(bucket)[: int(share * bucket)]
            kept = np.stack([buckets, random.permutation(len(buckets))], axis=1)
            rows = len(words) + len(kept)
        inputs = quantised(random, rows, dim, dsub, pick("qnorm", 0, 1), 3)
    else:
        inputs = dense(3 * random.standard_normal((rows, dim)))
    if dsub and pick("qout", 0, 1):
        outputs = quantised(random, label_count, dim, 2, pick("qnorm_out", 0, 1), 3 / dim**0.5)
    else:
        outputs = dense(3 / dim**0.5 * random.standard_normal((label_count, dim)))
    settings |= {"bucket": bucket, "minn": minn, "maxn": maxn} | chosen
    return packed(words, labels, counts, inputs, outputs, dim, kept, **settings), words, labels


def topic_classifier():
    """Tells music from travel by a few words."""
    words = {"</s>": 0, "guitar": 9, "film": 3, "paris": -9, "france": -9}
    inputs, outputs = np.outer(list(words.values()), [1, 0]), np.array([[1, 0], [-1, 0]])
    labels = ["__label__music", "__label__travel"]
    return packed(list(words), labels, [1] * 7, dense(inputs), dense(outputs), 2)
