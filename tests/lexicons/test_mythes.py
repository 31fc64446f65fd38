"""The conventions of LibreOffice's thesauri, in entries made up for the purpose."""

import pytest
from lexicon_data import links, load, saved

import ct2vec

pytestmark = pytest.mark.filterwarnings("error")

WORDS = ["big", "large", "huge", "small", "size"]


def thesaurus(folder, *senses, encoding="UTF-8", **keywords):
    text = "\n".join([encoding, f"big|{len(senses)}", *senses])
    return load(WORDS, saved(folder, text.encode(encoding)), **keywords)


@pytest.mark.parametrize(
    ("encoding", "senses"),
    [
        ("ISO-8859-1", ["[a]|large", "[ant]|small"]),
        ("ISO8859-2", ["(prid.)|large (narečno)|small (protipomenka)"]),
        ("ISO8859-2", ["-|large (książk.)|small (pot.) (antonim)"]),
        ("ISO8859-1", ["-|large (fig.)|small (Antï¿½nimo)"]),
        ("UTF-8", ["|large|small (andheiti)"]),
        ("UTF-8", ["(синоним)|large", "(антоним)|small"]),
        ("UTF-8", ["-|large (cultisme)|small (antònim)"]),
        ("UTF-8", ["(Sinônimo)large|large", "   (adj.) |small (ugs., Gegenteil)"]),
    ],
)
def test_antonyms_in_each_language(tmp_path, encoding, senses):
    lexicon = thesaurus(tmp_path, *senses, encoding=encoding)
    assert links(WORDS, lexicon, "synonym") == {"big large"}
    assert links(WORDS, lexicon, "antonym") == {"big small"}


@pytest.mark.parametrize(
    "tag", ["Oberbegriff", "underbegreb", "yfirheiti", "nadpomenka", "pojęcie podrzędne"]
)
def test_broader_and_narrower_terms_are_not_synonyms(tmp_path, tag):
    lexicon = thesaurus(tmp_path, f"-|large|size ({tag})")
    assert links(WORDS, lexicon, "synonym") == {"big large"}
    assert links(WORDS, lexicon, "generic") == {"big size"}


def test_an_unknown_tag_is_left_out_and_told(tmp_path):
    with pytest.warns(ct2vec.InputWarning, match=r"left out .*\(1, first on line 3: 'vastakohta'"):
        assert links(WORDS, thesaurus(tmp_path, "-|large|small (vastakohta)")) == {"big large"}


def test_free_text_in_brackets_and_unknown_parts_of_speech_are_kept_and_told(tmp_path):
    with pytest.warns(ct2vec.InputWarning, match=r"for remarks on synonyms \(60,"):
        lexicon = thesaurus(tmp_path, *(f"-|large (Gebiet {n})" for n in range(60)))
    assert links(WORDS, lexicon) == {"big large"}
    with pytest.warns(ct2vec.InputWarning, match="for parts of speech.*'laatusana'"):
        assert links(WORDS, thesaurus(tmp_path, "(laatusana)|large")) == {"big large"}


@pytest.mark.parametrize("counts", [(3, 1), (1, 1), (2, 0)])
def test_a_wrong_count_of_senses_loses_nothing(tmp_path, counts):
    text = "UTF-8\nbig|{}\n-|large\n-|huge\nsmall|{}\n-|size\n".format(*counts)
    with pytest.warns(ct2vec.InputWarning, match="wrong number of senses") as told:
        lexicon = load(WORDS, saved(tmp_path, text))
    assert links(WORDS, lexicon) == {"big large", "big huge", "small size"}
    assert len(told) == 1


def test_a_thesaurus_has_no_columns_to_name(tmp_path):
    with pytest.raises(ct2vec.SettingsError, match="MyThes, which takes no columns"):
        thesaurus(tmp_path, "-|large", columns="word,synonym")
