PYTHON ?= python3
BIN := .venv/bin
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate

.PHONY: run test test-postgres lint bench pictures lock

run: .venv/has-run
	-@scripts/need espeak-ng
	$(BIN)/studyapp $(ARGS)

test: .venv/has-dev
	@scripts/need espeak-ng chromium
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

# The tests of pure Python never meet a database, so they are not run twice.
test-postgres: .venv/has-dev
	@scripts/need espeak-ng chromium postgresql
	$(BIN)/python -m tests.postgres $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal -m database $(ARGS)

lint: .venv/has-dev
	@scripts/need npm
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx --yes oxlint@1.100.0 --deny-warnings static
	STUDYAPP_DATA_DIR=.venv/lint-data $(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev
	@scripts/need espeak-ng chromium postgresql
	$(BIN)/python -m bench $(ARGS)

pictures: .venv/has-dev
	@scripts/need chromium
	$(BIN)/python -m scripts.pictures $(ARGS)

lock:
	$(LOCK) --extra fit -o requirements/run.txt
	$(LOCK) --all-extras -c requirements/run.txt -o requirements/dev.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "studyapp needs Python 3.11 or later: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/need python3-venv
	$(PYTHON) -m venv .venv

.venv/has-%: requirements/%.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Python packages. This takes a minute or two, once."
	$(BIN)/pip install --quiet --disable-pip-version-check -r $< -e .
	@touch $@
