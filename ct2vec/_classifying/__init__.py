"""Classifiers of texts: their features, their parameters, and predicting with them."""
