import csv
import json
import signal
import sys
import threading

import numpy as np
import pytest
from scipy.stats import ttest_rel
from word_vectors import random_rows, vectors_of, written

import ct2vec
from ct2vec._evaluation.classification import problem, texts
from ct2vec._evaluation.lookup import Lookup
from ct2vec._files.columns import Naming
from ct2vec.cli._main import main

pytest.importorskip("sklearn")

FILLER = random_rows(0, count=20, size=4)
FILLER = {word: np.array([0, 0, *row[2:]]) / 10 for word, row in FILLER.items()}
TOPICS = {"cat": [1, 0, 0, 0], "car": [0, 1, 0, 0], "tea": [-1, -1, 0, 0]}
GOOD = vectors_of(FILLER | TOPICS)
BLIND = vectors_of(FILLER | {word: [1, 0, 0, 0] for word in TOPICS})


def topic_file(path, count, label_of=str.upper):
    generator = np.random.default_rng(count)
    lines = []
    for topic in generator.choice(list(TOPICS), count):
        words = generator.permutation([f"{topic.title()},", "unknown", *generator.choice(20, 2)])
        text = " ".join(f"w{word}" if word.isdigit() else word for word in words)
        lines.append(f"{label_of(topic)}\t{text}\n")
    return written(path, "".join(lines))


@pytest.fixture
def files(tmp_path):
    return topic_file(tmp_path / "train.tsv", 150), topic_file(tmp_path / "test.tsv", 60)


@pytest.mark.parametrize(("classifier", "scored"), [("logistic", 60), ("svm", 195)])
def test_better_vectors_win_the_paired_t_test(files, classifier, scored):
    result = ct2vec.compare_classification(
        {"blind": BLIND, "good": GOOD, "again": GOOD}, *files, classifier=classifier
    )
    blind, good, _ = result.scores.values()
    assert blind.value < 0.55 < 0.95 < good.value
    assert (good.scored, good.token_coverage, len(good.partitions)) == (scored, 0.75, 10)
    gain, _, none = result.differences
    assert gain.p_value == pytest.approx(ttest_rel(blind.partitions, good.partitions).pvalue)
    assert gain.p_value < 0.001
    assert (none.value, none.p_value) == (0, 1)


def test_test_labels_choose_nothing(files, tmp_path):
    rotated = topic_file(tmp_path / "rotated", 60, {"cat": "CAR", "car": "TEA", "tea": "NEW"}.get)
    honest = ct2vec.evaluate_classification(GOOD, *files)
    wrong = ct2vec.evaluate_classification(GOOD, files[0], rotated)
    assert (honest.value, wrong.value, wrong.scored) == (1, 0, 60)
    assert wrong.settings == honest.settings


@pytest.mark.parametrize("pool", [False, True])
def test_held_out_texts_are_never_learnt_from_or_scored(pool):
    train = texts.LabelledTexts("train", ["rare"] + ["a", "b"] * 50, [""] * 101)
    split = problem.split_texts(
        train, texts.LabelledTexts("test", ["a"] * 20, [""] * 20), 1, pool=pool
    )
    assert sorted([*split.fit, *split.held_out]) == list(range(101))
    assert len(split.held_out) == 10
    assert 0 in split.fit
    assert sorted(split.scored) == [*(split.fit if pool else []), *range(101, 121)]


def test_the_bilstm_learns_word_order_and_repeats_itself(tmp_path):
    torch = pytest.importorskip("torch")
    lines = [
        f"{order}\t{'w1 ' * (n % 4)}{order}\n"
        for n in range(200)
        for order in ("cat car", "car cat")
    ]
    path = written(tmp_path / "order.tsv", "".join(lines) + "cat car\t...\n")
    state = torch.get_rng_state()
    options = {"classifier": "bilstm", "hidden_size": 32, "epochs": 8}
    result = ct2vec.compare_classification({"one": GOOD, "two": GOOD}, path, path, **options)
    assert result.scores["one"] == result.scores["two"]
    assert result.scores["one"].value > 0.95
    assert result.scores["one"].settings["hidden_size"] == 32
    assert torch.equal(state, torch.get_rng_state())
    assert ct2vec.evaluate_classification(GOOD, path, path).value < 0.55


def test_tokens_follow_the_vocabulary():
    words = ["don't", "u.s.", "well", "known", "हिन्दी", "?"]
    lookup = Lookup(vectors_of({word: [1] for word in words}), True, None)
    (document,) = texts.to_documents(["\"Don't! U.S. well-known, -- हिन्दी। ? zzz"], lookup)
    assert document.tolist() == [0, 1, 2, 3, 4, 5, texts.UNKNOWN]


def test_a_spreadsheet_reads_like_the_clean_file(tmp_path):
    sheet = '\ufeffReviews\t\r\nLabel\ttext\r\n"a"\t"a ""b"""\r\n\t\r\nb \t"two\tmore\r\n'
    read = texts.read_labelled(written(tmp_path / "sheet", sheet), "utf-8")
    assert (read.labels, read.texts) == (["a", "b"], ['a "b"', '"two\tmore'])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("label,text\n", "no labelled texts"),
        ("__label__CAT cat\n__label__CAR car\n", "line 1: expected a label"),
        ("label,topic,text\nCAT,x,cat\nCAR,y,car\n", "one column of labels.*columns"),
        ("CAT\tcat\nCAR,car\n", "line 2: expected a label, a tab"),
        ("CAT\tcat\nCAT\tcar\n", "only the label 'CAT'"),
        ("a cat\tCAT\nthe cat\tCAT\na car\tCAR\n", "put the label first"),
        ("0\tcat\n1\tcar\n" * 2, "none of the labels"),
        ("CAT\tchat\nCAR\tvoiture\n" * 2, "none of its words"),
    ],
)
def test_a_bad_training_file_names_its_fault(text, message, files):
    with pytest.raises(ct2vec.InputError, match=message):
        ct2vec.evaluate_classification(GOOD, written(files[0], text), files[1])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ('a\t"x; y" z, w\n# b\tv"\n', None),
        ('a,"""x; y"" z, w"\n# b,v"\n', None),
        ('label,text\na,"x; y" z, w\n# b,v"\n', None),
        ('review,sentiment\n"""x; y""\nz, w",a\n"v""",# b\n', None),
        ('My reviews\n,id,Satz,label\n0,7,"""x; y"" z, w",a\n1,8,"v""",# b\n', None),
        ('Class Index\tTitle\tDescription\na\t"""x; y"""\tz, w\n# b\tv"\t\n', None),
        ('7\t"x; y" z, w\ta\n8\tv"\t# b\n', "skip,text,label"),
        ('text\tlabel\n"x; y" z, w\ta\nv"\t# b\n', "text,label"),
        ('Satz\tArt\tlabel\n"x; y" z, w\ta\t1\nv"\t# b\t1\n', "label=Art,text=Satz"),
    ],
)
def test_labelled_texts_read_the_same_however_they_were_saved(text, columns, tmp_path):
    read = texts.read_labelled(
        written(tmp_path / "t", text), "utf-8", columns and Naming.of(columns)
    )
    assert read.labels == ["a", "# b"]
    assert [each.split() for each in read.texts] == [['"x;', 'y"', "z,", "w"], ['v"']]


def test_a_quotation_mark_takes_in_no_later_row_and_a_long_text_is_whole(tmp_path):
    long, limit = "w " * 100_000 + "w", csv.field_size_limit()
    path = written(tmp_path / "t", f'a\t"opens\nb\tcloses"\nc\t"{long}"\n')
    assert texts.read_labelled(path, "utf-8").texts == ['"opens', 'closes"', long]
    assert csv.field_size_limit() == limit


def test_columns_are_named_once_for_both_files(files):
    clean = ct2vec.evaluate_classification(GOOD, *files)
    for path in files:
        rows = [line.split("\t") for line in path.read_text().splitlines()]
        written(path, "Satz\tArt\n" + "".join(f"{text}\t{label}\n" for label, text in rows))
    assert ct2vec.evaluate_classification(GOOD, *files, columns="label=Art") == clean
    assert ct2vec.evaluate_classification(GOOD, *files, columns="text,label") == clean


def test_a_title_is_not_a_label(tmp_path):
    read = texts.read_labelled(written(tmp_path / "sheet", "Reviews\t\na\tb\nc\t\n"), "utf-8")
    assert (read.labels, read.texts) == (["a", "c"], ["b", ""])


@pytest.mark.parametrize("spelling", ["cat", "CAT.", "ＣＡＴ"])
def test_labels_that_differ_only_in_case_or_by_a_full_stop_are_one(files, spelling):
    clean = ct2vec.evaluate_classification(GOOD, *files)
    written(files[1], files[1].read_text().replace("CAT\t", f"{spelling}\t", 5))
    with pytest.warns(ct2vec.InputWarning, match=f"count as one, as '{spelling}' and 'CAT'"):
        assert ct2vec.evaluate_classification(GOOD, *files) == clean


def test_an_option_of_another_classifier_is_refused(files):
    with pytest.raises(ct2vec.SettingsError, match="hidden_size"):
        ct2vec.evaluate_classification(GOOD, *files, hidden_size=8)


def test_a_missing_extra_is_named(files, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "ct2vec._evaluation.classification.bilstm", raising=False)
    with pytest.raises(ct2vec.MissingExtraError, match=r"\[lstm\]"):
        ct2vec.evaluate_classification(GOOD, *files, classifier="bilstm")


@pytest.mark.parametrize("kind", ["ImportError", "OSError"])
def test_a_broken_extra_is_named(kind, files, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text(f"raise {kind}('libtorch.so: cannot open')")
    monkeypatch.syspath_prepend(tmp_path)
    for module in ("torch", "ct2vec._evaluation.classification.bilstm"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    with pytest.raises(ct2vec.MissingExtraError, match=r"\[lstm\] \(libtorch"):
        ct2vec.evaluate_classification(GOOD, *files, classifier="bilstm")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classifier", ["logistic", "svm"])
def test_a_solver_that_runs_out_of_steps_is_quiet(classifier, files, monkeypatch):
    monkeypatch.setattr("ct2vec._evaluation.classification.linear._MOST_ITERATIONS", 1)
    assert ct2vec.evaluate_classification(GOOD, *files, classifier=classifier).value > 0.9


def test_ctrl_c_does_not_wait_for_the_solver(files, monkeypatch):
    released, finished = threading.Event(), threading.Event()

    def deaf_fit(*_):
        # Compiled code does not see a signal either.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait(20)
        finished.set()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    monkeypatch.setattr("sklearn.svm.LinearSVC.fit", deaf_fit)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            ct2vec.evaluate_classification(GOOD, *files, classifier="svm")
        assert not finished.is_set()
    finally:
        released.set()
        signal.signal(signal.SIGINT, handler)


def test_the_command(files, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    BLIND.save("blind")
    GOOD.save("good")
    line = ["evaluate", "blind", "good", "--classify", *map(str, files)]
    assert main([*line, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["scores"][1]["value"] == 1
    assert main(line) == 0
    table = capsys.readouterr().out
    assert "75.0% of tokens" in table
    assert f"{result['differences'][0]['p_value']:.3g}" in table
