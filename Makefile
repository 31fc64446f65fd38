PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
NATIVE = $(wildcard ct2vec/_core/*.pyx ct2vec/_core/*.px[di] csrc/*.h csrc/*/*.c csrc/*/*.h)

# Compiling all of SciPy to bytecode would take longer than the demo's training.
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile

# So Python must be free to keep bytecode as it goes, even where a container says otherwise, or each
# of the hundreds of processes that the tests start would compile NumPy and SciPy again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo setup test test-slow lint docs clean
.PHONY: test-install test-guides test-neon test-avx512 test-hosts test-old-x86 test-windows sanitize fuzz
.DELETE_ON_ERROR:

# ---- Trying it: make demo, or make demo CORPUS=file WORDS='some words' ----

SAMPLE = build/demo/sample.txt
DEMO_VECTORS = build/demo/vectors.bin
CORPUS ?= $(SAMPLE)

demo: $(VENV)/.built $(if $(subst $(SAMPLE),,$(CORPUS)),,$(SAMPLE))
	@mkdir -p build/demo
	$(BIN)/ct2vec-train -train "$(CORPUS)" -output $(DEMO_VECTORS) -binary 1
	@echo; $(BIN)/python demo/show_neighbors.py $(DEMO_VECTORS) $(WORDS)
	@$(BIN)/python -c 'import gensim' 2>/dev/null || $(INSTALL) gensim
	@echo; $(BIN)/python demo/classify_stories.py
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

# A file's tests share their fixtures, so each file stays in one process. JOBS=0 starts none.
JOBS ?= auto
PYTEST = $(BIN)/python -m pytest -q --numprocesses=$(JOBS) --dist=loadfile

test: setup
	$(PYTEST) -m 'not slow' $(TESTS)

test-slow: setup
	$(PYTEST) -m slow $(TESTS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Built afresh, since Sphinx warns only of the pages that it reads.
docs: setup
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning docs build/docs
	@echo "Open build/docs/index.html"

# ---- Other installs and processors. docs/architecture.md lists the programs that each needs ----

FROM ?= wheel
test-install:
	$(PYTHON) tests/platforms/install.py $(FROM)

test-guides:
	$(PYTHON) tests/platforms/install.py wheel --guides

ARM_CC ?= aarch64-linux-gnu-gcc
WINDOWS_CC ?= x86_64-w64-mingw32-gcc
STRICT = -std=c11 -ffp-contract=fast -fno-math-errno -Wall -Wextra -Wpedantic -Werror -Icsrc

build/platforms/%-arm: tests/platforms/%.c $(NATIVE)
	@mkdir -p $(@D)
	$(ARM_CC) $(STRICT) -O3 -static $< csrc/*/*.c -lm -o $@

test-neon: build/platforms/kernels-arm build/platforms/classify-arm
	set -e; for program in $^; do qemu-aarch64 $$program neon; done

# For a processor without AVX-512. The sanitizer sees a vector that reaches past the end of a matrix.
test-avx512:
	@mkdir -p build/platforms
	$(CC) -std=c11 -Icsrc -O1 -Wno-psabi -fsanitize=address tests/platforms/kernels.c \
		tests/platforms/avx512_emulated.c csrc/train/kernel_plain.c \
		$(filter-out csrc/train/kernel_% %/dispatch.c,$(wildcard csrc/train/*.c)) -lm -o build/platforms/avx512
	build/platforms/avx512 avx512

# Two ranks in two network namespaces, with a folder each and a link of 1 Gbit/s.
test-hosts: setup
	PATH="$(abspath $(BIN)):$$PATH" $(BIN)/python -m pytest -q tests/cluster/across_hosts.py

# The real modules, on a processor with no AVX at all and on one that lacks only AVX2 and FMA.
# The variable, if set, would force instructions on NumPy's BLAS.
test-old-x86: setup
	set -e; for cpu in Nehalem IvyBridge; do env -u OPENBLAS_CORETYPE \
		qemu-x86_64 -cpu $$cpu,check=off $(BIN)/python tests/platforms/old_x86.py; done

# Only that the C compiles and links.
test-windows:
	@mkdir -p build/platforms
	$(WINDOWS_CC) $(STRICT) -O1 tests/platforms/kernels.c csrc/*/*.c -o build/platforms/kernels.exe

# ---- Memory errors and undefined behaviour ----

# Python itself is not instrumented, so the sanitizer's library is loaded first, and leaks pass.
CHECKED_PYTHON = PYTHONSAFEPATH=1 PYTHONPATH=$(CURDIR)/build/checked/lib:$(CURDIR)/tests \
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc $(BIN)/python

.PHONY: checked-build
checked-build: setup
	CC=gcc CT2VEC_CHECKED=1 $(BIN)/python setup.py --quiet build \
		--build-base build/checked --build-lib build/checked/lib

# With pytest's usual capture, a sanitizer's report would be lost with the process.
sanitize: checked-build
	$(CHECKED_PYTHON) -m pytest -q --capture=sys $(TESTS)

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

fuzz: checked-build $(FUZZERS)
	set -e; for fuzzer in $(FUZZERS); do \
		$$fuzzer -max_total_time=$(FUZZ_SECONDS) -len_control=10 -artifact_prefix=$$fuzzer-; done
	set -e; for script in $(wildcard tests/fuzz/*.py); do \
		$(CHECKED_PYTHON) $$script $(FUZZ_SECONDS); done

clean:
	rm -rf build dist *.egg-info ct2vec/_core/*.so $(VENV)/.built $(VENV)/.installed

# ---- The papers' tables and the benchmarks: docs/results.md describes DATA, SIZE and FLAGS ----

SIZE ?= small

.PHONY: reproduce bench
reproduce: setup
	$(if $(DATA),,$(error name the data folder: make reproduce DATA=path))
	$(BIN)/python -c 'import torch' 2>/dev/null || $(INSTALL) torch
	$(BIN)/python -m bench.reproduce "$(DATA)" --size $(SIZE) $(FLAGS)

# PecanPy needs NumPy 1, so the rivals for graphs get an environment of their own.
GRAPH_RIVALS = build/bench/graph-rivals
$(GRAPH_RIVALS)/.installed:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet . 'numpy<2' pecanpy fastnode2vec scikit-learn
	@touch $@

# The table that opens docs/benchmarks.md, and the README's chart.
bench: setup $(if $(DATA),$(if $(findstring --graphs-python,$(FLAGS)),,$(GRAPH_RIVALS)/.installed))
	$(if $(DATA),,$(error name the data folder: make bench DATA=path))
	$(INSTALL) model2vec
	$(BIN)/python bench/all_headlines.py "$(DATA)" --graphs-python $(GRAPH_RIVALS)/bin/python $(FLAGS)
