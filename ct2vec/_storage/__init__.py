"""The one container of ct2vec's own files, and the migrations from its earlier versions."""
