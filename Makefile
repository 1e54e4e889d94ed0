PYTHON ?= python3
POLLS ?= ../shared/backtest
BIN := .venv/bin

.PHONY: install demo test lint check-wheel check-oldest bench calibration backtest docs

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q bbcast
	touch $@

# On made-up data. Writes only into out/, which git ignores.
demo: install
	$(BIN)/bbcast fit sample_data/2018 --election us-house-2018 -o out/params-2018.csv
	$(BIN)/bbcast forecast sample_data/2020 --election us-president-2020 --params out/params-2018.csv
	$(BIN)/bbcast national sample_data/2020 --election us-president-2020 --params out/params-2018.csv
	$(BIN)/bbcast report sample_data/2020 --election us-president-2020 --params out/params-2018.csv -o out/report.html

test: install
	$(BIN)/pytest -q -n auto

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-wheel: install
	.ci/wheel

check-oldest: install
	.ci/oldest

# The pandas peer gets an environment of its own, since pyarrow beside it would slow it unfairly.
bench: install
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet pandas
	$(BIN)/python -m compileall -q bbcast
	$(BIN)/python -m benchmarks $(ONLY)

calibration: install
	$(BIN)/python -m benchmarks.calibration

# Real polls may not be passed on, so POLLS names their folder.
backtest: install
	$(BIN)/python -m benchmarks.backtest $(POLLS)

docs: install
	$(BIN)/python -m tests.docs.cli_reference
