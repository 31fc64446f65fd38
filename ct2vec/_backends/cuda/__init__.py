"""An NVIDIA GPU as a back end. Only ``device`` knows CuPy."""
