"""``python -m ct2vec`` is the ``ct2vec`` command."""

import sys

from ct2vec.cli._main import main

if __name__ == "__main__":
    sys.exit(main())
