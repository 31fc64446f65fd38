"""Runs what the cache lacks of the papers' tables, and writes their figures into a report."""

import argparse
import importlib.util
import sys
from pathlib import Path

import ct2vec

from . import markdown
from .cache import Cache
from .data import Data
from .plots import PLOTS
from .results import Results
from .sizes import SIZES
from .tables import TABLES, classification

_TEMPLATE = Path(__file__).with_name("template.md")
_PAGE = Path("build/reproduce/results.md")


def main(arguments=None, sizes=SIZES):
    options = _parse(arguments, sizes)
    size, tables = sizes[options.size], [TABLES[name] for name in options.tables]
    try:
        data, cache = Data(options.data, options.glove, options.teacher), Cache(options.cache)
        work = _plan(tables, data, size, options.seeds)
        if not options.page_only:
            _check_tools(tables, size)
            _run(work, cache)
        _write_page([Results(table, data, size, cache) for table in tables], options.page)
    except (ct2vec.Error, OSError) as error:
        sys.exit(f"reproduce: {error}")
    except KeyboardInterrupt:
        sys.exit("reproduce: stopped; the same command goes on from here")


def _parse(arguments, sizes):
    parser = argparse.ArgumentParser(prog="python -m bench.reproduce", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the data folder; docs/results.md has its layout")
    add("--size", choices=sizes, default=next(iter(sizes)))
    add("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    add("--seeds", nargs="+", type=int, help="run only these, to share the work among processes")
    add("--glove", nargs=2, action="append", default=[], metavar=("CORPUS", "FILE"))
    add("--teacher", help="adds rows of the default recipe with this teacher")
    add("--cache", type=Path, default=Path(".reproduce"))
    add("--page", type=Path, default=_PAGE, help="the report (default: %(default)s)")
    add("--page-only", action="store_true", help="run nothing, and write what the cache has")
    options = parser.parse_args(arguments)
    size = sizes[options.size]
    corpora = (size.small.name, size.large.name, *classification.TASKS)
    for corpus, _ in options.glove:
        if corpus not in corpora:
            parser.error(f"--glove: no table uses {corpus}; choose from {', '.join(corpora)}")
    if options.page != _PAGE and not options.page.parent.is_dir():
        parser.error(f"--page: there is no folder {options.page.parent}")
    return options


def _plan(tables, data, size, seeds):
    """Seed by seed, so that every table has a first result early. A missing file shows here."""
    return [
        (f"{table.name}, seed {seed}: {row}, {column}", work)
        for seed in range(1, max(table.seeds(size) for table in tables) + 1)
        for table in tables
        if seed <= table.seeds(size) and (seeds is None or seed in seeds)
        for (row, column), work in table.cells(data, size, seed).items()
    ]


def _check_tools(tables, size):
    if classification.TABLE not in tables:
        return
    kinds = {each.kind for each in size.classifiers.values()}
    if "bilstm" in kinds and not importlib.util.find_spec("torch"):
        raise ct2vec.MissingExtraError(
            "table-3 needs PyTorch; install ct2vec[lstm], or leave it out of --tables"
        )


def _run(work, cache):
    for number, (label, each) in enumerate(work, 1):
        if cache.result(each) is None:
            print(f"[{number}/{len(work)}] {label}", file=sys.stderr, flush=True)
            cache.measure(each)


def _write_page(all_results, page):
    page.parent.mkdir(parents=True, exist_ok=True)
    blocks = {}
    for results in all_results:
        name, picture = results.table.name, None
        if not any(results.found.values()):
            continue
        if name in PLOTS:
            file = page.with_name(f"{page.stem}-{name}.png")
            PLOTS[name](results).savefig(file, dpi=90)
            picture = f"![{name.replace('-', ' ').capitalize()}]({file.name})"
        blocks[name] = markdown.block(results, picture)
    text = (page if page.exists() else _TEMPLATE).read_text("utf-8")
    page.write_text(markdown.fill_page(text, blocks), "utf-8")
    print(f"Wrote {len(blocks)} of {len(all_results)} tables into {page}", file=sys.stderr)
