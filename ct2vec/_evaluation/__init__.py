"""Scoring vectors: word similarity, analogies, synonym questions and text classification."""
