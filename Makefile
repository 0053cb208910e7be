PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install run test lint docs lock benchmark

install: $(INSTALLED)

run: $(INSTALLED)
	$(BIN)/sensedrift run config.yaml

test: $(INSTALLED)
	$(BIN)/pytest -n 2 --dist worksteal

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

lock: $(INSTALLED)
	lock="$$($(BIN)/python envs/lock.py)" && echo "$$lock" > envs/sensedrift.lock.yaml

benchmark: $(INSTALLED)
	set -e; for name in cooccurrence svd vertical transformer sizes vector_file scale report targets; do $(BIN)/python benchmarks/$$name.py; done
	$(BIN)/python benchmarks/workbench.py "$$(mktemp -d)"
	$(BIN)/python benchmarks/discovery.py "$$(mktemp -d)" speed

$(INSTALLED): pyproject.toml envs/constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14) and "sensedrift needs Python 3.11, 3.12 or 3.13. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint envs/constraints.txt --editable '.[dev]'
	touch $@
