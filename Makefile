PYTHON ?= python3
BIN := .venv/bin
WEB := tests/frontends
NODE := $(shell command -v npm)
MUTATE := $(patsubst %,engine/%.py,judge diagnosis evidence timeline screen_checks request_checks outcome known baseline) \
	model/trace.py model/status.py
FRAMES := engine/driven.py engine/seen/*.py engine/laws/*.py

export COPILOTKIT_TELEMETRY_DISABLED := true
export DO_NOT_TRACK := 1
export NEXT_TELEMETRY_DISABLED := 1
export SCARF_ANALYTICS := false

.PHONY: help run test lint types mutants bench image setup python web

help: ## List the targets
	@grep -E '^[a-z]+:.*## ' Makefile | sed 's/:.*## /\t/'

run: .venv/.run ## Serve on 127.0.0.1:8420 (options: ARGS="--port 9000")
	@exec $(BIN)/agui-fixture serve $(ARGS)

test: setup ## Run the tests; those that need Node or Chromium skip without them
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: setup ## Run ruff, mypy, import-linter, Biome and tsc
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	cd $(WEB) && npm run lint

types: ## Write the TypeScript types of the server's replies, after a change to a model
	$(BIN)/python -m tests.static.generate_types

mutants: python ## Mutate the judge, and list what tests/engine does not notice (the laws: MUTATE='$(FRAMES)')
	$(BIN)/python -m tests.engine.mutants $(ARGS) $(addprefix app/agui_fixture/,$(MUTATE))

bench: setup ## Run the benchmarks (needs Node, Chromium and wrk)
	$(BIN)/python -m tests.benchmarks $(ARGS)

image: setup ## Build and run both images with no Docker engine (needs root, buildah, debootstrap and ip)
	$(BIN)/python -m tests.image

setup: python web ## Install what the tests need
python: .venv/.dev
web: $(if $(NODE),$(WEB)/dist/.built)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[browser]'
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	@touch $@ .venv/.run

$(WEB)/node_modules/.installed: $(WEB)/package-lock.json
	cd $(WEB) && npm ci
	@touch $@

$(WEB)/dist/.built: $(WEB)/node_modules/.installed $(shell find $(WEB) \( -name node_modules -o -name dist -o -name .next -o -name __pycache__ \) -prune -o -type f -print)
	cd $(WEB) && npm run build
	@touch $@
