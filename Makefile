PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
NATIVE = $(wildcard ct2vec/*.pyx ct2vec/*.pxd csrc/*.h csrc/*/*.c csrc/*/*.h)

.PHONY: setup test fuzz lint clean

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

# Each harness runs for FUZZ_SECONDS, which a Python one gets as its argument. C needs clang.
FUZZ_SECONDS ?= 30
FUZZ_CC = clang -std=c11 -g -O1 -Icsrc -fno-sanitize-recover=all
FUZZ_OBJECTS = $(patsubst csrc/%.c,build/fuzz/%.o,$(wildcard csrc/text/*.c csrc/numbers/*.c))
FUZZERS = $(patsubst tests/fuzz/%.c,build/fuzz/%.fuzzer,$(wildcard tests/fuzz/*.c))

$(FUZZ_OBJECTS): build/fuzz/%.o: csrc/%.c $(NATIVE)
	mkdir -p $(@D)
	$(FUZZ_CC) -fsanitize=fuzzer-no-link,address,undefined -c $< -o $@

$(FUZZERS): build/fuzz/%.fuzzer: tests/fuzz/%.c $(FUZZ_OBJECTS)
	$(FUZZ_CC) -fsanitize=fuzzer,address,undefined $^ -lm -o $@

fuzz: setup $(FUZZERS)
	set -e; for fuzzer in $(FUZZERS); do \
		$$fuzzer -max_total_time=$(FUZZ_SECONDS) -len_control=10 -artifact_prefix=$$fuzzer-; done
	set -e; for script in $(wildcard tests/fuzz/*.py); do \
		$(BIN)/python $$script $(FUZZ_SECONDS); done

clean:
	rm -rf build dist *.egg-info ct2vec/*.so $(VENV)/.installed
