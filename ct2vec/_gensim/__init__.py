"""gensim's classes, as a thin layer over the stages of training.

``Word2Vec`` is built up in parts: ``state``, ``vocabulary``, ``training`` and ``word2vec``.
``FastText`` subclasses it. Its ``_weights_class`` carries the rows of words and n-grams between
``wv``, which is of its ``_vectors_class``, and the parameters.
"""
