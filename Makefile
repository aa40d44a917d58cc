PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, each of which would otherwise compile the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all lint bench faults

run: .venv/installed
	$(BIN)/pbem demo

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto -m "not slow and not system"

# The rest need Redis, PostgreSQL, Dovecot and Chromium, which .ci/run installs.
test-all: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Matches, the submissions in each, faults and the seed.
faults: .venv/installed-dev
	PBEM_TEST_FAULTS="50 10 200 1" $(BIN)/pytest -q -s tests/hosting/test_faults.py -k fault_run

bench: .venv/installed-dev
	$(BIN)/pip install -q -c constraints.txt -e ".[bench]"
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pbem needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]" -e examples/ambush
	touch $@ .venv/installed
