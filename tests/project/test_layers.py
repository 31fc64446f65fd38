"""Imports point one way, in the order that docs/architecture.md gives."""

import ast
import graphlib
import re
from collections import defaultdict

from doc_pages import PAGES, ROOT, quoted

# gensim's interface puts two scoring methods on the vectors. They import their stage when called.
EXCEPTION = ("ct2vec._vectors.keyed_vectors", "ct2vec._evaluation")


def sources(folder, *suffixes):
    return [path for path in (ROOT / folder).rglob("*") if path.suffix in suffixes]


def modules(folder):
    paths = {path.relative_to(ROOT): path for path in sources(folder, ".py", ".pyi")}
    return {
        ".".join(name.with_suffix("").parts).removesuffix(".__init__"): path
        for name, path in paths.items()
    }


def imports(path):
    """The dotted name of everything that the file takes from ct2vec."""
    names = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level or not path.is_relative_to(ROOT / "ct2vec"), path
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return {name for name in names if name.startswith("ct2vec.")}


def test_a_layer_imports_only_those_listed_before_it():
    rows = [line for line in PAGES["architecture.md"].splitlines() if line.startswith("| `ct2vec/")]
    rank = {
        name.split("/")[1].partition(".")[0]: number
        for number, row in enumerate(rows)
        for name in quoted(row.split("|")[1])
    }
    for module, path in modules("ct2vec").items():
        if module in ("ct2vec", "ct2vec.__main__"):
            continue
        layer = module.split(".")[1]
        for other in {name.split(".")[1] for name in imports(path)} - {layer}:
            assert rank[other] < rank[layer] or (module, f"ct2vec.{other}") == EXCEPTION, module


def test_the_cython_modules_import_nothing_of_ct2vec():
    """Python cannot parse them, so their import and cimport lines are matched as text."""
    paths = sources("ct2vec", ".pyx", ".pxd")
    assert {path.parent.name for path in paths} == {"_core"}
    for path in paths:
        imported = re.findall(r"^\s*(?:from|c?import) +([\w.]+)", path.read_text(), re.MULTILINE)
        assert imported
        assert not [name for name in imported if name.startswith((".", "ct2vec"))], path


def test_no_modules_import_each_other():
    known, needs = modules("ct2vec"), defaultdict(set)
    for module, path in known.items():
        for name in imports(path):
            source = name if name in known else name.rpartition(".")[0]
            needs[module].add(source)
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 100


def test_benchmarks_and_the_demo_use_public_names_only():
    for path in [*modules("bench").values(), *modules("demo").values()]:
        assert not [name for name in imports(path) if "._" in name], path
        assert "ct2vec._" not in path.read_text(encoding="utf-8").replace("ct2vec.__version__", "")
