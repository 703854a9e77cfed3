PYTHON ?= python3
BIN := .venv/bin
# PyPI's torch for Linux brings gigabytes of CUDA. Leave this empty to use pip's own indexes alone.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: serve test lint build/typed

# Flags go in ARGS: make serve ARGS="--port 9000"
serve: .venv/has-serving
	$(BIN)/notecoder serve $(ARGS)

test: .venv/has-everything
	$(BIN)/pytest -rs $(ARGS)

lint: .venv/has-everything build/typed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

build/typed:
	@rm -rf $@ && mkdir -p $@/notecoder
	@cd $@/notecoder && ln -s ../../../app/* ../../../training ../../../models .

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make serve PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-serving: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	touch $@

.venv/has-everything: pyproject.toml | $(BIN)/pip
	$(BIN)/pip show --quiet torch 2>/dev/null || $(BIN)/pip install --no-deps --retries 1 \
		$(if $(TORCH_INDEX),--extra-index-url $(TORCH_INDEX)) torch==2.13.0
	$(BIN)/pip install --editable ".[train,cluster,dev]"
	touch $@ .venv/has-serving
