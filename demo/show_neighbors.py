"""Prints the nearest words of a few words: python demo/show_neighbors.py VECTORS [WORD ...]"""

import sys

import ct2vec

ENGLISH = ["france", "three", "june", "music", "war", "president", "father", "acid", "moon"]


def examples(vectors: ct2vec.KeyedVectors) -> list[str]:
    """Familiar words if the text has them, and else common ones below the very commonest."""
    familiar = [word for word in ENGLISH if word in vectors]
    if len(familiar) > len(ENGLISH) // 2:
        return familiar
    step = max(min(len(vectors) // 20, 100), 1)
    return vectors.index_to_key[step::step][: len(ENGLISH)]


def shown(word: str) -> str:
    return word if word.isprintable() else repr(word)


def main(path: str, *words: str) -> None:
    vectors = ct2vec.load_vectors(path)
    for word in words or examples(vectors):
        try:
            nearest = [other for other, _ in vectors.most_similar(word, topn=7) if other != "</s>"]
            print(f"{shown(word):>12}: {', '.join(map(shown, nearest[:6]))}")
        except ct2vec.UnknownWordError as error:
            print(f"{shown(word):>12}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
