import csv
import gzip
import io
import warnings
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lexicon_data import links, load, saved

import ct2vec
from ct2vec._files import table

pytestmark = pytest.mark.filterwarnings("error::ct2vec.InputWarning")

WORDS = [
    "big",
    "large",
    "huge",
    "small",
    "hen",
    "fowl",
    "ice_cream",
    "café",
    "word",
    "synonym",
    "5",
]
CLEAN = {"big large", "big huge", "hen fowl"}
SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


@pytest.mark.parametrize(
    "text",
    [
        "big large huge\nhen fowl\n",
        "\ufeffbig  large huge \r\n\r\nhen fowl",
        "big large huge\rhen fowl\r",
        "# my word list\nbig large\nhuge big\nhen fowl\nbig large\nhen hen\nsmall\n",
        "big\tlarge\thuge\nhen\tfowl\t\n",
        "big,large,huge\nhen,fowl,\n,,\n",
        '"big";"large";"huge"\n"hen";"fowl";""\n',
        "big | large | huge\nhen | fowl\n",
        "big: large huge\nhen: fowl\n",
        "big: large, huge\nhen: fowl\n",
        "big = large, huge\nhen=fowl\n",
        "big => large | huge\nhen -> fowl\n",
        "big - large, huge\nhen:fowl\n",
        '"b\\x69g":\n- "l\\x61rge"\n- huge\nhen: fowl\n',
        "big : large; huge\nhen : fowl\n",
        "---\n# mine\nbig:\n- large # a remark\n- 'huge'\n\n'hen':\n  - \"fowl\"\nsmall: []\n",
        "big: [large, 'huge']\nhen: [\"fowl\"]\n",
        'big = ["large", "huge"]\nhen = ["fowl"]\n',
        "big\tlarge, huge\nhen\tfowl\n",
        'Word,Synonyms\nbig,"large, huge"\nhen,fowl\n',
        "word,synonym,\nbig,large,huge\nhen,fowl,\n",
        "word,synonym\nbig,large,huge\nhen,fowl\n",
        "word synonym\nbig large\nbig huge\nhen fowl\n",
        "My big list;;\n;;\nWord;Synonym 1;Synonym 2\nbig;large;huge\nhen;fowl;\n",
        "sep=;\nword;synonym\nbig;large\nbig;huge\nhen;fowl\n",
        "word,synonym,notes\nbig,large,small\nbig,huge,\nhen,fowl,\n",
        "id,word1,word2,score\n5,big,large,5\n6,big,huge,4\n7,hen,fowl,3\n",
        "Word A,Word B,POS\nbig,large,small\nbig,huge,small\nhen,fowl,small\n",
        "big large 5\nbig huge 5\nhen fowl 0.5\n",
        "big;large;0,5\nbig;huge;5\nhen;fowl;5\n",
        "4,big,large\n5,big,huge\n6,hen,fowl\n",
        ",big,large,huge\n,hen,fowl,\n",
        "big,large,huge,vast\tthing\nhen,fowl\nfowl,hen\n",
        "big\xa0large\xa0huge\n\ufeffhen ｆｏｗｌ\n",
        '{"big": ["large", "huge"],\n "hen": ["fowl"], "small": []}',
        """word,synonyms\nbig,"['large', 'huge']"\nhen,['fowl']\nsmall,[]\n""",
        "big\t['large' 'huge']\nhen\t{'fowl'}\nsmall\tset()\n",
        "big\t[large, huge]\nhen\t[fowl]\n",
        'word,synonyms\nbig,"large\nhuge"\nhen,fowl\n',
        '"big" , "large, huge" \n"hen" , "fowl"\n',
        'word,synonyms\nbig,"large; huge"\nhen,"fowl; hen"\n',
        "word,synonym,type\nbig,large,formal\nbig,huge,slang\nhen,fowl,\n",
        "word1,word2,type\nbig,large,adj\nbig,huge,adj\nhen,fowl,noun\n",
        "big,large,huge\nice cream,,\nhen,fowl,\n",
        "BIG LARGE Huge\nHEN FOWL\n",
    ],
)
def test_a_list_is_the_same_however_it_is_saved(tmp_path, text):
    assert links(WORDS, load(WORDS, saved(tmp_path, text))) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "word,synonym,antonym\nbig,large,small\n",
        "word,other,relation\nbig,large,synonym\nbig,small,Antonym\n",
        "big,large,synonym\nbig,small,antonym\n",
        "word,other,relation\nbig,large,ｓｙｎｏｎｙｍ\nbig,small,Antonym.\n",
        "synonym big large\nantonym big small\n",
        "x,y,relation\nbig,large,SYNONYMS\nbig,small,antonymy\n",
        "Adjective,Synonym,Antonym\nbig,large,small\n",
        "Prompt,Opposite,Synonyms (comma separated)\nbig,small,large\n",
        "No.;Wort;Synonyme;Gegenteil\n1;big;large;small\n",
        "Palabra\tSinónimos\tAntónimos\nbig\tlarge\tsmall\n",
        "Word,List of synonyms,Antonym list\nbig,large,small\n",
    ],
)
def test_a_sheet_that_marks_antonyms_is_believed(tmp_path, text):
    lexicon = load(WORDS, saved(tmp_path, text))
    assert links(WORDS, lexicon) == {"big large"}
    assert links(WORDS, lexicon, "antonym") == {"big small"}


def test_entries_that_look_like_headers_scores_or_separators_stay_entries(tmp_path):
    words = ["word", "term", "saying", "1,800", "1800", "five", "5", '"', "quote"]
    text = 'word term saying\n1,800 1800\nfive 5\n" quote\n'
    expected = {"word term", "word saying", "1,800 1800", "five 5", '" quote'}
    assert links(words, load(words, saved(tmp_path, text))) == expected
    text = "five quote\nword term\n"
    assert links(words, load(words, saved(tmp_path, text))) == {"five quote", "word term"}
    text = "five,word,term\nquote,saying,term\n"
    assert len(links(words, load(words, saved(tmp_path, text)))) == 4
    assert links(words, load(words, saved(tmp_path, "five 5\n"))) == {"five 5"}


def test_phrases_and_accents_match_however_they_are_typed(tmp_path):
    lexicon = load(WORDS, saved(tmp_path, "Ice Cream,cafe\u0301\n"))
    assert links(WORDS, lexicon) == {"ice_cream café"}


def test_words_match_as_the_rule_words_spells_them():
    words = ["don't", "love"]
    assert links(words, load(words, {"Don\u2019t": ["love\ufe0f"]})) == {"don't love"}


def test_a_colon_may_be_part_of_each_word(tmp_path):
    words = ["en:a", "en:b"]
    assert links(words, load(words, saved(tmp_path, "en:a en:b\n"))) == {"en:a en:b"}


def test_an_exact_match_wins_then_lower_case_then_the_earliest():
    words = ["Turkey", "turkey", "Paris", "PARIS", "a", "b", "c", "d"]
    lexicon = load(words, {"Turkey": ["a"], "turkey": ["b"], "TURKEY": "c", "paris": ["d"]})
    assert links(words, lexicon) == {"Turkey a", "turkey b", "turkey c", "Paris d"}


PPDB = """\
[JJ] ||| big ||| large ||| PPDB2.0Score=4.5 ||| 0-0 ||| Equivalence
[JJ] ||| big ||| huge ||| PPDB2.0Score=4.1 ||| 0-0 ||| ReverseEntailment
[JJ] ||| big ||| small ||| PPDB2.0Score=3.0 ||| 0-0 ||| Exclusion
[NN] ||| hen ||| small ||| PPDB2.0Score=1.0 ||| 0-0 ||| Independent
[NN] ||| ice cream ||| café ||| PPDB2.0Score=2.0 ||| 0-0 ||| Equivalence
[NP] ||| [NN,1] hen ||| [NN,1] word ||| p(e|f)=1 ||| 0-0 1-1
[NN] ||| hen ||| fowl ||| p(e|f)=2.3 p(f|e)=1.1 ||| 0-0
"""
MYTHES = """\
big|2
(adj)|large|huge (similar term)|small (antonym)
(adj)|small (related term)|very big
hen|1
(noun)|fowl (generic term)
café|1
(noun)|ice cream
"""
USF = b"""\
<HTML>
<BODY>
<PRE>
CUE, TARGET, NORMED?, #G, #P, FSG, BSG
BIG, LARGE, YES, 152, 5, .454, \xa5
BIG, HUGE, NO, 152, 10, .066, ?
HEN, FOWL, YES, 152, 10, .066, \xa5
</pre>
</BODY>
</HTML>
"""


def test_ppdb_gives_its_paraphrases_of_one_word(tmp_path):
    lexicon = load(WORDS, saved(tmp_path, gzip.compress(PPDB.encode()), "ppdb-2.0-s-lexical.gz"))
    assert links(WORDS, lexicon) == CLEAN
    assert lexicon.coverage[0].layout == "PPDB"


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [("UTF-8\n", "utf-8"), ("UTF-8\r\n", "utf-8-sig"), ("ISO8859-1\n", "latin-1"), ("", "utf-8")],
)
def test_mythes_antonyms_are_never_synonyms(tmp_path, first_line, encoding):
    path = saved(tmp_path, (first_line + MYTHES).encode(encoding))
    lexicon = load(WORDS, path)
    assert links(WORDS, lexicon) == CLEAN | {"ice_cream café"}
    assert links(WORDS, lexicon, "antonym") == {"big small"}
    as_antonyms = load(WORDS, antonyms=path)
    assert links(WORDS, as_antonyms) == set()
    assert links(WORDS, as_antonyms, "antonym") == {"big small"}


@pytest.mark.parametrize("sense", ["-|large|small (Antonym)", "|large|small (antónimo)"])
def test_mythes_in_other_languages(tmp_path, sense):
    lexicon = load(WORDS, saved(tmp_path, f"UTF-8\nbig|2\n{sense}\n(Gegenteil)|hen\n"))
    assert links(WORDS, lexicon) == {"big large"}
    assert links(WORDS, lexicon, "antonym") == {"big small", "big hen"}


def test_usf_as_one_file_as_files_joined_and_as_a_folder(tmp_path):
    (folder := tmp_path / "usf").mkdir()
    saved(folder, USF.replace(b"HEN", b"NO SUCH"), "Cue_Target_Pairs.A-B")
    saved(folder, USF.replace(b"BIG", b"NO SUCH"), "Cue_Target_Pairs.G-K")
    saved(folder, b"\0\0\0\1Bud1", ".DS_Store")
    for source in saved(tmp_path, USF), saved(tmp_path, USF + USF, "joined"), folder:
        lexicon = load(WORDS, source)
        assert links(WORDS, lexicon, "association") == CLEAN
        assert len(lexicon.coverage) == 1


def test_usf_capitals_do_not_pick_a_rare_shouted_spelling(tmp_path):
    words = ["big", "LARGE", "BIG", "large"]
    assert links(words, load(words, saved(tmp_path, USF))) == {"big LARGE"}


def test_coverage_counts_words_and_each_pair_once(tmp_path):
    path = saved(tmp_path, "big large vast huge\nlarge big\nhen fowl chook\n")
    tested = saved(tmp_path, "Fowl\tHEN\t9.5\nbig\tword\t0.5\n", "test.txt")
    assert load(WORDS, path, exclude=tested).coverage == (
        ct2vec.Coverage(
            lexicon=str(path),
            layout="list",
            words=7,
            matched=5,
            pairs=2,
            antonyms=0,
            excluded=1,
            missing=("vast", "chook"),
        ),
    )


def test_exclusions_reach_every_case_and_the_antonyms(tmp_path):
    words = ["big", "Big", "large", "small", "hen", "Fowl", "huge"]
    lexicon = load(
        words,
        {"Big": ["large", "huge"], "large": ["big"], "hen": ["Fowl"]},
        antonyms={"small": ["big", "huge"]},
        exclude=saved(tmp_path, "big large\nbig small\n"),
        exclude_words=["fowl"],
    )
    assert links(words, lexicon) == {"Big huge"}
    assert links(words, lexicon, "antonym") == {"small huge"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "is empty"),
        ("gros grand\n", "lacks 2 of its 2 words .'gros', 'grand'"),
        ("big gros\nlarge grand\n", "no pair of which both words"),
        ("big\nlarge\n", "lists no pair"),
        ("word,synonym,antonym\n", "lists no pair"),
        ("<!DOCTYPE html>\n<p>big large</p>", "web page"),
        ("big large\n".encode("utf-16"), "line 1: this is not utf-8"),
        ("big large\nhen café\n".encode("cp1252"), "line 2: this is not utf-8"),
        (b"PK\3\4\x14\0\6\0", "CSV in UTF-8"),
        (PPDB + "[NN] ||| hen", "line 8: expected .LHS"),
        ("UTF-8\n" + MYTHES + "small|2\n(adj)|hen\n", "ends inside the entry 'small'"),
        ("UTF-8\nbig|1\n(adj)|large\nsmall|one\n(adj)|hen\n", "line 4: expected a word"),
        ('[{"word": "big", "synonyms": ["large"]}]', "is JSON, not a table"),
        ('{"word": "big", "synonyms": ["large"]}\n' * 2, "is JSON, but not"),
        ('{"big": {"synonyms": ["large"]}, "hen": ["fowl"]}', "is JSON, but not"),
        ('{"word": "big", "synonyms": ["large"], "antonyms": ["small"]}', "is JSON, but not"),
        ("big:\n  synonyms:\n  - large\n", "line 2: this is not a head word with a list"),
        ("- word: big\n  synonyms: [large]\n", "line 1: this is not a head word with a list"),
        ("big = large\nhen = fowl\n[antonyms]\nbig = small\n", "line 3: this is not a head"),
        ("- - big\n  - large\n", "line 1: this is not a head word with a list"),
        ('{"big": ["large", "hu', "is JSON, but not"),
        ("big ['large', 'huge']\nhen ['fowl']\n", "without brackets"),
        (USF[: USF.index(b"OWL")], "line 7: expected CUE"),
    ],
)
def test_a_file_that_is_no_lexicon_is_refused_by_name(tmp_path, content, message):
    with pytest.raises(ct2vec.InputError, match=rf"lexicon\.txt.*{message}"):
        load(WORDS, saved(tmp_path, content))


def test_spaces_around_a_word_in_json_are_dropped(tmp_path):
    path = saved(tmp_path, '{"café ": [" ice cream"]}')
    assert links(WORDS, load(WORDS, path)) == {"ice_cream café"}


def test_another_encoding_is_read_when_named(tmp_path):
    path = saved(tmp_path, "café\tice cream\r\n".encode("utf-16"))
    assert links(WORDS, load(WORDS, path, encoding="utf-16")) == {"ice_cream café"}


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(table, "LONGEST_ROW", 14)
    assert links(WORDS, load(WORDS, saved(tmp_path, "big large huge\nhen fowl\n"))) == CLEAN
    with pytest.raises(
        ct2vec.InputError, match="line 2: the row is over the limit of 14 characters"
    ):
        load(WORDS, saved(tmp_path, "hen fowl\nbig large  huge\n"))


NAMES = ["ika", "tako", "Ebi", "naïve", "語", "b52", "it's", "x-ray", "u.s."]


@SEEDED
@given(
    rows=st.lists(st.lists(st.sampled_from(NAMES), min_size=2, unique=True), min_size=1),
    separator=st.sampled_from(",;\t| "),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    has_header=st.booleans(),
)
def test_any_sheet_gives_its_pairs(
    tmp_path, rows, separator, quoting, line_end, encoding, has_header
):
    expected = {" ".join(sorted((r[0], w), key=NAMES.index)) for r in rows for w in r[1:]}
    rows = [["Word", "Synonyms"]] * has_header + rows
    width = max(map(len, rows))
    text = io.StringIO()
    quoting = csv.QUOTE_MINIMAL if separator == " " else quoting
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows(row + [""] * (width - len(row)) * (separator != " ") for row in rows)
    assert links(NAMES, load(NAMES, saved(tmp_path, text.getvalue().encode(encoding)))) == expected


@SEEDED
@given(
    sample=st.sampled_from([PPDB, "UTF-8\n" + MYTHES, USF, 'word,synonym\nbig,"large, huge"\n']),
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=3))),
)
def test_a_damaged_file_gives_pairs_or_an_input_error(tmp_path, sample, edits):
    data = bytearray(sample if isinstance(sample, bytes) else sample.encode())
    for where, length, inserted in edits:
        at = int(where * len(data))
        data[at : at + length] = inserted
    with suppress(ct2vec.InputError), warnings.catch_warnings(action="ignore"):
        coverage = load(WORDS, saved(tmp_path, bytes(data))).coverage[0]
        assert coverage.pairs + coverage.antonyms > 0
        assert 2 <= coverage.matched <= coverage.words
