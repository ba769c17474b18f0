# Needs only Python 3.15 or later, and make. Each target installs what it uses into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: help demo test lint bench clean

help:
	@echo "make demo    show a kernel's op-graph, run it and compare it with NumPy"
	@echo "make test    run the tests on all cores"
	@echo "make lint    check style, types and the import order"
	@echo "make bench   time the kernel suite beside NumPy and Numba"
	@echo "make clean   remove the environment and the caches"

demo: $(VENV)/has-library
	$(BIN)/vfcompile ir examples/shift_lefts.py:shift_lefts T=int16
	$(BIN)/python examples/shift_lefts.py

test: $(VENV)/has-test
	$(BIN)/pytest -n auto --dist worksteal

lint: $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/has-bench
	$(BIN)/python -m benchmarks.kernels

clean:
	rm -rf $(VENV) dist .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

$(VENV)/has-library: pyproject.toml
	$(PYTHON) -c "import sys; sys.exit('Python 3.15 or later is needed: set PYTHON=...' if sys.version_info < (3, 15) else 0)"
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q vfcompile runtime
	touch $@

$(VENV)/has-test $(VENV)/has-lint $(VENV)/has-bench: $(VENV)/has-%: $(VENV)/has-library
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
