PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
LOWEST := $(BIN)/uv pip install --quiet --compile-bytecode --python .venv/lowest

.PHONY: install run quick lowest test windows lint docs benchmarks

install: .venv/.development

run: .venv/.runtime
	$(BIN)/sparring

quick: .venv/.development
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile @tests/quick.txt

# The quick tier, on the oldest releases that pyproject.toml allows. PyTorch is left out: its usual build is gigabytes.
lowest: .venv/.development
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(LOWEST) --resolution lowest-direct --requirements pyproject.toml \
		$(addprefix --extra=,onnx rl openspiel cluster lego pybricks nao)
	$(LOWEST) --no-deps --reinstall .
	$(LOWEST) httpx hypothesis pytest pytest-xdist
	.venv/lowest/bin/python -m pytest --numprocesses 2 --dist loadfile @tests/quick.txt

# Hundreds of tests start a Python of their own, and each would compile the source if it may not write bytecode.
test: .venv/.development
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

windows:
	$(PYTHON) tools/wine.py -X utf8 -m pytest -p no:cacheprovider tests/windows

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --python-version 3.15
	$(BIN)/lint-imports
	$(DENO) fmt --check
	$(DENO) lint
	$(DENO) check --quiet src/sparring/web/static/js

docs: .venv/.development
	$(BIN)/mkdocs build --strict

benchmarks: .venv/.development
	$(PIP) --editable '.[benchmarks]'
	$(BIN)/python benchmarks/rerun.py $(ONLY)

.venv/.runtime: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sparring needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	@touch $@

.venv/.development: .venv/.runtime
	$(PIP) --editable '.[dev,neural,onnx,rl,openspiel,cluster,lego,pybricks,nao]'
	@touch $@
