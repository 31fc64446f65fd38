"""What the pages say of the interface is true. ``make docs`` checks that none is left out."""

import dataclasses
import inspect
import pkgutil
import re
import tomllib

import gensim
import pytest
from doc_pages import PAGES, ROOT, column, quoted

import ct2vec
from ct2vec._model.recipes import recipe_defaults
from ct2vec.cli._train_flags import SECTIONS

ALL_PAGES = "\n".join(PAGES.values())


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_public_names_are_exactly_those_exported():
    assert public(dir(ct2vec)) - {"cli", "fasttext", "sklearn"} == public(ct2vec.__all__)
    assert public(module.name for module in pkgutil.iter_modules(ct2vec.__path__)) == {
        "cli",
        "fasttext",
        "sklearn",
    }
    assert not public(module.name for module in pkgutil.iter_modules(ct2vec.cli.__path__))


def test_no_page_uses_another_name():
    used = set(re.findall(r"(?<![\w./-])ct2vec\.(\w+)", ALL_PAGES))
    assert used - {"fasttext", "git", "sklearn"} <= set(ct2vec.__all__)


def test_no_page_names_another_flag_of_the_training_command():
    flags = {f"-{flag.name}" for section in SECTIONS.values() for flag in section}
    for page in (
        "reference/training.md",
        "guides/large-jobs.md",
        "guides/more-text.md",
        "method.md",
    ):
        named = {word for span in quoted(PAGES[page]) for word in span.split()}
        assert {word for word in named if re.fullmatch(r"-[a-z][\w-]*", word)} <= flags


def test_every_setting_is_a_keyword_of_its_declared_type_and_a_flag():
    parameters = inspect.signature(ct2vec.train).parameters
    keys = {flag.key for section in SECTIONS.values() for flag in section}
    for field in dataclasses.fields(ct2vec.Settings):
        kind = bool | int if field.type is bool else field.type  # gensim's users write sg=1
        assert parameters[field.name].annotation == kind | None
        assert parameters[field.name].default is None
        assert field.name in keys


def test_every_keyword_of_gensim_is_mapped_and_its_default_is_taken():
    theirs = inspect.signature(gensim.models.Word2Vec).parameters
    assert set(theirs) <= column("guides/migrating.md", 1)
    defaults = {name: parameter.default for name, parameter in theirs.items()}
    model = ct2vec.train(**defaults | {"sentences": [["a", "b"]] * 1000})
    assert (model.settings.method, model.settings.alpha) == ("word2vec", 0.025)


def test_every_extra_is_documented():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert set(project["optional-dependencies"]) <= column("reference/python.md", 1)


@pytest.mark.parametrize("name", ["alpha", "sample", "window", "weight-decay"])
def test_the_recipe_has_the_values_that_its_page_gives(name):
    page = PAGES["reference/training.md"]
    (row,) = re.findall(rf"^\| `-{name}` \|.*\| (.*) \|$", page, re.MULTILINE)
    found = [recipe_defaults("fused", millions * 10**6) for millions in (2, 17, 65)]
    assert [each[name.replace("-", "_")] for each in found] == list(map(float, row.split(",")))
