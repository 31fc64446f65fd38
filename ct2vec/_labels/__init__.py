"""ct2vec's own recipe for a classifier, which sets itself from the labelled texts."""
