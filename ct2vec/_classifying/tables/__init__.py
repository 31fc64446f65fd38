"""Labels the rows of files as they stream past, which is ``ct2vec classify``."""
