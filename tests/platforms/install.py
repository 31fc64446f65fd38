"""Installs ct2vec as a user would, into a clean environment outside the checkout, and tries it.

The environment has the Python that runs this script, and CC chooses the compiler.
"""

import argparse
import os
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source",
        choices=["wheel", "sdist", "git"],
        help="the wheel is built from the sdist, and git takes the last commit",
    )
    parser.add_argument("--oldest", action="store_true", help="the oldest dependencies declared")
    parser.add_argument("--suite", action="store_true", help="add the extras, and run all tests")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="ct2vec-install-") as name:
        folder = Path(name)
        programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        environment["PATH"] = f"{programs}{os.pathsep}{environment['PATH']}"

        def python(*arguments):
            command = [programs / "python", *arguments]
            subprocess.run(command, cwd=folder, env=environment, check=True)

        venv.create(folder / "env", with_pip=True)
        install = ["-m", "pip", "install", "--quiet", "--no-compile"]
        if args.source == "git":
            source = f"git+{ROOT.as_uri()}"
        else:
            python(*install, "build")
            only = ["--sdist"] if args.source == "sdist" else []
            python("-m", "build", "--quiet", *only, "--outdir", folder / "dist", ROOT)
            (source,) = (folder / "dist").glob("*.tar.gz" if only else "*.whl")
        python(*install, source, *requirements(args.suite, args.oldest))
        python(HERE / "installed.py")
        if args.suite:
            environment["PYTHONSAFEPATH"] = "1"
            python("-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "tests")


if __name__ == "__main__":
    main()
