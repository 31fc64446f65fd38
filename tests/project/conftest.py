import os
import sys

import pytest

PROGRAMS = {"ct2vec": "ct2vec", "ct2vec-train": "ct2vec.cli._train"}


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """The variables for a shell that has the two programs, whether or not they are installed."""
    folder = tmp_path_factory.mktemp("programs")
    for name, module in PROGRAMS.items():
        (folder / name).write_text(f'#!/bin/sh\nexec "{sys.executable}" -m {module} "$@"\n')
        (folder / name).chmod(0o755)
    path = [str(folder), os.path.dirname(sys.executable), os.environ["PATH"]]
    return os.environ | {"PATH": os.pathsep.join(path)}
