"""gensim's classes: its names, defaults, vocabulary rules and schedule, over one ``Model``.

``Word2Vec`` is built up in parts: ``state``, ``vocabulary``, ``training`` and ``word2vec``.
``FastText`` subclasses it. So does ``Doc2Vec``, in the parts ``document_training``, ``inference``
and ``doc2vec``.
"""
