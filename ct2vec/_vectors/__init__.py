"""Word vectors: their files, and the questions that they answer."""
