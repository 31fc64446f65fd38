"""gensim's three functions for fastText's ``.bin``."""

from dataclasses import replace

import numpy as np

from ct2vec._corpus.vocabulary import LINE_END_WORD
from ct2vec._errors import InputError, SettingsError, warn
from ct2vec._files import File, display_name, resolve_file
from ct2vec._files.packed_words import as_words
from ct2vec._files.reading import text_codec
from ct2vec._gensim.errors import NotReadyError
from ct2vec._gensim.fasttext import FastText
from ct2vec._gensim.subword_vectors import FastTextKeyedVectors, InputRows
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._model.fasttext_files import header_of, settings_of
from ct2vec._model.model import Model, parameters_of
from ct2vec._model.parameters import MatrixKey
from ct2vec._row_blocks import row_blocks
from ct2vec._vectors.conversion import as_vectors, is_vectors
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_reading import FastTextFile, open_fasttext
from ct2vec._vectors.formats.fasttext_writing import own_rows_for, write_fasttext
from ct2vec._vectors.keyed_vectors import KeyedVectors


def load_facebook_vectors(path: File, encoding: str = "utf-8") -> FastTextKeyedVectors:
    """The vectors and subwords of fastText's ``.bin``. The file is mapped, as by ``load_vectors``.

    Args:
        path: The file, which may be compressed.
        encoding: That of its words.

    Returns:
        Vectors that also answer for unseen words.

    Raises:
        InputError: The file is missing, cut, supervised or quantised, or is not fastText's.

    Example:
        >>> ct2vec.load_facebook_vectors("model.bin").most_similar("frnace")
    """
    return _opened(resolve_file(path), encoding)[1]


def load_facebook_model(path: File, encoding: str = "utf-8") -> FastText:
    """The whole of fastText's ``.bin``, in memory, as a model that can be trained further.

    Args:
        path: The file, which may be compressed.
        encoding: That of its words.

    Returns:
        A ``FastText`` with the file's settings. If it was trained by hierarchical softmax, its
        output vectors start from zeros, and it lacks the word ``</s>``.

    Raises:
        InputError: The file is missing, cut, supervised or quantised, or is not fastText's.

    Example:
        >>> model = ct2vec.load_facebook_model("model.bin")
        >>> model.build_vocab(sentences, update=True)
    """
    path = resolve_file(path)
    (file, wv), name = _opened(path, encoding), display_name(path)
    header, settings = file.header, settings_of(file.header, name)
    if not len(wv) or len(wv) < len(file.words) or file.counts.min() < 0:
        raise InputError(f"{name} has no word, a repeated one or a false count; use it as vectors")
    model = FastText(
        vector_size=header.dim,
        sg=settings.sg,
        window=header.ws,
        epochs=header.epoch,
        min_count=header.min_count,
        negative=header.neg,
        sample=header.t,
    )
    wv.min_n = header.minn
    wv._inputs = InputRows(list(file.words), file.own_rows, file.subwords, wv.vectors)
    model.wv, model.hs, model.corpus_total_words = wv, int(settings.hs), file.tokens
    if not settings.hs:
        model.syn1neg = file.outputs
    elif LINE_END_WORD in wv.key_to_index:
        model = model._without_line_end()
    try:
        model._parameters()
    except SettingsError as error:
        raise InputError(f"{name} cannot be trained further: {error}") from error
    return model


def _opened(path: File, encoding: str) -> tuple[FastTextFile, FastTextKeyedVectors]:
    codec = text_codec(encoding).removesuffix("-sig")
    file = open_fasttext(path, codec)
    vectors, notes = file.vectors(codec)
    for note in notes:
        warn(f"{display_name(path)} {note}")
    return file, FastTextKeyedVectors._from_file(vectors)


def save_facebook_model(
    model: Word2Vec | Model | KeyedVectors,
    path: File,
    encoding: str = "utf-8",
    lr_update_rate: int = 100,
    word_ngrams: int = 1,
) -> None:
    """Write a ``.bin`` that fastText and gensim load. It has a row for every bucket.

    Args:
        model: A ``FastText``, ct2vec's or gensim's, a ``Word2Vec``, a ``Model``, or vectors alone.
            Output vectors are written if it has those of negative sampling, and else zeros.
        path: The file to write.
        encoding: For the words.
        lr_update_rate: Is only written into the header.
        word_ngrams: Is only written into the header.

    Raises:
        OutputError: The file cannot be written, or cannot hold one of the words.
        SettingsError: ``model`` is something else, or has no words.

    Example:
        >>> ct2vec.save_facebook_model(ct2vec.train("corpus.txt", max_n=6), "model.bin")
    """
    path, codec = resolve_file(path), text_codec(encoding).removesuffix("-sig")
    if not isinstance(model, Word2Vec | Model) and not is_vectors(model):
        model = FastText.from_gensim(model)
    outputs = rows = tokens = None
    if isinstance(model, Word2Vec | Model):
        if isinstance(model, Model):
            parameters, settings = parameters_of(model), model.settings
        else:
            parameters, settings = model._parameters(), model._settings()
            tokens, rows = model.corpus_total_words, getattr(model.wv, "_inputs", None)
        wv, header = model.wv, header_of(settings)
        if isinstance(model, Word2Vec) and model.hs:  # as gensim has it, beside any negatives
            header = header._replace(loss=fields.HIERARCHICAL_SOFTMAX)
        key: MatrixKey = "skipgram" if settings.sg else "cbow", "outputs"
        if key in parameters.matrices and wv.index_to_key == parameters.vocabulary.words:
            outputs = parameters.rows(*key)
    else:
        wv = as_vectors(model)
        header = fields.Header(wv.vector_size)
    if not len(wv):
        raise NotReadyError("there are no words to write")
    file = wv._as_file("fasttext")
    words, vectors = as_words(file.words), file.vectors.astype(np.float32, copy=False)
    subwords = file.subwords
    if subwords is not None:  # fastText hashes the bytes that it finds in the file
        subwords = replace(subwords, ngrams=replace(subwords.ngrams, encoding=codec))
    own_rows = own_rows_for(words, vectors, subwords)
    if rows is not None and rows.center is None and codec == "utf-8":
        own_rows = (rows.own[part] for part in row_blocks(rows.own))  # which spares the rounding
    write_fasttext(
        path,
        header._replace(lr_update_rate=lr_update_rate, word_ngrams=word_ngrams),
        words,
        file.counts,
        own_rows,
        subwords,
        None if outputs is None else (outputs[part] for part in row_blocks(outputs)),
        tokens=tokens,
        codec=codec,
    )
