import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from word_vectors import at_angles, vectors_of, written

import ct2vec
from ct2vec.cli import _main
from ct2vec.cli._plots.word_map import project

ODD = ["[red]x[/red]", "$\\frac$", "\x1b[2J", "<b>&"]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of small files, and gives (status, output, messages)."""
    monkeypatch.chdir(tmp_path)
    angles = {"</s>": 1, "man": 0, "king": 30, "woman": 60, "queen": 72, "pear": 180}
    at_angles(**angles).save_word2vec_format("v.bin", binary=True)
    at_angles(man=0, king=90, woman=20, queen=50).save_word2vec_format("other.txt")
    vectors_of({word: [1, n] for n, word in enumerate(["a", *ODD])}).save("odd.ctv")
    written(tmp_path / "pairs", "man king 3\nman woman 2\nman queen 1\nman pear 0\nman x 5\n")
    written(tmp_path / "questions", ": royal\nman king woman queen\n: other\na b c d\n")

    def run(line, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return _main.main(shlex.split(line)), *capsys.readouterr()

    return run


def test_neighbors_leaves_out_the_query_and_the_line_end_mark(command):
    status, out, _ = command("neighbors v.bin --top 2 man")
    assert (status, out.split()) == (0, ["word", "cosine", "king", "0.8660", "woman", "0.5000"])


def test_analogy(command):
    _, out, _ = command("analogy v.bin man king woman --json")
    assert [each["word"] for each in json.loads(out)["neighbors"]] == ["queen", "pear"]


def test_piped_queries_go_on_after_an_unknown_word(command):
    status, out, err = command("neighbors v.bin --json", "\ufeffman\r\nkign\n\nman king\nEXIT\nx\n")
    assert [json.loads(line)["query"] for line in out.splitlines()] == [["man"], ["man", "king"]]
    assert "did you mean 'king'" in err
    assert (status, "1 of the queries" in err) == (1, True)


def test_the_prompt_forgives_a_mistake(command, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal("man king\nman king woman\n"))
    monkeypatch.setattr(sys, "stdout", out := io.StringIO())
    assert _main.main(["analogy", "v.bin", "-n", "1"]) == 0
    assert out.getvalue().count("Three words") == 3
    assert "queen" in out.getvalue()


def test_words_are_shown_as_text(command):
    _, out, _ = command("neighbors odd.ctv a")
    assert out.split()[2::2] == [word.replace("\x1b", "\\x1b") for word in ODD]


def test_evaluate_compares_files_on_what_they_share(command):
    line = "evaluate v.bin other.txt --similarity pairs --analogy questions"
    result = json.loads(command(f"{line} --json")[1])
    keys = ("vectors", "value", "scored", "covered", "total")
    assert [[score[key] for key in keys] for score in result["scores"][:2]] == [
        ["v.bin", 1, 3, 4, 5],
        ["other.txt", -0.5, 3, 3, 5],
    ]
    assert result["differences"][0]["value"] == -1.5
    table = " ".join(command(line)[1].split())
    for part in "4/5 (80.0%)", "other.txt - v.bin -1.5000", "other 0/1 - -", "Case ignored":
        assert part in table


@pytest.mark.parametrize(
    ("cap", "rows"),
    [
        ("", "all semantic 1/1 1.0000 all syntactic 2/2 0.5000 Case ignored. No vocabulary cap"),
        ("5", "all semantic 1/1 1.0000 all syntactic 1/2 1.0000 Case ignored. Vocabulary cap"),
    ],
)
def test_accuracy_takes_the_command_line_of_compute_accuracy(command, cap, rows):
    right, wrong = "Man King Woman Queen\n", "man king woman pear\n"
    status, out, _ = command(f"accuracy v.bin {cap}", f": family\n{right}: gram1-x\n{right}{wrong}")
    assert status == 0
    assert rows in " ".join(out.split())


def test_combine_reports_the_words_left_out(command):
    status, _, err = command("combine other.txt v.bin -o both")
    assert (status, "v.bin: left out 2" in err) == (0, True)
    assert Path("both").read_text().startswith("4 4\nman ")
    assert ct2vec.load_vectors("both")["king"] == pytest.approx([0, 1, 0.75**0.5, 0.5], abs=1e-6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nieghbors v.bin man", "unknown command"),
        ("neighbours v.bin man", "run ct2vec neighbors"),
        ("distance v.bin", "run ct2vec neighbors"),
        ("accuracy v.bin", "standard input is empty"),
        ("neighbors v.bin Man", "did you mean 'man'"),
        ("neighbors v.bin man --top 0", "1 or more"),
        ("neighbors absent.bin man", "absent.bin"),
        ("analogy absent.bin man king", "three words"),
        ("evaluate v.bin", "name a test"),
        ("evaluate absent.bin --similarity questions", "questions, line"),
        ("evaluate v.bin --similarity pairs --hidden-size 8", "--hidden-size needs --classify"),
        ("combine v.bin other.txt -o v.bin", "both an input and an output"),
        ("plot v.bin -o map.png", "some words"),
        ("plot v.bin man -o map.jpg", ".png or .svg"),
        ("plot v.bin kign -o map.png", "did you mean"),
        ("plot --log pairs -o loss.png", "pairs, line 1"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(command, line, message):
    before = set(os.listdir())
    status, out, err = command(line)
    assert (status != 0, out, err.count("\n")) == (True, "", 1)
    assert message in err
    assert set(os.listdir()) == before


def svg_texts(path):
    return [each.text.strip() for each in ElementTree.parse(path).findall(".//{*}text")]


def test_a_word_map_shows_its_words_as_text(command):
    assert command("plot odd.ctv a -o map.svg --title '$5 & $6'") == (0, "", "")
    assert {"a", "$5 & $6", *(w.replace("\x1b", "\\x1b") for w in ODD)} <= set(svg_texts("map.svg"))
    assert command("plot v.bin man -n 0 -o map.png") == (0, "", "")
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")


def test_projection_keeps_the_distances_of_a_plane():
    points, shares = project(np.array([[0.0, 0, 1], [3, 0, 1], [0, 4, 1]]))
    assert np.linalg.norm(points - np.roll(points, 1, 0), axis=1) == pytest.approx([4, 3, 5], 1e-4)
    assert shares.sum() == pytest.approx(1)


def test_loss_curves_name_their_models_and_phases(command):
    records = [
        {"phase": "first", "epoch": 1, "loss": 3.0, "loss_cb": 4.0},
        {"phase": "second", "epoch": 2, "loss": 2.0, "loss_cb": None},
    ]
    Path("_run.log").write_text("\n".join(map(json.dumps, records)))
    assert command("plot --log _run.log -o loss.svg") == (0, "", "")
    assert {"_run.log", "_run.log (CBOW)", "second"} <= set(svg_texts("loss.svg"))


@pytest.mark.parametrize("name", _main.COMMANDS)
def test_help_shows_examples_that_parse(name, capsys):
    with pytest.raises(SystemExit):
        _main.main([name, "--help"])
    prefix = f"  ct2vec {name} "
    examples = [line for line in capsys.readouterr().out.splitlines() if line.startswith(prefix)]
    assert examples
    for example in examples:
        words = shlex.split(example.split(" <")[0].split(" |")[0], comments=True)
        _main._parser(name).parse_intermixed_args(words[2:])


def python(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(Path(ct2vec.__file__).parents[1])}
    line = [sys.executable, *arguments]
    return subprocess.run(line, env=environment, stderr=subprocess.PIPE, text=True, **options)


def test_help_loads_no_heavy_library():
    script = "import sys; from ct2vec.cli._main import main; main(['--help']); print(*sys.modules)"
    words = set(python("-c", script, stdout=subprocess.PIPE, check=True).stdout.split())
    assert "ct2vec.cli._plot" in words
    assert not words & {"scipy", "rich", "matplotlib", "sklearn", "torch", "smart_open"}


def test_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = python("-m", "ct2vec", "neighbors", "v.bin", "man", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")
