"""Writes the folder that sentence-transformers and model2vec load as a static embedding.

Both take the plain mean of the rows of a text's tokens. So the tokenizer restates the rule
``words``, and the row of an unknown token is zeros, which leaves a mean's direction as it is.
"""

import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ct2vec._core.text import CHARACTER_KINDS
from ct2vec._corpus.tokenizers import Tokenizer
from ct2vec._corpus.unicode_words import NEWEST_EDITION, character_tables
from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import OutputError, SettingsError
from ct2vec._files import open_output
from ct2vec._files.packed_words import as_words
from ct2vec._storage.tensors import write_tensors
from ct2vec._vectors.formats.layouts import VectorFile

_UNKNOWN = "[UNK]"
_FILES = ("tokenizer.json", "config.json", "modules.json")
_MODULES = [("StaticEmbedding", "."), ("Normalize", "1_Normalize")]


def check_folder(folder: str) -> None:
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise OutputError(f"cannot write the folder {folder}: a file has that name")
    if not os.path.isdir(parent := os.path.dirname(os.path.abspath(folder))):
        raise OutputError(f"cannot write {folder}: there is no folder {parent}; create it first")
    # Another kind of model would be half replaced.
    if os.path.isdir(folder) and set(os.listdir(folder)) - {*_FILES, "model.safetensors"}:
        raise OutputError(f"cannot write {folder}: it holds other files; name a new folder")


def write_static_embedding(folder: str, file: VectorFile) -> None:
    if file.tokenizer.is_function:
        raise SettingsError(
            f"the text of these vectors was split by {file.tokenizer.name}, which the folder "
            "cannot hold; set wv.tokenize to spaces or words, and save them again"
        )
    words = as_words(file.words)
    rows = [row for row, word in enumerate(words) if _can_be_met(word)]
    matrix = np.concatenate([np.zeros((1, file.rows.shape[1]), np.float32), file.rows[rows]])
    modules = [
        {"idx": number, "name": str(number), "path": path}
        | {"type": f"sentence_transformers.models.{kind}"}
        for number, (kind, path) in enumerate(_MODULES[: 1 + file.is_for_texts])
    ]
    config = {"model_type": "model2vec", "normalize": file.is_for_texts}
    tokenizer = _tokenizer([words[row] for row in rows], file.tokenizer)
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {folder}: {error.strerror}") from error
    with open_output(os.path.join(folder, "model.safetensors")) as output:
        write_tensors(output, {"embeddings": matrix}, {"format": "pt"})
    for name, content in zip(_FILES, (tokenizer, config, modules), strict=True):
        with open_output(os.path.join(folder, name)) as output:
            output.write(json.dumps(content, ensure_ascii=False).encode())


def _can_be_met(word: str) -> bool:
    """Whether a text can hold the word as a token."""
    is_text = word.encode(errors="replace").decode() == word
    return is_text and word.split() == [word] and word not in (_UNKNOWN, LINE_END_WORD)


def _tokenizer(words: list[str], rule: Tokenizer) -> dict[str, Any]:
    edition = rule.edition or NEWEST_EDITION
    as_raw = Tokenizer("words", edition=edition)
    # As in embed, a listed token that the rule would change is found as it stands.
    flags = dict.fromkeys(("lstrip", "rstrip", "normalized", "special"), False)
    irregular = [
        {"id": number, "content": word, "single_word": True, **flags}
        for number, word in enumerate([] if rule.edition else words, 1)
        if as_raw.split(word) != [word]
    ]
    kinds, replaced = character_tables(edition)
    ignored = np.zeros(len(kinds), bool)
    ignored[[code for code, new in replaced.items() if new is None]] = True
    steps = [
        _replacing(f"[{_ranges(ignored)}]", ""),
        *(_replacing(f"\\x{{{code:x}}}", new) for code, new in replaced.items() if new),
        {"type": "NFKC"},
        _replacing(r"(?<=\p{L})Σ(?!\p{L})", "ς"),  # as Python lowers it at the end of a word
        {"type": "Lowercase"},
        _replacing("i\u0307", "i"),
    ]
    pattern = {"Regex": _word_pattern(kinds)}
    vocabulary = {word: number for number, word in enumerate([_UNKNOWN, *words])}
    return {
        "version": "1.0",
        **dict.fromkeys(("truncation", "padding", "post_processor", "decoder")),
        "added_tokens": irregular,
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "pre_tokenizer": {
            "type": "Split",
            "pattern": pattern,
            "behavior": "Removed",
            "invert": True,
        },
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": _UNKNOWN},
    }


def _replacing(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _word_pattern(kinds: NDArray[Any]) -> str:
    """What csrc/text/split_words.c takes for a word, as a regular expression."""

    def any_of(*names: str) -> str:
        members = kinds & sum(CHARACTER_KINDS[name] for name in names) > 0
        members[0xD800:0xE000] = False
        return f"[{_ranges(members)}]" if members.any() else r"[^\s\S]"

    def joined(kind: str, joiner: str, *marks: str) -> str:
        return f"(?<={any_of(kind, *marks)}){any_of(joiner)}(?={any_of(kind)})"

    more = any_of("letter", "digit", "extends")
    joins = joined("letter", "joins letters", "extends"), joined("digit", "joins digits")
    joint = "|".join([*joins, joined("hebrew", "joins hebrew")])
    ending = f"(?:(?<={any_of('hebrew')}){any_of('ends hebrew')})?"
    letters = f"{any_of('letter', 'digit')}{more}*(?:(?:{joint}){more}+)*{ending}"
    run = f"(?:{letters}|{any_of('katakana')}{any_of('katakana', 'extends')}*)"
    return f"{run}(?:{any_of('joins any')}+{run})*|{any_of('alone')}{any_of('extends')}*"


def _ranges(members: NDArray[Any]) -> str:
    edges = np.flatnonzero(np.diff(members, prepend=False, append=False)).reshape(-1, 2)
    return "".join(f"\\x{{{first:x}}}-\\x{{{stop - 1:x}}}" for first, stop in edges.tolist())
