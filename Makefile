PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint

# Flags go in ARGS: make serve ARGS="--port 9000"
serve: .venv/has-serving
	$(BIN)/notecoder serve $(ARGS)

test: .venv/has-everything
	$(BIN)/pytest -rs $(ARGS)

lint: .venv/has-everything
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make serve PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-serving: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/has-everything: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[train,cluster,dev]"
	touch $@ .venv/has-serving
