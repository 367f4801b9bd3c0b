PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test lint

demo: .venv/.serving
	$(BIN)/rifq simulate examples/study-group.csv --admin "أ. هالة" --against strict \
		--report demo-report.html --language en

run: .venv/.serving
	$(BIN)/rifq run

test: .venv/.developing
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.developing: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
