"""Train and use vectors of words, texts, items and nodes, and classifiers of texts.

The names in ``__all__`` are the public interface. Every module below this one is private, but for
``ct2vec.fasttext`` and ``ct2vec.sklearn``.
"""

from ct2vec._classifying.classifier import Classifier, load_classifier
from ct2vec._classifying.scoring import ClassifierScore, LabelScore
from ct2vec._corpus import EncodedCorpus, read_corpus
from ct2vec._errors import (
    DivergenceError,
    Error,
    InputError,
    InputWarning,
    MissingExtraError,
    OutputError,
    SettingsError,
)
from ct2vec._evaluation.classification.scoring import (
    compare_classification,
    evaluate_classification,
)
from ct2vec._evaluation.results import (
    ClassificationScore,
    Comparison,
    Difference,
    Score,
    SectionScore,
)
from ct2vec._evaluation.word_scores import compare_vectors, evaluate_vectors
from ct2vec._gensim.doc2vec import Doc2Vec
from ct2vec._gensim.documents import TaggedDocument, TaggedLineDocument
from ct2vec._gensim.facebook_files import (
    load_facebook_model,
    load_facebook_vectors,
    save_facebook_model,
)
from ct2vec._gensim.fasttext import FastText
from ct2vec._gensim.fasttext_vectors import FastTextKeyedVectors
from ct2vec._gensim.patching import patch_gensim
from ct2vec._gensim.phrases import ENGLISH_CONNECTOR_WORDS, FrozenPhrases, Phraser, Phrases
from ct2vec._gensim.word2vec import Word2Vec
from ct2vec._graphs.walks import Walks
from ct2vec._labels.api import train_classifier
from ct2vec._lexicons import Coverage
from ct2vec._model.model import Epoch, Model, load_model
from ct2vec._model.settings import Settings
from ct2vec._specializing.api import Specialized, specialize
from ct2vec._training.api import train
from ct2vec._vectors.alignment import Alignment, align_vectors
from ct2vec._vectors.change import WordChange
from ct2vec._vectors.combining import combine_vectors
from ct2vec._vectors.keyed_vectors import KeyedVectors, load_vectors
from ct2vec._vectors.spelling import UnknownWordError
from ct2vec._version import __version__
from ct2vec.fasttext._patching import patch_fasttext

__all__ = [
    "ENGLISH_CONNECTOR_WORDS",
    "Alignment",
    "ClassificationScore",
    "Classifier",
    "ClassifierScore",
    "Comparison",
    "Coverage",
    "Difference",
    "DivergenceError",
    "Doc2Vec",
    "EncodedCorpus",
    "Epoch",
    "Error",
    "FastText",
    "FastTextKeyedVectors",
    "FrozenPhrases",
    "InputError",
    "InputWarning",
    "KeyedVectors",
    "LabelScore",
    "MissingExtraError",
    "Model",
    "OutputError",
    "Phraser",
    "Phrases",
    "Score",
    "SectionScore",
    "Settings",
    "SettingsError",
    "Specialized",
    "TaggedDocument",
    "TaggedLineDocument",
    "UnknownWordError",
    "Walks",
    "Word2Vec",
    "WordChange",
    "__version__",
    "align_vectors",
    "combine_vectors",
    "compare_classification",
    "compare_vectors",
    "evaluate_classification",
    "evaluate_vectors",
    "load_classifier",
    "load_facebook_model",
    "load_facebook_vectors",
    "load_model",
    "load_vectors",
    "patch_fasttext",
    "patch_gensim",
    "read_corpus",
    "save_facebook_model",
    "specialize",
    "train",
    "train_classifier",
]
