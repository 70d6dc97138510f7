PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: install run quick test windows lint docs benchmarks

install: .venv/.development

run: .venv/.runtime
	$(BIN)/sparring

quick: .venv/.development
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile @tests/quick.txt

test: .venv/.development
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
