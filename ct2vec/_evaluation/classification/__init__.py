"""Scores vectors by how well a text classifier does on top of them."""
