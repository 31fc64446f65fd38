"""gensim's classes, as a thin layer over the stages of training.

``Word2Vec`` is built up in parts: ``state``, ``vocabulary``, ``training`` and ``word2vec``. A model
with other input rows, such as subwords, subclasses it and changes three things: ``_keywords`` for
its settings, ``wv`` before it calls ``__init__``, and ``_weights_class``, whose
``_new_parameters`` lays out the rows, and whose ``_take_inputs`` and ``_show_inputs`` carry them
between ``wv`` and the parameters. It joins ``REPLACED`` in ``patching``.
"""
