"""Reads MyThes, the format of LibreOffice's thesauri.

Each ``head|count`` line is followed by that many senses, as ``(part of speech)|word|word (tag)``.
The format fixes neither the parts of speech nor the tags, so each language has its own.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from ct2vec._errors import InputError, SettingsError
from ct2vec._files.reading import text_codec
from ct2vec._files.table import Lines, Tally, bad_line, checked_text
from ct2vec._lexicons.entries import ANTONYM, SYNONYM, Entry, Relation

_HEAD = re.compile(r"([^|]*)\|([0-9]{1,9})\s*")
_SENSE = re.compile(r"\s*(\([^|]*\)|\[[^|]*\]|-|)\s*\|")
_TAG = re.compile(r"\(([^()]*)\)")
_LABEL = re.compile(r"\s*[(\[]([^|]*?)[)\]]")

# A tag is known by how it starts. These are the tags of the thesauri that Debian has.
_RELATIONS: dict[Relation, str] = {
    "antonym": rf"{ANTONYM}|opposite|ant\.?$",
    "generic": "generic term|oberbegriff|unterbegriff|(over|under)begreb|(yfir|undir)heiti"
    r"|(nad|pod)pomenka|pojęcie (nad|pod)rzędne|kategória|kat\.$|h[iy]p(er|o|ó)[oóò]?n[iy]m",
    "similar": r"(similar|related) term|(сходный|связанный) термин|пор\.$",
    "synonym": SYNONYM,
}
# A remark on style, subject or grammar leaves a word a synonym.
_REMARK = re.compile(
    r"(se|un|una|el|d|de|del|di|do|a|al|что|кого)\b|[^ ]+ al$|algú|anatom|archai|argot|colloq"
    r"|cultism|despect|ekspres|euf|famil|fig|formal|geh\.|hely\.|hovor|informal|intensif|jel$"
    r"|książk|letal|ljubk|loc\.|nadużyw|nagybet|nareč|neknji|nespr|nizko|norae|obraźl|oficj|otroš"
    r"|p\. us|poet|pogovor|pot\.|przestarz|röv|slabš|sl[ae]ng|specjal|starin|strokov|term\.|ugs\."
    r"|veralt|výrob|[vw]ulg|zastar|šalj|žargon|żart|бранн|жен\.|ирон|множ|муж\.|прост|сущ|шуточ"
    r"|fornt|(h|k|kv)k\.|skáldamál|sjaldan|óformleg"
)
_PART_OF_SPEECH = re.compile(
    r"[-?]?$|([afmnpsv]|tr|gl|sam)\b|noun|nom|[ck]onj|cong|verb|ad[jvx]|agg|avv|subst|pron|prep|num"
    r"|inte?r|prnl|determ|podst|slov|příd|přísl|prid|prisl|zaim|povdk|vez|predl|lietv|névnap|u\+"
    r"|същ|гл\.|прил|словосъч|нар\.|предл|частица|межд|числ|съюз|\w+\.мест|فعل|مصدر|اسم"
)
# A thesaurus has a few tags. With more unknown ones than this, its brackets hold free text.
_MOST_TAGS = 50


def is_mythes(first: list[str]) -> bool:
    """Whether a head with its number of senses comes first, or after the encoding's name."""
    at = 0 if "|" in first[0] else 1
    if len(first) < at + 2 or not _HEAD.fullmatch(first[at]):
        return False
    return bool(_SENSE.match(first[at + 1]) or (at and "|" in first[at + 1]))


def read_mythes(name: str, lines: Lines, encoding: str) -> Iterator[Entry]:
    advice = "change any that marks opposites to (antonym)"
    labels = Tally(name, "took unknown labels of senses for parts of speech", advice)
    tags = Tally(name, "left out words with unknown tags", f"{advice}, and delete mere remarks")
    remarks = Tally(name, "took unknown text in brackets for remarks on synonyms", advice)
    doubtful: list[Entry] = []
    for number, head, line in _senses(name, lines, encoding):
        label, *terms = line.split("|")
        plain, unknown = _labelled(label)
        if unknown:
            labels.add(number, unknown)
        groups: dict[Relation, list[str]] = {}
        for term in terms:
            word, bracket, rest = term.partition("(")
            relation, unknown, rest = _tagged(bracket + rest)
            word = (word + rest).strip()
            if plain == "antonym" or not unknown:
                relation = plain if plain == "antonym" else relation or plain
                groups.setdefault(relation, []).append(word)
            else:
                doubtful.append(Entry(head, [word], plain))
                tags.add(number, unknown)
                remarks.add(number, unknown)
        yield from (Entry(head, words, relation) for relation, words in groups.items())
    labels.report()
    if len(tags.counts) > _MOST_TAGS:
        remarks.report()
        yield from doubtful
    else:
        tags.report()


def _senses(name: str, lines: Lines, encoding: str) -> Iterator[tuple[int, str, str]]:
    """Each line of a sense, after its number and its head word."""
    miscounted = Tally(name, "some entries give a wrong number of senses", "all senses were read")
    declared, head, left = encoding, None, 0
    for number, line in lines:
        if head is None and "|" not in line:
            # Saving the file again in another encoding leaves this line as it was.
            if text_codec(encoding) == "utf-8-sig":
                with suppress(SettingsError):
                    declared = text_codec(line.strip().removeprefix("microsoft-"))
            continue
        if declared != encoding:
            line = line.encode(errors="surrogateescape").decode(declared, "surrogateescape")
        checked_text(name, number, line, declared.removesuffix("-sig"))
        if (match := _HEAD.fullmatch(line)) and (left <= 0 or not _SENSE.match(line)):
            if left and head is not None:
                miscounted.add(number, head)
            head, left = _TAG.sub("", match[1]).strip(), int(match[2])
        elif head is not None and (left > 0 or _SENSE.match(line)):
            left -= 1
            yield number, head, line
        else:
            raise bad_line(name, number, line, "a word, | and its number of senses")
    if left > 0:
        raise InputError(f"{name} ends inside the entry {head!r}; copy or download it again")
    if left and head is not None:
        miscounted.add(number, head)
    miscounted.report()


@lru_cache
def _labelled(label: str) -> tuple[Relation, str]:
    """The relation of a sense's words, and its label if that is unknown."""
    match = _LABEL.match(label)
    text = match[1] if match else label.strip()
    if relation := _relation([text]):
        return relation, ""
    is_known = not match or _PART_OF_SPEECH.match(text.lower()) or _REMARK.match(text.lower())
    return "synonym", "" if is_known else text


@lru_cache(maxsize=16384)
def _tagged(text: str) -> tuple[Relation | None, str, str]:
    """The relation that the tags in ``text`` name, or else an unknown tag; and the other text."""
    tags = _TAG.findall(text)
    relation = _relation(tags)
    unknown = [tag for tag in tags if not relation and not _REMARK.match(tag.lower())]
    return relation, unknown[0] if unknown else "", _TAG.sub("", text)


def _relation(tags: list[str]) -> Relation | None:
    parts = [part.strip().lower() for tag in tags for part in tag.split(",")]
    named = (r for r, start in _RELATIONS.items() if any(re.match(start, p) for p in parts))
    return next(named, None)
