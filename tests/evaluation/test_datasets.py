import pytest
from word_vectors import written

import ct2vec
from ct2vec._evaluation import datasets

PAIRS = [(("old", "new"), 1.5), (("cup", "mug"), 9), (("sun", "café"), 0.25)]


@pytest.mark.parametrize(
    "text",
    [
        "old\tnew\t1.5\ncup\tmug\t9\nsun\tcafé\t0.25",
        "\ufeffold new 1.5 \r\n\r\ncup  mug\t9\r\nsun café .25\r\n\r\n",
        "old new 1,5\rcup mug 9\rsun café 0,25\r",
        "# from a paper\nWord 1,Word 2,Human (mean)\nold,new,1.5\ncup,mug,9\nsun,café,0.25\n",
        "My pairs;;\n;;\nw1;w2;Wert\nold;new;1,5\ncup;mug;9\nsun;café;0,25\n;;\n",
        'sep=,\n"old","new","1,5"\n"cup","mug","9"\n"sun","café","2,5E-01"\n',
        ",a,b,score\n0,old,new,1.5\n1,cup,mug,9\n2,sun,café,0.25\n",
        "w1\tw2\tPOS\tSimLex999\tSD\nold\tnew\tA\t1.5\t7\ncup\tmug\tN\t9\t1\nsun\tcafé\tN\t.25\t2\n",
        "a,b,frequency,score\nold,new,70,1.5\ncup,mug,3,9\nsun,café,11,0.25\n",
        "t\told\tnew\t1.5\nt\tcup\tmug\t9\ni\tsun\tcafé\t0.25\n",
    ],
)
def test_pairs_read_the_same_however_they_were_saved(text, tmp_path):
    path = written(tmp_path / "pairs", text)
    assert datasets.read_pairs(path) == PAIRS
    assert datasets.read_tested_pairs(path) == [words for words, _ in PAIRS]


def test_a_word_may_hold_a_space_or_be_a_number(tmp_path):
    path = written(tmp_path / "pairs", "sea cow\tnan\t1\n1984\tbook\t2\na\tb\t3\nc\td\t4\n")
    assert datasets.read_tested_pairs(path)[:2] == [("sea cow", "nan"), ("1984", "book")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a b 1\nc d\ne f 3\n", "line 2: expected two words and a score"),
        ("a b 1\nc d 2\ne f nan\n", "line 3"),
        ("a,b,\nc,d,2\ne,f,3\n", "line 1"),
        ("a,b,#N/A\nc,d,2\ne,f,3\n", "line 1"),
        ("a,b,about 1.5\nc,d,2\ne,f,3\n", "line 1"),
        ("score,a,b\n1.5,c,d\n3,e,f\n", "line 2.*in that order"),
        ("a b 1\nc d 1.234,5\ne f 3\n", "line 2"),
        ("a,b,1,5\nc,d,2\ne,f,3,25\n", "line 1.*decimal comma"),
        ("<html>\n<p>Not found here</p>\n", "two words and a score"),
        ("a\0 \0b\0 \0001\0", "not utf-8 text"),
    ],
)
def test_a_bad_pair_file_names_its_fault(text, message, tmp_path):
    with pytest.raises(ct2vec.InputError, match=message):
        datasets.read_pairs(written(tmp_path / "pairs", text))


@pytest.mark.parametrize(
    "text",
    [
        "a | b | c | d\ne | f | g | h\n",
        "Question,Answer,x,y\na,b,c,d\ne,f,g,h,\n",
        ",word,answer,x,y\n0,a,b,c,d\n1,e,f,g,h\n",
        "1. a b c d\n2. e f g h\n",
    ],
)
def test_synonym_questions(text, tmp_path):
    path = written(tmp_path / "questions", text)
    assert datasets.read_synonym_questions(path) == [tuple("abcd"), tuple("efgh")]
    assert datasets.read_tested_pairs(path) == [("a", "b"), ("e", "f")]


def test_scored_pairs_are_not_taken_for_synonym_questions(tmp_path):
    with pytest.raises(ct2vec.InputError, match="line 1: expected a word, its synonym"):
        datasets.read_synonym_questions(written(tmp_path / "p", "a b 7\nc d 2.5\n"))


def test_bare_pairs_can_be_excluded(tmp_path):
    assert datasets.read_tested_pairs(written(tmp_path / "p", "a,b\nc,d\n")) == [
        ("a", "b"),
        ("c", "d"),
    ]


@pytest.mark.parametrize(
    "text",
    [": one\na b c d\n: two words\ne f g h\n", ":one,,,\r\na,b,c,d\r\n: two words,,,\r\ne,f,g,h"],
)
def test_analogies_keep_their_sections(text, tmp_path):
    questions = datasets.read_analogies(written(tmp_path / "questions", text))
    assert questions == [(tuple("abcd"), "one"), (tuple("efgh"), "two words")]


def test_a_short_question_names_its_line(tmp_path):
    with pytest.raises(ct2vec.InputError, match="line 3: expected four words"):
        datasets.read_analogies(written(tmp_path / "questions", ": s\na b c d\na b c\n"))
    with pytest.raises(ct2vec.InputError, match="line 2: expected a word, its synonym"):
        datasets.read_synonym_questions(written(tmp_path / "questions", "a|b|c\nd|e\nf|g|h\n"))
