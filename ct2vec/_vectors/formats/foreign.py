"""Names the files that people mistake for vectors, and says what to do with each."""

import re

from ct2vec._errors import InputError

_UNPACK = "unpack it, and name the file of vectors inside"
_DOWNLOAD = "the download failed, so download it again"
_WITH_WORDS = "pass its words and matrix to KeyedVectors.add_vectors"

# No file of vectors starts like these. They are ruled out first, because an archive's members
# could otherwise be read, with junk for a first word.
_SIGNATURES = {
    rb"PK(\x03\x04|\x05\x06).{26}[^\0]*?\.npy": f"is a NumPy archive; {_WITH_WORDS}",
    rb"PK(\x03\x04|\x05\x06)": f"is a zip archive; {_UNPACK}",
    rb".{257}ustar(\x0000|  \0)": f"is a tar archive; {_UNPACK}",
    rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07": f"is a 7z or RAR archive; {_UNPACK}",
    rb"\x1f\x8b\x08": "is compressed with gzip; unpack it, or end its name with .gz",
    rb"BZh\d1AY&SY": "is compressed with bzip2; unpack it, or end its name with .bz2",
    rb"\xfd7zXZ\0": "is compressed with xz; unpack it, or end its name with .xz",
    rb"\x28\xb5\x2f\xfd": "is compressed with zstd; unpack it, or end its name with .zst",
    rb"\x80([\x02\x03][c}\](]|[\x04\x05]\x95)": (
        "is a Python pickle, such as a gensim model, and opening one can run code; if you trust "
        "it, load it with gensim and export its vectors with save_word2vec_format"
    ),
    rb"\x93NUMPY": f"is a NumPy array, which has no words; {_WITH_WORDS}",
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "is UTF-32 text; save it as UTF-8, or use --encoding utf-32",
    rb"\xff\xfe.[\0-\x1f]|\xfe\xff[\0-\x1f]|(\xff\xfe|\xfe\xff).{0,200}?(\0[-.\d]){2}": (
        "is UTF-16 text; save it as UTF-8, or use --encoding utf-16"
    ),
}

# A word could start like these, so they only explain a file that has no rows.
_LIKENESSES = {
    rb"\s*\Z": "is empty; if it was downloaded, download it again",
    rb"\0+\Z": f"starts with nothing but zero bytes; {_DOWNLOAD}",
    rb"(?i)\s*<(!doctype|!--|\?xml|html|head|body|meta|script|title|div|h1)": (
        f"is a web page, not vectors; {_DOWNLOAD}"
    ),
    rb"version https://git-lfs": "is a Git LFS pointer, not the file itself; run git lfs pull",
    rb"([^\0]\0){4}|(\0[^\0]){4}": (
        "seems to be UTF-16 text; save it as UTF-8, or use --encoding utf-16-le or utf-16-be"
    ),
}


def refuse_by_signature(name: str, head: bytes) -> None:
    _refuse(name, head, _SIGNATURES)


def refuse_by_likeness(name: str, head: bytes) -> None:
    _refuse(name, head, _LIKENESSES)


def _refuse(name: str, head: bytes, causes: dict[bytes, str]) -> None:
    for pattern, cause in causes.items():
        if re.match(pattern, head, re.DOTALL):
            raise InputError(f"{name} {cause}")
