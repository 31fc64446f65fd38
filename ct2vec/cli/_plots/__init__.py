"""The drawings of ``ct2vec plot``. Importing ``canvas`` needs matplotlib."""
