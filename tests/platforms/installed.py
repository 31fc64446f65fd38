"""Tries an installed ct2vec: each kernel learns through the command, and Python loads the result.

It needs no test library, so it also serves cibuildwheel.
"""

import os
import platform
import random
import subprocess
import sysconfig
import tempfile
from importlib import metadata, util
from pathlib import Path

import numpy as np

import ct2vec
from ct2vec._backends.cuda.kernel import source as cuda_source
from ct2vec._core import train as core


def command(name, *arguments, status=0, **variables):
    line = [Path(sysconfig.get_path("scripts"), name), *arguments]
    done = subprocess.run(line, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def try_it(folder):
    text, vectors, model = folder / "text", folder / "v.bin", folder / "m.ct2vec"
    draw = random.Random(0)
    lines = [[f"{topic}{draw.randrange(10)}" for _ in range(8)] for topic in "abc" * 1500]
    text.write_text("".join(" ".join(words) + "\n" for words in lines))
    for kernel in core.kernel_names():
        flags = ["-train", text, "-output", vectors, "-save-model", model, "-binary", "1"]
        shown = command("ct2vec-train", *flags, "-sample", "0", CT2VEC_KERNEL=kernel)
        assert f"kernel {kernel}" in shown
        for wv in (ct2vec.load_vectors(vectors), ct2vec.load_model(model).wv):
            assert all(wv.most_similar(f"{topic}0")[0][0][0] == topic for topic in "abc")
    assert "a1" in command("ct2vec", "neighbors", vectors, "a0", "--top", "9")
    if util.find_spec("matplotlib") is None:
        shown = command("ct2vec", "plot", vectors, "a0", "--output", folder / "p.png", status=1)
        assert "pip install '.[plot]'" in shown


if __name__ == "__main__":
    package = Path(ct2vec.__file__).parent
    assert package.is_relative_to(sysconfig.get_path("platlib")), f"{package} is not installed"
    assert (package / "py.typed").exists()
    assert "__global__" in cuda_source(negative=5)
    assert metadata.version("ct2vec") in command("ct2vec", "--version")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        try_it(Path(name))
    print(
        f"ct2vec {ct2vec.__version__} works on Python {platform.python_version()} with "
        f"NumPy {np.__version__}; kernels {', '.join(core.kernel_names())}"
    )
