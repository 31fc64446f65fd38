"""gensim's three functions for fastText's ``.bin``."""

from dataclasses import replace

from ct2vec._errors import warn
from ct2vec._files import File, display_name, resolve_file
from ct2vec._files.reading import word_codec
from ct2vec._gensim.errors import NotReadyError
from ct2vec._gensim.fasttext import FastText
from ct2vec._gensim.fasttext_vectors import FastTextKeyedVectors
from ct2vec._gensim.state import ModelState
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._model.fasttext_files import training_of
from ct2vec._model.model import Model, parameters_of
from ct2vec._vectors.conversion import as_vectors, is_vectors
from ct2vec._vectors.formats import fasttext_fields as fields
from ct2vec._vectors.formats.fasttext_reading import open_fasttext
from ct2vec._vectors.formats.fasttext_writing import Training, write_fasttext
from ct2vec._vectors.keyed_vectors import KeyedVectors


def load_facebook_vectors(path: File, encoding: str = "utf-8") -> FastTextKeyedVectors:
    """The vectors and subwords of fastText's ``.bin``.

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
    path, codec = resolve_file(path), word_codec(encoding)
    vectors, notes = open_fasttext(path, codec).vectors(codec)
    for note in notes:
        warn(f"{display_name(path)} {note}")
    return FastTextKeyedVectors._from_file(vectors.in_memory())


def load_facebook_model(path: File, encoding: str = "utf-8") -> FastText:
    """The whole of fastText's ``.bin``, in memory, as a model that can be trained further.

    Args:
        path: The file, which may be compressed.
        encoding: That of its words.

    Returns:
        A ``FastText`` with the file's settings. If it was trained by hierarchical softmax, its
        output vectors start from zeros.

    Raises:
        InputError: The file is missing, cut, supervised or quantised, or is not fastText's.

    Example:
        >>> model = ct2vec.load_facebook_model("model.bin")
        >>> model.build_vocab(sentences, update=True)
    """
    return FastText._from_facebook(resolve_file(path), encoding)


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
    path, codec = resolve_file(path), word_codec(encoding)
    if not isinstance(model, ModelState | Model) and not is_vectors(model):
        model = FastText.from_gensim(model)
    whole = model._ready() if isinstance(model, Word2Vec) else model
    file = (whole.wv if isinstance(whole, Model) else as_vectors(whole))._as_file("fasttext")
    if not file.words:
        raise NotReadyError("there are no words to write")
    training = Training(fields.Header(file.vectors.shape[1]))
    if isinstance(whole, Model):
        training = training_of(file, parameters_of(whole), whole.settings)
    header = training.header._replace(lr_update_rate=lr_update_rate, word_ngrams=word_ngrams)
    if isinstance(model, Word2Vec):  # gensim names the tree, even beside negatives
        header = header._replace(loss=fields.HIERARCHICAL_SOFTMAX) if model.hs else header
        training = replace(training, tokens=model.corpus_total_words)
    write_fasttext(path, file, replace(training, header=header), codec)
