"""Keeps each finished piece of work in a folder, which several processes may share."""

import fcntl
import hashlib
import json
from contextlib import contextmanager
from pathlib import Path


class Cache:
    def __init__(self, folder):
        self.folder = Path(folder)

    def path(self, kind, work):
        return self.folder / kind / hashlib.sha256(repr(work).encode()).hexdigest()[:24]

    def file(self, kind, work, write):
        """The file of ``work``. If there is none, ``write`` is given a path to make it at."""
        path = self.path(kind, work)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path.with_suffix(".lock")):
            if not path.exists():
                unfinished = path.with_suffix(".part")
                write(unfinished)
                unfinished.replace(path)
        return path

    def result(self, work):
        """What ``work.measure`` gave, or None if it has not been run."""
        path = self.path("results", work)
        return json.loads(path.read_text("utf-8"))["result"] if path.exists() else None

    def measure(self, work):
        def write(path):
            path.write_text(json.dumps({"work": repr(work), "result": work.measure(self)}), "utf-8")

        self.file("results", work, write)
        return self.result(work)


@contextmanager
def _locked(path):
    with open(path, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
