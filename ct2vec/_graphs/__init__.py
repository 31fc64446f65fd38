"""Edges in; a stream of random walks out, which are drawn as training needs them."""
