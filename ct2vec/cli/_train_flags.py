"""The flags of ``ct2vec-train``, read by word2vec's rules.

argparse would take ``-min`` for ``-min-count`` and refuse ``-sample -1e-3``, so it is not used.
"""

import difflib
import os
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from ct2vec._errors import SettingsError, warn
from ct2vec._files import resolve_path
from ct2vec._model.settings import DECLARATIONS, FIELDS

# word2vec's -cbow says the opposite of gensim's keyword.
_OPPOSITE = "sg"


@dataclass(frozen=True)
class Flag:
    name: str
    value: str
    help: str
    keyword: str = ""
    """Its name in Python, if that is more than a change of dashes."""
    repeats: bool = False

    @property
    def key(self) -> str:
        return self.keyword or self.name.replace("-", "_")


# A value shown as one of these is converted. Any other stays text.
_KINDS: dict[str, tuple[Callable[[str], Any], str]] = {
    "N": (int, "a whole number"),
    "X": (float, "a number"),
    "FILE": (resolve_path, "a file's name"),
    "0|1": (lambda text: int(text) != 0, "0 or 1"),
}


def _setting_flag(keyword: str) -> Flag:
    declared, field = DECLARATIONS[keyword], FIELDS[keyword]
    kinds, about, default = get_args(field.type) or (field.type,), declared.help, field.default
    value = {bool: "0|1", int: "N", float: "X"}.get(kinds[0], "NAME")
    if keyword == _OPPOSITE:
        about, default = "CBOW and not skip-gram" + about[about.index(";") :], not default
    if value == "NAME":
        about = f"{', '.join(kinds)}: {about}"
    elif default is not None and not declared.methods:
        about += f" ({default:.7g})"
    return Flag(declared.flag or keyword.replace("_", "-"), value, about, keyword)


SECTIONS: dict[str, list[Flag]] = {
    "text": [
        Flag(
            "train",
            "FILE",
            "the text: files, folders or patterns, plain, compressed or encoded; "
            "- is standard input",
            repeats=True,
        ),
        Flag("column", "NAME", "the column that holds it, in CSV, TSV, JSON lines or Parquet"),
        Flag("separator", "TEXT", "between cells; without -column, each row is a list of tokens"),
        Flag("group-by", "NAME", "the column of the baskets, where each row is one item"),
        Flag("order-by", "NAME", "the column of numbers or times that orders a basket's items"),
        Flag("tokenize", "NAME", "spaces, or words for lower-case words without punctuation"),
        Flag("encoding", "NAME", "the text's encoding (utf-8)"),
        Flag("read-vocab", "FILE", "take the words and their counts from a -save-vocab file"),
        Flag("scratch-dir", "DIR", "where the encoded text is kept while training (TMPDIR)"),
    ],
    "graph": [
        Flag("graph", "FILE", "in place of a text, edges: two nodes and any weight", repeats=True),
        Flag("p", "X", "a walk's step back is 1/p times as likely (1)"),
        Flag("q", "X", "a step away from the last node is 1/q times as likely (1)"),
        Flag("num-walks", "N", "the walks from each node in an epoch (40)"),
        Flag("walk-length", "N", "the nodes in a walk (80)"),
        Flag("directed", "0|1", "an edge leads only from its first node to its second (0)"),
        Flag("weighted", "0|1", "the edges have weights (as the columns suggest)"),
        Flag("source", "NAME", "the column of the first nodes, by its heading or number"),
        Flag("target", "NAME", "the column of the second nodes"),
        Flag("weight", "NAME", "the column of the weights"),
    ],
    "output": [
        Flag("output", "FILE", "the vectors; with no output, the words are only counted"),
        Flag("binary", "0|1", "write word2vec's binary layout, not its text layout (0)"),
        Flag("classes", "N", "write each word's k-means class, not its vector (0)"),
        Flag("output-cb", "FILE", "CBOW's vectors, when two models train"),
        Flag("save-model", "FILE", "the whole model, for -init-model, specialize and queries"),
        Flag("save-vocab", "FILE", "the words and their counts"),
        Flag("log", "FILE", "a line of JSON for each epoch"),
        Flag("debug", "N", "0 prints one line, 1 adds the counts, 2 progress, 3 contention (2)"),
    ],
    "model (the defaults in brackets are those of -method word2vec)": [
        _setting_flag(name) for name, each in DECLARATIONS.items() if not each.methods
    ],
    "two models": [_setting_flag(name) for name, each in DECLARATIONS.items() if each.methods],
    "hardware": [
        Flag("threads", "N", "the threads that train (the usable cores)", "workers"),
        Flag("device", "NAME", "cpu, or for skip-gram an NVIDIA GPU: cuda, cuda:1 and so on (cpu)"),
        Flag("distributed", "0|1", "under mpiexec, all the ranks train one model (0)"),
    ],
    "continuing": [
        Flag("init-model", "FILE", "continue a -save-model file on this text; new words join"),
        Flag("init-vectors", "FILE", "start each word that this vectors file has from its vector"),
        Flag("teacher", "NAME", "also learn from a vectors file or a sentence-transformers model"),
        Flag("checkpoint", "FILE", "save after each epoch; the same command again resumes"),
        Flag("checkpoint-seconds", "N", "also save this often within an epoch (600)"),
    ],
    "lexicons": [
        Flag("lexicon", "FILE", "each word also predicts its words in this lexicon", repeats=True),
        Flag("joint", "NAME", "sampled for one of them at each use, or all (sampled)"),
        Flag("exclude", "FILE", "a test set whose pairs leave the lexicons", repeats=True),
        Flag("columns", "[FILE:]ROLES", "what columns hold, as word,synonym,antonym", repeats=True),
        Flag("one-way", "0|1", "a listed word does not also predict its head word (0)"),
    ],
}
_FLAGS = {flag.name: flag for flags in SECTIONS.values() for flag in flags}

_EXAMPLES = """examples:
  ct2vec-train -train corpus.txt -output v.bin -binary 1
  ct2vec-train -train corpus.txt -output v.txt -cbow 0 -hs 1 -negative 0
  ct2vec-train -graph edges.tsv -p 1 -q 0.5 -output nodes.ctv"""


def spell(keyword: str) -> str:
    """The flag for a Python keyword."""
    return next((f"-{flag.name}" for flag in _FLAGS.values() if flag.key == keyword), keyword)


def read_flags(arguments: Sequence[str]) -> dict[str, Any]:
    """The given flags' values, by their keywords. Those of a flag that repeats are a list."""
    values: dict[str, Any] = {}
    remaining = iter(arguments)
    flag = None
    for argument in remaining:
        takes_files = flag is not None and flag.name in ("train", "graph")
        if flag and takes_files and (argument == "-" or not argument.startswith("-")):
            values[flag.key].append(resolve_path(argument))  # as a shell makes of -train *.txt
            continue
        name, joined, text = argument.partition("=")
        flag = _find(name)
        if not joined:
            text = next(remaining, name)
            if text.startswith("-") and text.lstrip("-") in _FLAGS:
                raise SettingsError(f"{name} needs a value: {name} {flag.value}")
        convert, kind = _KINDS.get(flag.value, (str, "text"))
        try:
            value = convert(text)
        except ValueError:
            raise SettingsError(f"{name} must be {kind}, not {text!r}") from None
        if flag.repeats:
            values.setdefault(flag.key, []).append(value)
        elif values.setdefault(flag.key, value) not in (value,):
            warn(f"{name} is given twice; as in word2vec, the first one counts")
    return values


def chosen_settings(flags: dict[str, Any]) -> dict[str, Any]:
    """The settings among ``flags``, as the keywords of ``ct2vec.train``."""
    settings = {name: value for name, value in flags.items() if name in FIELDS}
    if _OPPOSITE in settings:
        settings[_OPPOSITE] = not settings[_OPPOSITE]
    if settings.get("sample", 0) < 0 or settings.get("sample", 0) >= 1:
        settings["sample"] = 0  # either one keeps every word in word2vec
    return settings


def _find(argument: str) -> Flag:
    name = argument.removeprefix("-").removeprefix("-")
    if name != argument and name in _FLAGS:
        return _FLAGS[name]
    close = difflib.get_close_matches(name, _FLAGS, 1)
    advice = f"did you mean -{close[0]}?" if close else "see ct2vec-train -help"
    if name == argument and os.path.exists(argument):
        raise SettingsError(f"the file {argument!r} follows no flag; name the texts after -train")
    raise SettingsError(f"unknown flag {argument!r}; {advice}")


def usage() -> str:
    lines = ["usage: ct2vec-train -train FILE -output FILE [-flag value ...]"]
    for title, flags in SECTIONS.items():
        lines += ["", f"{title}:"]
        for flag in flags:
            text = flag.help + ("; may repeat" if flag.repeats else "")
            head = f"  -{flag.name} {flag.value} ".ljust(22)
            lines += textwrap.wrap(text, 100, initial_indent=head, subsequent_indent=" " * 22)
    return "\n".join([*lines, "", _EXAMPLES])
