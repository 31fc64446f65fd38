"""What is public is documented, and what is documented exists."""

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
from ct2vec.cli._main import COMMANDS
from ct2vec.cli._train_flags import SECTIONS

ALL_PAGES = "\n".join(PAGES.values())
CLASSES = [each for each in vars(ct2vec).values() if inspect.isclass(each)]


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_public_names_are_exactly_those_listed():
    table = PAGES["python.md"].partition("\n## ")[0].splitlines()
    listed = set().union(*(quoted(row.split("|")[2]) for row in table if row.startswith("|")))
    assert listed == set(ct2vec.__all__)
    assert public(dir(ct2vec)) - {"cli", "sklearn"} == public(ct2vec.__all__)
    assert public(module.name for module in pkgutil.iter_modules(ct2vec.__path__)) == {
        "cli",
        "sklearn",
    }
    assert not public(module.name for module in pkgutil.iter_modules(ct2vec.cli.__path__))


def test_no_page_uses_another_name():
    used = set(re.findall(r"(?<![\w./-])ct2vec\.(\w+)", ALL_PAGES))
    assert used - {"git", "sklearn"} <= set(ct2vec.__all__)


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_every_public_member_is_documented(kind):
    members = public(dir(kind)) - set(dir(Exception) + dir(OSError) + dir(ImportError))
    if dataclasses.is_dataclass(kind):
        members |= {field.name for field in dataclasses.fields(kind)}
    assert members <= {name for span in quoted(ALL_PAGES) for name in span.split(".")}


def test_the_training_page_has_exactly_the_flags_and_keywords():
    flags = {f"-{flag.name}" for section in SECTIONS.values() for flag in section}
    assert {name for name in column("training.md", 1) if name.startswith("-")} == flags
    keywords = {*inspect.signature(ct2vec.train).parameters, *vars(ct2vec.Settings())}
    assert keywords - {"gensim"} <= column("training.md", 2)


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
    assert set(theirs) <= column("migrating.md", 1)
    defaults = {name: parameter.default for name, parameter in theirs.items()}
    model = ct2vec.train(**defaults | {"sentences": [["a", "b"]] * 1000})
    assert (model.settings.method, model.settings.alpha) == ("word2vec", 0.025)


def test_every_command_and_extra_is_documented():
    for name in COMMANDS:
        assert f"\nct2vec {name} " in ALL_PAGES
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert set(project["optional-dependencies"]) <= column("python.md", 1)


@pytest.mark.parametrize("name", ["alpha", "sample", "window", "weight-decay"])
def test_the_recipe_has_the_values_that_its_page_gives(name):
    (row,) = re.findall(rf"^\| `-{name}` \|.*\| (.*) \|$", PAGES["recipe.md"], re.MULTILINE)
    found = [recipe_defaults("tuned", millions * 10**6) for millions in (2, 17, 65)]
    assert [each[name.replace("-", "_")] for each in found] == list(map(float, row.split(",")))
