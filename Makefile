PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
NATIVE = $(wildcard ct2vec/*.pyx ct2vec/*.pxd csrc/*.h csrc/*/*.c csrc/*/*.h)

.PHONY: setup test lint clean

setup: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml setup.py $(NATIVE)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

test: setup
	$(BIN)/python -m pytest -q

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

clean:
	rm -rf build dist *.egg-info ct2vec/*.so $(VENV)/.installed
