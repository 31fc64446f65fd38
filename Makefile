PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
NATIVE = $(wildcard ct2vec/*.pyx ct2vec/*.pxd csrc/*.h csrc/*/*.c csrc/*/*.h)

# Compiling all of SciPy to bytecode would take longer than the demo's training.
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile

.PHONY: demo setup test lint fuzz clean
.DELETE_ON_ERROR:

# ---- Trying it: make demo, or make demo CORPUS=file WORDS='some words' ----

SAMPLE = build/demo/sample.txt
DEMO_VECTORS = build/demo/vectors.bin
CORPUS ?= $(SAMPLE)

demo: $(VENV)/.built $(if $(subst $(SAMPLE),,$(CORPUS)),,$(SAMPLE))
	@mkdir -p build/demo
	$(BIN)/ct2vec-train -train "$(CORPUS)" -output $(DEMO_VECTORS) -binary 1
	@echo; $(BIN)/python demo/show_neighbors.py $(DEMO_VECTORS) $(WORDS)
	@echo; echo "Ask for more with: $(BIN)/ct2vec neighbors $(DEMO_VECTORS)"

$(SAMPLE): demo/sample_text.py | $(VENV)/.built
	@mkdir -p $(@D)
	$(INSTALL) gensim
	$(BIN)/python $< > $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: pyproject.toml setup.py $(NATIVE) | $(BIN)/pip
	@echo "Installing the dependencies and compiling the core, which takes about a minute."
	$(INSTALL) --editable .
	@touch $@

# ---- Developing ----

setup: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml setup.py $(NATIVE) | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.built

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
	rm -rf build dist *.egg-info ct2vec/*.so $(VENV)/.built $(VENV)/.installed
