"""An entry among the installed packages, for libraries that look there for fastText."""

from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any


class _Distribution(metadata.Distribution):
    """datatrove does not try the import. It looks for this name among the installed packages."""

    NAME = "fasttext-numpy2-wheel"

    def read_text(self, filename: str) -> str | None:
        fields = f"Name: {self.NAME}\nVersion: 0.9.2\nSummary: Stands for ct2vec.fasttext\n"
        return fields if filename == "METADATA" else None

    def locate_file(self, path: Any) -> Any:
        return Path(__file__).parent / path


class Finder(metadata.DistributionFinder):
    def find_spec(self, *_: object, **__: object) -> None:
        """It finds no module."""

    def find_distributions(self, context: Any = None) -> Iterator[metadata.Distribution]:
        if getattr(context, "name", None) in (None, _Distribution.NAME):
            yield _Distribution()
