"""The ``ct2vec`` command, which hands its arguments to one subcommand.

The subcommand NAME is the module ``ct2vec.cli._NAME``. It defines ``EXAMPLE`` (command lines for
``--help``), ``add_arguments(parser)`` and ``run(args)``, and imports heavy libraries late.
Where a flag is not named after its keyword, ``FLAGS`` gives the flag for it.
Subcommands that take the same arguments share a module, which finds the name in ``args.command``.
"""

import argparse
import sys
import textwrap
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from types import ModuleType

from ct2vec._errors import SettingsError
from ct2vec.cli._running import Parser, run, version

# Each name with its one-line summary, in the order that --help shows.
COMMANDS: dict[str, str] = {
    "neighbors": "List the words nearest to a word",
    "analogy": "Answer 'A is to B as C is to what?'",
    "search": "List the texts of a file that are nearest to a query",
    "embed": "Write a vector for each text of a file",
    "evaluate": "Score and compare vectors on test sets",
    "accuracy": "Score the analogies on standard input",
    "convert": "Write vectors in another layout, or for the projector",
    "info": "Show the layout and size of a file, and anything odd in it",
    "specialize": "Improve vectors with thesauri, paraphrases and antonyms",
    "combine": "Concatenate or average vector files, matched by word",
    "align": "Rotate vectors onto others, and list the words that changed most",
    "skipgram": "Train skip-gram with subwords, with fastText's flags and files",
    "cbow": "Train CBOW with subwords, with fastText's flags and files",
    "supervised": "Train a classifier with fastText's flags and files",
    "quantize": "Make a fastText classifier small, as a .ftz",
    "train-classifier": "Train a classifier on labelled texts, with nothing to tune",
    "classify": "Add a label and its probability to each row of a file",
    "predict": "Print each line's labels by a fastText classifier",
    "predict-prob": "Print each line's labels, with their probabilities",
    "test": "Print a fastText classifier's precision and recall",
    "test-label": "Print them for each label too",
    "print-word-vectors": "Print a fastText model's vectors of the words on standard input",
    "print-sentence-vectors": "Print its vectors of the lines on standard input",
    "nn": "List the nearest words in a fastText model, as fastText prints them",
    "encode": "Count and encode a text once, for several runs of ct2vec-train",
    "phrases": "Join words that often occur together, as word2phrase does",
    "plot": "Draw words and their neighbours, or loss curves",
}

_SHARED_MODULES = {
    "cbow": "skipgram",
    **dict.fromkeys(("predict-prob", "test", "test-label"), "predict"),
    **dict.fromkeys(("print-word-vectors", "print-sentence-vectors"), "print_vectors"),
}
# What people may type: the names of word2vec's and fastText's programs, and two near misses.
_OTHER_NAMES = {
    "neighbours": "ct2vec neighbors",
    "train": "ct2vec-train",
    "word2vec": "ct2vec-train",
    "word2phrase": "ct2vec phrases",
    "distance": "ct2vec neighbors",
    "word-analogy": "ct2vec analogy",
    "compute-accuracy": "ct2vec accuracy",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return the exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    return run("ct2vec", lambda: _dispatch(arguments), partial(_spell, arguments[:1]))


def _spell(command: list[str], keyword: str) -> str:
    for name in COMMANDS.keys() & command:
        if keyword in (flags := getattr(_module(name), "FLAGS", {})):
            return str(flags[keyword])
    return "--threads" if keyword == "workers" else f"--{keyword.replace('_', '-')}"


def _dispatch(arguments: list[str]) -> None:
    name = arguments[0] if arguments else "--help"
    if name in COMMANDS:
        # Intermixed, so that words may follow an option: neighbors v.bin --top 5 france.
        _module(name).run(_parser(name).parse_intermixed_args(arguments[1:]))
    elif name in ("-h", "--help", "help"):
        print(_overview())
    elif name == "--version":
        print(version())
    elif name in _OTHER_NAMES:
        raise SettingsError(f"for {name}, run {_OTHER_NAMES[name]} with the same arguments")
    else:
        raise SettingsError(
            f"unknown command {name!r}; choose from {', '.join(COMMANDS)}, or run ct2vec-train"
        )


def _module(name: str) -> ModuleType:
    return import_module(f"ct2vec.cli._{_SHARED_MODULES.get(name, name).replace('-', '_')}")


def _examples(name: str) -> str:
    lines = _module(name).EXAMPLE.splitlines()
    return "\n".join(line for line in lines if f"ct2vec {name} " in line)


def _parser(name: str) -> Parser:
    parser = Parser(
        prog=f"ct2vec {name}",
        description=COMMANDS[name],
        epilog="examples:\n" + textwrap.indent(_examples(name), "  "),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # else a new option could break somebody's script
    )
    parser.set_defaults(command=name)
    _module(name).add_arguments(parser)
    return parser


def _overview() -> str:
    lines = ["usage: ct2vec COMMAND [ARGUMENTS]", "", "commands:"]
    for name, summary in COMMANDS.items():
        example = _examples(name).splitlines()[0]
        lines += [f"  {name:<12}  {summary}", f"  {'':<12}    {example}"]
    lines += ["", "ct2vec COMMAND --help lists the options. ct2vec-train trains new vectors."]
    return "\n".join(lines)
