"""An NVIDIA graphics card as a back end. Only ``card`` knows CuPy."""
