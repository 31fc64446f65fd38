"""Builds the native modules. Everything else is declared in pyproject.toml."""

import os
import sys
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup

# Each Cython module wraps one folder of csrc/.
C_FOLDERS = {"_core": "train", "_core_text": "text", "_core_numbers": "numbers"}

# No instruction set is named here: each kernel's file selects its own, and one is chosen at load.
FLAGS = (
    ["/O2", "/std:c11"]
    if sys.platform == "win32"
    else ["-O3", "-std=c11", "-ffp-contract=fast", "-fno-math-errno", "-fvisibility=hidden"]
)

extensions = [
    Extension(
        f"ct2vec.{module}",
        sources=[f"ct2vec/{module}.pyx", *sorted(glob(f"csrc/{folder}/*.c"))],
        depends=sorted(glob(f"csrc/{folder}/*.h") + glob("csrc/*.h")),
        include_dirs=["csrc"],
        extra_compile_args=FLAGS,
    )
    for module, folder in C_FOLDERS.items()
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": os.environ.get("CT2VEC_BOUNDSCHECK") == "1",
            "wraparound": False,
        },
    )
)
