import pytest
from word_vectors import written

import ct2vec
from ct2vec._evaluation import datasets
from ct2vec._files.columns import Naming

pytestmark = pytest.mark.filterwarnings("error")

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
        "word1,word2,rating_sd,rating_mean\nold,new,7,1.5\ncup,mug,1,9\nsun,café,2,0.25\n",
        "a,b,SimStd,n raters,Wert\nold,new,7,4,1.5\ncup,mug,1,5,9\nsun,café,2,4,0.25\n",
        "a,b,rating1,rating2,mean\nold,new,1,2,1.5\ncup,mug,9,9,9\nsun,café,.5,0,0.25\n",
        "a,b,mean_length,score\nold,new,3,1.5\ncup,mug,3,9\nsun,café,3.5,0.25\n",
        "score,a,b\n1.5,old,new\n9,cup,mug\n.25,sun,café\n",
        "1.5\told\tnew\n9\tcup\tmug\n.25\tsun\tcafé\n",
        "1,1.5,old,new\n2,9,cup,mug\n3,.25,sun,café\n",
        "old new 1.5 1 2\ncup mug 9 9 9 9\nsun café .25 0 1\n",
        "item,word1,word2,sim\nq1,old,new,1.5\nq2,cup,mug,9\nq3,sun,café,0.25\n",
        "#w1 w2 score\nold new 1.5\n#see the note 3\ncup mug 9\n##\nsun café .25\n",
        "t\told\tnew\t1.5\nt\tcup\tmug\t9\ni\tsun\tcafé\t0.25\n",
    ],
)
def test_pairs_read_the_same_however_they_were_saved(text, tmp_path):
    path = written(tmp_path / "pairs", text)
    assert datasets.read_pairs(path) == PAIRS
    assert datasets.read_tested_pairs(path) == [words for words, _ in PAIRS]


def test_a_word_may_start_with_a_hash(tmp_path):
    path = written(tmp_path / "test", "#comment\n#nlp\tai\t7\n##ing\t#ml\t2\n# a\tb\t3\n")
    assert datasets.read_pairs(path) == [(("#nlp", "ai"), 7), (("##ing", "#ml"), 2)]
    path = written(path, "#comment\n#nlp #ai x y\n")
    assert datasets.read_analogies(path) == [(("#nlp", "#ai", "x", "y"), "")]
    assert datasets.read_synonym_questions(path) == [("#nlp", "#ai", "x", "y")]
    assert datasets.read_tested_pairs(path) == [("#nlp", "#ai")]


@pytest.mark.parametrize(
    ("header", "taken"),
    [("", "3, 4"), ("a,b,similarity,relatedness\n", "'similarity', 'relatedness'")],
)
def test_a_choice_between_scores_is_told(header, taken, tmp_path):
    path = written(tmp_path / "pairs", header + "old,new,1.5,7\ncup,mug,9,8\n")
    with pytest.raises(ct2vec.InputError, match=f"the columns {taken}; name the columns"):
        datasets.read_pairs(path)
    assert datasets.read_tested_pairs(path) == [("old", "new"), ("cup", "mug")]
    named = datasets.read_pairs(path, naming=Naming.of("word,word,skip,score"))
    assert [pair.score for pair in named] == [7, 8]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1.5 10 20\n9 30 40\n", "score,word,word"),
        ("Wert,x,y\n1.5,10,20\n9,30,40\n", ["score", "word", "word"]),
        ("word1,word2,score,other\n10,20,7,1.5\n30,40,8,9\n", "score=Other"),
        ("Made by,Ann,2020\nx,y,1,2\n10,20,7,1.5\n30,40,8,9\n", "word=x, word=y, score=2"),
    ],
)
def test_named_columns_decide(text, columns, tmp_path):
    path, naming = written(tmp_path / "pairs", text), Naming.of(columns)
    assert datasets.read_pairs(path, naming=naming) == [(("10", "20"), 1.5), (("30", "40"), 9)]
    assert datasets.read_tested_pairs(path, naming=naming) == [("10", "20"), ("30", "40")]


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
        ("1,c,d\n3,e,f\n", "line 1.*and a score.*columns"),
        ("a,b,sd\nc,d,2\ne,f,3\n", "line 1: expected the heading of a score"),
        ("q1,old,new,1\nq2,cup,mug,2\n", "3 columns that may hold the two words.*columns"),
        ('[{"a": "old", "b": "new", "score": 1}]', "is JSON"),
        ("a b 1\nc d 1.234,5\ne f 3\n", "line 2"),
        ("a,b,1,5\nc,d,2\ne,f,3,25\n", "line 1.*decimal comma"),
        ("<html>\n<p>Not found here</p>\n", "a web page"),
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
        "word,choice1,choice2,choice3,answer\na,c,b,d,B\ne,g,h,f,c\n",
        "word,choice1,choice2,choice3,answer\na,c,b,d,2\ne,f,g,h,1\n",
        "word,choice1,choice2,choice3,label\na,c,b,d,1\ne,f,g,h,0\n",
        "word,choice1,choice2,choice3,answer\na,c,b,d,choice2\ne,f,g,h,choice1\n",
        "id,Question,Correct answer,A,B,C\n1,a,(b),c,b,d\n2,e,(a),f,g,h\n",
        "Wort,option_a,option_b,option_c,answer,notes\na,c,b,d,b,z\ne,g,h,f,f,z\n",
        "answer,choice3,choice2,choice1,word\nA,d,c,b,a\nC,f,h,g,e\n",
        "word,distractor1,distractor2,synonym\na,c,d,b\ne,g,h,f\n",
        "1. a b c d\n2. e f g h\n",
    ],
)
def test_synonym_questions(text, tmp_path):
    path = written(tmp_path / "questions", text)
    assert datasets.read_synonym_questions(path) == [tuple("abcd"), tuple("efgh")]
    assert datasets.read_tested_pairs(path) == [("a", "b"), ("e", "f")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("big,hen,large,tiny,B\nhot,warm,cold,red,A\n", "if the answer comes last"),
        ("big,hen,large,tiny,large\nhot,warm,cold,red,warm\n", "if the answer comes last"),
        ("word,choice1,choice2,answer\nbig,hen,large,B\nhot,warm,red,E\n", "do not all name"),
        ("word,A,B,C,answer\nbig,hen,large,red,1\nhot,hen,red,warm,2\n", "from 0 or from 1"),
        ("word,choice1,choice2,answer\nbig,hen,large,B\nhot,warm,red,\n", "line 3"),
    ],
)
def test_an_unclear_answer_is_refused(text, message, tmp_path):
    with pytest.raises(ct2vec.InputError, match=message):
        datasets.read_synonym_questions(written(tmp_path / "questions", text))


def test_choices_without_an_answer_are_told_and_an_answer_can_be_named(tmp_path):
    path = written(tmp_path / "questions", "word,choice1,choice2\nbig,large,hen\n")
    with pytest.raises(ct2vec.InputError, match="one of answers; name the columns"):
        datasets.read_synonym_questions(path)
    for columns in "answer=choice2", "word,choice,answer":
        read = datasets.read_synonym_questions(path, naming=Naming.of(columns))
        assert read == [("big", "hen", "large")]
    path = written(path, "big hen large B\n")
    read = datasets.read_synonym_questions(path, naming=Naming.of("word,choice,choice,answer"))
    assert read == [("big", "large", "hen")]


def test_analogies_in_a_sheet(tmp_path):
    rows = "0,one,a,b,c,d\n1,two,e,f,g,h\n"
    expected = [(tuple("abcd"), "one"), (tuple("efgh"), "two")]
    path = written(tmp_path / "questions", ",category,word1,word2,word3,word4\n" + rows)
    assert datasets.read_analogies(path) == expected
    assert datasets.read_analogies(written(path, "word4,word3,word2,word1\nd,c,b,a\n")) == [
        (tuple("abcd"), "")
    ]
    naming = Naming.of("skip,section,word,word,word,word")
    assert datasets.read_analogies(written(path, rows), naming=naming) == expected


@pytest.mark.parametrize(
    "header",
    [
        "word1,word2,word3,answer",
        "Word 1,Word 2,Word 3,expected,notes",
        "My analogies,,,\nword1,word2,word3,word4",
        "Exported today\nword1,word2,word3,word4",
    ],
)
def test_the_header_of_analogies_is_never_a_question(header, tmp_path):
    path = written(tmp_path / "questions", f"{header}\nword,term,name,title\n")
    assert datasets.read_analogies(path) == [(("word", "term", "name", "title"), "")]


def test_a_header_of_analogies_that_lacks_a_word_is_refused(tmp_path):
    path = written(tmp_path / "questions", "section,word2,word3,word4\none,b,c,d\n")
    with pytest.raises(ct2vec.InputError, match="line 1: expected the headings word1 to word4"):
        datasets.read_analogies(path)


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
