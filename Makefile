# Every target sets up what it needs, in .venv. PYTHON must be 3.11 or later.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: balance test manual lint bounds bench bench-studies findings people expert stored-release wheel-check clean

balance: $(VENV)/.has-core
	$(BIN)/evenhand balance architects $(ARGS)

# With bytecode at hand, no process that a test starts has to parse the source again.
test: $(VENV)/.has-test
	$(BIN)/python -m compileall -q evenhand sim analysis reports
	$(BIN)/python -m tests.compile_first
	$(BIN)/python -m pytest -n 2 --dist loadfile $(ARGS)

# Every command that the README and the manual show, on few games and from an empty cache.
manual: $(VENV)/.has-test
	$(BIN)/python -m pytest -n 2 tests/manual/checked_commands.py $(ARGS)

# The engine under numba's bounds checking, on rules at the limits.
bounds: $(VENV)/.has-test
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -n 2 --dist loadfile tests/bounds/checked_*.py

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy -p evenhand -p benchmarks

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.learning
	$(BIN)/python -m benchmarks.commands $(ARGS)

bench-studies: $(VENV)/.has-core
	$(BIN)/python -m benchmarks.studies $(ARGS)

# Rewrite docs/findings, with Chromium. ARGS="--scale 0.01 --out DIR" is a quick trial.
findings: $(VENV)/.has-test
	$(BIN)/python -m benchmarks.findings $(ARGS)

# Set 7 Wonders beside real games, and rewrite docs/findings/people.md.
people: $(VENV)/.has-core
	$(BIN)/python -m benchmarks.people $(ARGS)

# Teach the shipped `expert` bots further, and check them. Each takes under an hour on two cores.
expert: $(VENV)/.has-core
	$(BIN)/python -m benchmarks.learn_expert $(ARGS)

# Before a release: store the files and results that every later release must honour.
stored-release: $(VENV)/.has-core
	$(BIN)/python -m tests.releases.store
	$(BIN)/python -m tests.releases.store_work

# Run the main job from a built wheel, on the oldest dependencies that it allows.
wheel-check: $(VENV)/.has-core
	sh tests/check_wheel.sh "$(CURDIR)/$(BIN)/python"

clean:
	rm -rf $(VENV) build *.egg-info .mypy_cache .ruff_cache .pytest_cache .hypothesis

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "evenhand needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV) || { rm -rf $(VENV); exit 1; }

$(VENV)/.has-core: pyproject.toml | $(BIN)/python
	@echo "Installing evenhand into $(VENV); the first time takes a minute or so."
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
