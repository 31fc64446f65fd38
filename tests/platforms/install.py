"""Installs ct2vec as a user would, into a clean environment outside the checkout, and tries it.

The environment has the Python that runs this script, and CC chooses the compiler.
"""

import argparse
import os
import runpy
import shlex
import subprocess
import tempfile
import tomllib
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# For these, any release will do: they run the tests, and are no part of the product.
TEST_TOOLS = ["pytest", "hypothesis", "mpich"]


def requirements(suite, oldest):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["dependencies"] if oldest else []
    for extra in ("plot", "classify", "mpi", "bench") if suite else ():
        wanted += project["optional-dependencies"][extra]
    return [each.replace(">=", "==") if oldest else each for each in wanted] + TEST_TOOLS * suite


class Environment:
    """A new virtual environment in ``folder``, where its programs also run."""

    def __init__(self, folder):
        self.folder = folder
        self.programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        self.variables = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        self.variables["PATH"] = f"{self.programs}{os.pathsep}{os.environ['PATH']}"
        venv.create(folder / "env", with_pip=True)

    def python(self, *arguments):
        command = [self.programs / "python", *arguments]
        subprocess.run(command, cwd=self.folder, env=self.variables, check=True)

    def install(self, *packages):
        self.python("-m", "pip", "install", "--quiet", "--no-compile", *packages)


def follow_guides(source):
    """Each has only what its own first command installs, with ``source`` for the folder ``.``."""
    pages = runpy.run_path(ROOT / "tests/doc_pages.py")
    for page in pages["GUIDES"]:
        print(f"==== {page}", flush=True)
        _, first_command = pages["examples"](page)[0]
        ours, *others = shlex.split(first_command.removeprefix("pip install "))
        with tempfile.TemporaryDirectory(prefix="ct2vec-guide-") as name:
            environment = Environment(Path(name))
            environment.install(f"{source}{ours.removeprefix('.')}", *others)
            environment.python(ROOT / "tests/follow_guide.py", page)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source",
        choices=["wheel", "sdist", "git"],
        help="the wheel is built from the sdist, and git takes the last commit",
    )
    parser.add_argument("--oldest", action="store_true", help="the oldest dependencies declared")
    parser.add_argument("--suite", action="store_true", help="add the extras, and run all tests")
    parser.add_argument("--guides", action="store_true", help="follow each guide of the manual")
    args = parser.parse_args()
    if args.guides and args.source == "git":
        parser.error("--guides needs a wheel or an sdist")

    with tempfile.TemporaryDirectory(prefix="ct2vec-install-") as name:
        environment, dist = Environment(Path(name)), Path(name) / "dist"
        if args.source == "git":
            source = f"git+{ROOT.as_uri()}"
        else:
            environment.install("build")
            only = ["--sdist"] if args.source == "sdist" else []
            environment.python("-m", "build", "--quiet", *only, "--outdir", dist, ROOT)
            (source,) = dist.glob("*.tar.gz" if only else "*.whl")
        environment.install(source, *requirements(args.suite, args.oldest))
        environment.python(HERE / "installed.py")
        if args.guides:
            follow_guides(source)
        if args.suite:
            environment.variables["PYTHONSAFEPATH"] = "1"
            environment.python("-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "tests")


if __name__ == "__main__":
    main()
