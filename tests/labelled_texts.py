"""Made-up tickets, each of which has a telling word or two among fillers."""

import numpy as np

CUES = {
    "card lost": ["lost", "stolen", "missing", "vanished"],
    "refund": ["refund", "reimburse", "repay", "chargeback"],
    "Überweisung": ["transfer", "wire", "überweisen", "remittance"],
}
FILLERS = ["please", "hello", "my", "the", "is", "not", "and", "why", "help", "today", "can", "you"]


def tickets(count=300, seed=0, most_labels=1, noise=0.0):
    """The texts and their labels, which are lists if there may be several. ``noise`` of the texts
    get a label at random."""
    random, texts, labels = np.random.default_rng(seed), [], []
    for _ in range(count):
        own = random.permutation(list(CUES))[: random.integers(most_labels) + 1].tolist()
        words = [*(random.choice(CUES[label]) for label in own), *random.choice(FILLERS, 5)]
        texts.append(" ".join(random.permutation(words)).capitalize() + "!")
        if random.random() < noise:
            own = [str(random.choice(list(CUES)))]
        labels.append(own if most_labels > 1 else own[0])
    return texts, labels


def marked_lines(texts, labels):
    """In fastText's format."""
    return "".join(
        "".join(f"__label__{label.replace(' ', '_')} " for label in np.atleast_1d(some))
        + f"{text.lower()[:-1]}\n"
        for text, some in zip(texts, labels, strict=True)
    )
