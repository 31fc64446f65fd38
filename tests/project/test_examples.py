"""Runs the examples of the README and the docs, a page at a time, on tiny generated files.

Every ``python`` block is run, and every line of an ``sh`` block that runs ct2vec, unless the block
follows the line ``<!-- not run -->``. An example that needs a new input adds it to ``samples``.
The guides make their own files, and have their own tests.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from doc_pages import GUIDES, PAGES, ROOT, commands, examples

import ct2vec
from ct2vec.cli._main import COMMANDS, _examples, _parser
from ct2vec.cli._train_flags import read_flags

RUN_HERE = [page for page in PAGES if examples(page) and page not in GUIDES]
RUNS_CT2VEC = re.compile(r"(^|\| *)ct2vec(-train)? ")
SAMPLE_NAMES = {
    "corpus.txt": ["source.txt", "target.txt", "text8"],
    "v.bin": ["old.bin", "new.bin"],
    "men-3k.txt": ["simlex-999.txt", "ws-353.txt"],
    "ppdb-xl.txt": ["lexicon.txt"],
    "train.tsv": ["test.tsv"],
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """Files of the names that the examples read, over every word that the examples have."""
    folder = tmp_path_factory.mktemp("samples")
    code = " ".join(code for page in RUN_HERE for _, code in examples(page))
    code += " king queen man woman"
    words = sorted(set(re.findall(r"\b[a-z]{3,}\b", code)))
    random = np.random.default_rng(0)

    def write(name, count, line):
        draws = (random.choice(words, 12, replace=False) for _ in range(count))
        (folder / name).parent.mkdir(exist_ok=True)
        with open(folder / name, "a") as file:
            file.writelines(line.format(*draw, n=n, half=n % 2) for n, draw in enumerate(draws))

    write("corpus.txt", 3 * len(words), " ".join(["{}"] * 12) + "\n")
    write("men-3k.txt", 30, "{}\t{}\t{n}\n")
    write("questions-words.txt", 1, ": family\n")
    write("questions-words.txt", 30, "{} {} {} {}\n")
    write("ppdb-xl.txt", 30, "{} {} {}\n")
    write("antonyms.txt", 10, "{} {}\n")
    write("th_en_US_v2.dat", 1, "UTF-8\n")
    write("th_en_US_v2.dat", 10, "{}|1\n(noun)|{}|{} (antonym)\n")
    write("usf/A-B.html", 1, "CUE, TARGET, NORMED?, #G, #P\n")
    write("usf/A-B.html", 10, "{}, {}, YES, 150, 9\n")
    write("train.tsv", 60, "label{half}\t{} {} {} {}\n")
    write("tickets.csv", 1, "intent,text\n")
    write("tickets.csv", 200, "label{half},{} {} {} my card\n")
    write("orders.csv", 1, "order_id,product_id\n")
    write("orders.csv", 20, "{n},301\n{n},312\n{n},40{half}\n")
    write("edges.tsv", 20, "{n}\t12{half}\n")
    ct2vec.train(folder / "corpus.txt", vector_size=8, log=folder / "run.jsonl")
    vectors = ct2vec.KeyedVectors(8)
    vectors.add_vectors(words, random.normal(size=(len(words), 8)))
    vectors.save_word2vec_format(folder / "v.bin", binary=True)
    for name, others in SAMPLE_NAMES.items():
        for other in others:
            shutil.copy(folder / name, folder / other)
    return folder


@pytest.fixture(scope="module")
def shell(environment):
    def run(line):
        command = ["bash", "-o", "pipefail", "-c", line]
        done = subprocess.run(command, env=environment, input="", capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr}"

    return run


def check_without_running(line):
    match shlex.split(line, comments=True):
        case ["make", target, *_]:
            assert re.search(f"^{target}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
        case ["python", script, *_] if script.startswith("bench/"):
            assert (ROOT / script).exists()
        case [_, *arguments] if "ct2vec-train" in arguments:  # under a cluster's launcher
            read_flags(arguments[arguments.index("ct2vec-train") + 1 :])


@pytest.mark.parametrize("page", RUN_HERE)
def test_a_pages_examples_run(page, samples, shell, tmp_path, monkeypatch):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {"ct2vec": ct2vec}
    for kind, code in examples(page):
        if kind == "python":
            exec(compile(code, page, "exec"), names)
        for line in filter(RUNS_CT2VEC.search, commands(code)) if kind == "sh" else ():
            shell(line)


def test_the_commands_that_are_not_run_name_real_targets_scripts_and_flags():
    blocks = [block for page in PAGES for block in examples(page, with_skipped=True)]
    for code in (code for kind, code in blocks if kind == "sh"):
        for line in commands(code):
            check_without_running(line)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_a_commands_help_are_accepted(name):
    for line in commands(_examples(name)):
        words = shlex.split(re.sub(r"^.*?ct2vec | [<>|] .*", "", line), comments=True)
        assert _parser(name).parse_intermixed_args(words[1:])


def test_word2vecs_demo_lines_need_only_new_names(samples, shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(samples / "questions-words.txt", "questions")
    Path("text8").write_text((samples / "corpus.txt").read_text().replace("\n", " ") * 3)
    common = "-cbow 1 -size 200 -window 8 -negative 25 -hs 0 -sample 1e-4 -threads 20 -iter 15"
    large = "-cbow 1 -size 500 -window 10 -negative 10 -hs 0 -sample 1e-5 -threads 40 -iter 3"
    shell("ct2vec phrases -train text8 -output once -threshold 200 -debug 2")
    shell("ct2vec phrases -train once -output twice -threshold 100 -debug 2")
    shell(f"ct2vec-train -train twice -output large.bin {large} -binary 1 -min-count 10")
    shell(f"ct2vec-train -train text8 -output vectors.bin {common} -binary 1")
    shell(f"ct2vec-train -train text8 -output classes.txt {common} -classes 500")
    shell("printf 'france\\nEXIT\\n' | ct2vec neighbors vectors.bin > near")
    shell("printf 'man king woman\\nEXIT\\n' | ct2vec analogy vectors.bin > answers")
    shell("ct2vec accuracy large.bin 400000 < questions > capped")
    shell("ct2vec accuracy vectors.bin < questions > whole")

    vectors = ct2vec.load_vectors("vectors.bin")
    assert (vectors.vector_size, ct2vec.load_vectors("large.bin").vector_size) == (200, 500)
    assert Path("classes.txt").read_text().split()[::2] == vectors.index_to_key
    for name in ("near", "answers"):
        assert len(Path(name).read_text().strip().splitlines()) == 1 + 40
    for name in ("capped", "whole"):
        assert "30/30" in Path(name).read_text()
