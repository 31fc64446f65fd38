"""Follows a guide from top to bottom in the current folder: python follow_guide.py guides/NAME.md

The commands go to a shell, and the Python blocks to this one session. What the guide installs
must be there already.
"""

import subprocess
import sys

from doc_pages import examples


def follow(page):
    session = {}
    for kind, code in examples(page):
        if kind == "python":
            exec(compile(code, page, "exec"), session)
            sys.stdout.flush()
        elif not code.startswith("pip install "):
            shell = ["bash", "-euo", "pipefail", "-c", code]
            subprocess.run(shell, stdin=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    follow(sys.argv[1])
