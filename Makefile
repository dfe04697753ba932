PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
C_SOURCES = $(shell git ls-files '*.c' '*.cpp' '*.h' '*.ino' ':!tests/promises')
# npx downloads Biome once. To use one that is installed: make lint BIOME=biome
BIOME ?= npx --yes @biomejs/biome@2.4.10

.PHONY: run test lint

run: $(VENV)/.installed
	$(BIN)/tremaux run

# The tests start hundreds of processes, so Python must keep what it compiles. That is a small part
# of the libraries, so pip need not compile them all.
unexport PYTHONDONTWRITEBYTECODE
$(VENV)/.installed-test: PIP_FLAGS = --no-compile

test: $(VENV)/.installed-test
	@$(BIN)/python -m compileall -q -j 0 firmware_bridge robot sim tremaux
	$(BIN)/python -m pytest -n auto --dist worksteal $(if $(SLOW),,-m "not slow")

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@echo clang-format; $(BIN)/clang-format --dry-run --Werror $(C_SOURCES)
	@command -v $(firstword $(BIOME)) >/dev/null || { echo "Biome needs npx: install Node.js and npm, or set BIOME."; exit 1; }
	$(BIOME) check --error-on-warnings
	$(BIN)/mypy --strict -p tremaux
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tremaux needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_FLAGS) --editable ".[$*]"
	@touch $@ $(VENV)/.installed $(VENV)/.installed-test
