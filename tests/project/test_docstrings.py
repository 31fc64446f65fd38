"""The reference is made from docstrings, so each must be whole, and its example must run."""

import contextlib
import copy
import doctest
import inspect
import io
import random
import re
import shutil

import gensim
import pytest
from classifier_files import topic_classifier
from public_names import documented
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import ct2vec
from ct2vec.sklearn import TextVectorizer

DOCUMENTED = documented()
FUNCTIONS = {name: each for name, each in DOCUMENTED.items() if inspect.isfunction(each)}
# Its other keywords are listed from their declarations, under Settings.
SETTINGS = {"train": set(vars(ct2vec.Settings()))}
TOPICS = [
    "france spain capital paris the of",
    "guitar film small text a mouse",
    "king queen man woman speaks river bank",
    "big large huge in cat dog",
]


def section(docstring, title):
    found = re.search(rf"^{title}:\n((?:    .*\n?)+)", docstring, re.MULTILINE)
    return found[1] if found else ""


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_gives_its_arguments_its_result_and_an_example(name):
    docstring, signature = inspect.getdoc(FUNCTIONS[name]), inspect.signature(FUNCTIONS[name])
    if docstring.startswith("Deprecated: "):
        return
    arguments = set(signature.parameters) - {"self", "cls"} - SETTINGS.get(name, set())
    assert set(re.findall(r"^    \**(\w+):", section(docstring, "Args"), re.MULTILINE)) == arguments
    assert bool(section(docstring, "Returns")) == (signature.return_annotation is not None)
    assert ">>> " in section(docstring, "Example")


@pytest.mark.parametrize(
    "name", [name for name, each in DOCUMENTED.items() if inspect.isclass(each)]
)
def test_a_class_gives_an_example(name):
    assert ">>> " in DOCUMENTED[name].__doc__ or issubclass(DOCUMENTED[name], Exception)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """The files and the variables that the examples take for granted."""
    folder, draw = tmp_path_factory.mktemp("examples"), random.Random(0)
    labels = [number % len(TOPICS) for number in range(400)]
    sentences = [draw.choices(TOPICS[label].split(), k=8) for label in labels]
    texts = list(map(" ".join, sentences))
    table = "".join(f"topic{label}\t{text}\n" for label, text in zip(labels, texts, strict=True))
    files = {
        "corpus.txt": "\n".join(texts),
        "men-3k.txt": "france spain 9\nking queen 8\nfrance guitar 1\nking cat 2\n",
        "questions-words.txt": ": family\nman king woman queen\n",
        "train.tsv": table,
        "test.tsv": table,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    small = {"vector_size": 10, "sample": 0, "workers": 1}
    model = ct2vec.Word2Vec(sentences, **small)
    subwords = ct2vec.FastText(sentences, bucket=500, **small)
    phrases = ct2vec.Phrases([["new", "york"]] * 3, min_count=1, threshold=0.5)
    model.save(folder / "word2vec.model")
    model.wv.save_word2vec_format(folder / "v.bin", binary=True)
    ct2vec.save_facebook_model(subwords, folder / "model.bin")
    (folder / "classifier.bin").write_bytes(topic_classifier())
    phrases.save(folder / "phrases.model")
    values = {"sentences": sentences, "texts": texts, "labels": labels, "phrases": phrases}
    return folder, values, model, subwords


@pytest.mark.parametrize(
    "name", [name for name, each in DOCUMENTED.items() if ">>> " in (each.__doc__ or "")]
)
def test_an_example_runs_and_gives_what_it_shows(name, world, tmp_path, monkeypatch):
    folder, values, plain, subwords = world
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    needs_subwords = getattr(DOCUMENTED[name], "__qualname__", "").startswith("FastText")
    names = copy.deepcopy(values | {"model": subwords if needs_subwords else plain})
    names |= {key: ct2vec.KeyedVectors.load("word2vec.model") for key in ("wv", "old", "new")}
    names |= {each.__name__: each for each in (TextVectorizer, LogisticRegression, make_pipeline)}
    names |= {"ct2vec": ct2vec, "gensim": gensim}
    for example in doctest.DocTestParser().get_examples(inspect.getdoc(DOCUMENTED[name])):
        with contextlib.redirect_stdout(io.StringIO()) as shown:
            exec(compile(example.source, name, "single"), names)
        assert example.want in ("", shown.getvalue())  # one that shows nothing has only to run
