"""What a sheet's columns mean, and what is said of anything that is not understood."""

import pytest
from lexicon_data import links, load, saved

import ct2vec

pytestmark = pytest.mark.filterwarnings("error")

WORDS = ["big", "large", "huge", "small", "hen", "fowl", "hot", "warm", "cold", "#nlp"]


def read(folder, text, **keywords):
    """The pairs that are brought together, and those that are parted."""
    lexicon = load(WORDS, saved(folder, text), **keywords)
    return links(WORDS, lexicon), links(WORDS, lexicon, "antonym")


@pytest.mark.parametrize("first", ["Adjective", "Prompt", "語"])
def test_antonyms_are_found_whatever_the_first_heading(tmp_path, first):
    text = f"{first},Synonym,Antonym\nhot,warm,cold\nbig,large,small"
    assert read(tmp_path, text) == ({"hot warm", "big large"}, {"hot cold", "big small"})


@pytest.mark.parametrize("separator", " ,\t")
@pytest.mark.parametrize(
    "text",
    [
        "big large huge\nsmall little tiny\nword term synonym\nfast quick rapid",
        "opposite antonym reverse\nbig large huge\n#nlp word term\n##ing fast quick",
    ],
)
def test_an_entry_that_looks_like_a_header_costs_no_line(tmp_path, text, separator):
    lexicon = load(text.split(), saved(tmp_path, text.replace(" ", separator)))
    assert (lexicon.coverage[0].matched, lexicon.coverage[0].pairs) == (12, 8)


@pytest.mark.parametrize("header", ["word1,word2,relation\n", "word,synonym,label\n", ""])
@pytest.mark.parametrize("label", ["unrelated", "hypernym", "Gegenwort", ""])
def test_an_unknown_relation_is_left_out_and_told(tmp_path, header, label):
    text = f"{header}big,large,synonym\nhen,fowl,{label}\nhot,cold,antonymy\n"
    with pytest.warns(ct2vec.InputWarning, match=rf"relation is not .*\(1, first .*'{label}'"):
        assert read(tmp_path, text) == ({"big large"}, {"hot cold"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,synonym,hypernym\nbig,large,small\nhot,warm,cold", "unknown headings.*'hypernym'"),
        ("Made by,Ann\nword,synonym,notes\nbig,large,hen\nhot,warm", "above the header.*Ann"),
        ("big,large\nhen fowl\nhot,warm\n", r"not a head word.*\(1, first on line 2"),
        ("big large\nhen,fowl\nhot warm\n", r"not a head word.*\(1, first on line 2"),
        ("big,large\n,fowl,hen\nhot,warm\n", "not a head word.*line 2"),
        ("big,large\nhen,['fowl','small']\nhot,warm\n", "line 2.*without brackets"),
        (
            "word,synonym,antonym\nbig,large,\nbig,large,huge,small\nhot,warm",
            "beyond the header.*line 3",
        ),
        (
            "[X] ||| big ||| large ||| f ||| 0-0\n[X] ||| hot ||| warm ||| f ||| 0-0\n"
            "[X] ||| hot ||| cold ||| f ||| 0-0 ||| Negation\n",
            "label that PPDB.*'Negation'",
        ),
    ],
)
def test_what_is_passed_over_is_told_once(tmp_path, text, message):
    with pytest.warns(ct2vec.InputWarning, match=message) as told:
        assert read(tmp_path, text) == ({"big large", "hot warm"}, set())
    assert len(told) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,relation\nhen,fowl,hypernym\n", "'hypernym'"),
        ("hen,fowl,hypernym\nbig,hen,unrelated\n", "'hypernym', 'unrelated'"),
        ("word1,word2,is_antonym\nbig,small,1\n", "'is_antonym' is not understood"),
        ("word,notes\nhen,fowl\n", "needs a column"),
        ("big small 1\nbig large 0\n", "column 3 holds only 0, 1"),
        ("big small -1\nbig large 1\n", "column 3 holds only -1, 1"),
        ("word1,word2,score\nbig,small,-1.0\nbig,large,1.0\n", "column 3 holds only -1.0, 1.0"),
        ("big,small,G\nbig,large,S\n" * 10, "column 3 holds only G, S"),
        ("Prompt,Opposite\nbig,small\n", "may be a header or an entry"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option(tmp_path, text, message):
    with pytest.raises(ct2vec.InputError, match=f"{message}.* the option columns"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("big,small,large,hen\n", "word,antonym,synonym"),
        ("Word,Opposite,Synonym\nbig,small,large\n", "word,antonym,synonym"),
        ("small hen big large big\n", ["antonym", "skip", "word", "synonym", "..."]),
        ("Wort,Nah,Fern,x\nbig,large,small,hen\n", "synonym=nah,antonym=Fern"),
        ("a,b\nx,word,antonym,synonym\nsmall,big,hen,large\n", "antonym=x"),
        ("syn,big,large\nant,big,small\n", "relation,word,word"),
    ],
)
def test_named_columns_decide(tmp_path, text, columns):
    assert read(tmp_path, text, columns=columns) == ({"big large"}, {"big small"})


def test_with_several_files_each_is_named_by_its_path_or_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sheets").mkdir()
    saved(tmp_path / "sheets", "big,small\n")
    saved(tmp_path, "hot warm huge\nhen fowl\n", "list")
    saved(tmp_path, "3 hot huge\n", "test")
    sources = {"lexicon": ["~/sheets", "list"], "exclude": "test"}
    columns = {"./sheets": "word,antonym", tmp_path / "test": "score,word,word"}
    lexicon = load(WORDS, **sources, columns=columns)
    assert links(WORDS, lexicon) == {"hot warm", "hen fowl"}
    assert links(WORDS, lexicon, "antonym") == {"big small"}
    with pytest.raises(ct2vec.SettingsError, match="several files, so columns must say which"):
        load(WORDS, **sources, columns="word,antonym")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ("word,score", "the role 'score'; choose from word, synonym"),
        ("word,synonym=x", "give either"),
        ("synonym,antonym", "needs a column of head words"),
        ("word,synonym,antonym", "names 3 columns, but .* has 2"),
        ("antonym=Fern", "expected a header with 'Fern'"),
        ({"other.csv": "word,synonym"}, "'other.csv', which is not among"),
        ([0, 1], "takes text"),
        ([], "give either"),
    ],
)
def test_columns_that_cannot_be_meant_are_refused(tmp_path, columns, message):
    with pytest.raises(ct2vec.Error, match=message):
        read(tmp_path, "big,large\n", columns=columns)


@pytest.mark.parametrize("tag", ["-j", "_ADJ", ".a.01", "/JJ"])
def test_a_pair_is_excluded_though_its_words_are_tagged(tmp_path, tag):
    lemmas = saved(tmp_path, f"big{tag} large{tag} 50.0\nhen-n fowl-n 40.0\n", "men")
    assert read(tmp_path, "big large\nhot warm\n", exclude=lemmas) == ({"hot warm"}, set())


def test_exclusions_that_match_nothing_are_told(tmp_path):
    french = saved(tmp_path, "gros grand 50.0\npoule volaille 40.0\n", "men")
    with pytest.warns(ct2vec.InputWarning, match="men excludes nothing.* 2 pairs.*'gros'"):
        read(tmp_path, "big large\n", exclude=french)
    with pytest.warns(ct2vec.InputWarning, match="exclude_words takes nothing out.*'big,large'"):
        read(tmp_path, "big large\n", exclude_words=["big,large"])
