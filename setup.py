"""Builds the native modules. Everything else is declared in pyproject.toml."""

import os
import sys
from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup

# Each Cython module wraps the folder of its name in csrc/, if there is one.
MODULES = ["train", "text", "numbers", "cluster", "token_lists", "subwords"]
MODULES += ["classify", "fasttext_entries", "walks"]
# The files of other folders that a module includes.
BORROWED = {"classify": ["text/bits.h", "subwords/*", "train/simd.h"]}
BORROWED["walks"] = ["text/bits.h", "text/token_ids.h", "text/word_table.h"]

# No instruction set is named here: each kernel's file selects its own, and one is chosen at load.
FLAGS = ["-std=c11", "-ffp-contract=fast", "-fno-math-errno", "-fvisibility=hidden"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

# The one switch for every run-time check, Cython's of bounds included. See make sanitize.
CHECKED = os.environ.get("CT2VEC_CHECKED") == "1"

if sys.platform == "win32":
    compile_flags = ["/O2", "/std:c11"]
elif CHECKED:
    # Python's own flags have -fwrapv, which would hide signed overflow.
    compile_flags = [*FLAGS, *SANITIZERS, "-O1", "-g1", "-fno-wrapv"]
else:
    # Python's own flags have -g, which triples the modules' size and slows the build.
    compile_flags = [*FLAGS, "-O3", "-g0"]

extensions = [
    Extension(
        f"ct2vec._core.{module}",
        sources=[f"ct2vec/_core/{module}.pyx", *sorted(glob(f"csrc/{module}/*.c"))],
        depends=sorted(
            path
            for pattern in (f"{module}/*.h", "*.h", *BORROWED.get(module, ()))
            for path in glob(f"csrc/{pattern}")
        ),
        include_dirs=["csrc"],
        extra_compile_args=compile_flags,
        extra_link_args=SANITIZERS if CHECKED else [],
    )
    for module in MODULES
]

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/checked/cython" if CHECKED else "build/cython",
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
        },
    ),
    options={"build_ext": {"parallel": len(extensions)}},
)
