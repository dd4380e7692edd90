# `make run` and `make test` set everything up; they need only Python 3.11+, git and make.

PYTHON ?= python3
# How many files of tests run at once.
JOBS ?= 2
BIN := .venv/bin
INSTALL := $(BIN)/pip install --constraint constraints.txt
SET_UP_BY := pyproject.toml constraints.txt hatch_build.py deno.json deno.lock
PAGE := static/vendor/page/imports.json
# What the bundle takes in. It must suit old browsers too.
LIBRARIES := node_modules/@preact/signals-core/dist/signals-core.module.js \
	$(patsubst %,node_modules/lit-html/%.js,lit-html directive directive-helpers async-directive) \
	$(patsubst %,node_modules/lit-html/directives/%.js,keyed live repeat)
TYPES := static/js/protocol.d.ts
# Behind a proxy with its own certificates, deno must trust what the system trusts.
export DENO_TLS_CA_STORE ?= system,mozilla

.PHONY: run site test test-site test-documents test-windows lint format types page vendor constraints .venv/protocol.d.ts

# Starts Backflow. Example: make run ARGS="--port 8080"
run: $(PAGE)
	$(BIN)/backflow serve $(ARGS)

# Writes the edition that needs no server. Example: make site ARGS="--out public"
site: $(PAGE)
	$(BIN)/backflow site $(or $(ARGS),--out site)

# Every check and every test. Example: make test ARGS=tests/engine
test: lint $(PAGE)
	scripts/install_test_programs.sh $(BIN)/playwright
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile $(ARGS)

# All browser tests of one person's work, on the edition without a server. `make test` runs only a few there.
test-site: .venv/for-developing $(PAGE)
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile --site $(or $(ARGS),tests/browser)

# The tests that open exports in LibreOffice and TeX. Debian has these as libreoffice-calc and texlive-latex-base.
test-documents: .venv/for-developing
	$(BIN)/pytest -m "office or tex" $(ARGS)

# The commands and the page with Windows' Python. It needs Wine and micromamba.
test-windows: .venv/for-developing
	$(BIN)/python scripts/try_on_windows.py .venv/windows $(ARGS)

lint: .venv/for-developing .venv/protocol.d.ts
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	@diff -u $(TYPES) .venv/protocol.d.ts || { echo "$(TYPES) is stale: run 'make types'."; exit 1; }
	$(BIN)/deno check --frozen static/js
	$(BIN)/deno check --frozen scripts/bundle.js
	$(BIN)/deno check --frozen --config app/site/deno.json app/site/pack.js
	$(BIN)/deno check --frozen --config scripts/baseline/deno.json scripts/baseline
	$(BIN)/deno task --quiet baseline static/js static/css templates $(LIBRARIES)
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/hadolint Dockerfile
	$(BIN)/check-jsonschema --builtin-schema github-workflows .github/workflows/*.yml

format: .venv/for-developing
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/deno fmt

# Writes the page's types from the server's messages.
types: .venv/protocol.d.ts
	cp $< $(TYPES)

.venv/protocol.d.ts: .venv/for-developing
	$(BIN)/python -m app.protocol > .venv/protocol.json
	$(BIN)/deno run --allow-read --allow-env json-schema-to-typescript .venv/protocol.json \
		--no-additionalProperties --maxItems=-1 \
		--bannerComment '// Generated from app.protocol by `make types`. Do not edit.' > .venv/protocol.raw
	$(BIN)/deno fmt --ext ts - < .venv/protocol.raw > $@

# Bundles the page's scripts and styles, as every installation does.
page: $(PAGE)

$(PAGE): scripts/bundle.js $(wildcard static/css/* static/js/*.js static/js/*/*) | .venv/for-running
	$(BIN)/deno task --quiet bundle

# Fills static/vendor/ again, as every installation does.
vendor: .venv/for-developing
	PATH="$$PWD/$(BIN):$$PATH" $(BIN)/python hatch_build.py

# Pins what pyproject.toml asks for, on every system. To move to newer releases: make constraints ARGS=--upgrade
constraints: | $(BIN)/pip
	$(INSTALL) --quiet uv
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--custom-compile-command "make constraints" --no-annotate --quiet --output-file constraints.txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Backflow needs Python 3.11 or newer. Name yours: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

# The pip that comes with Python may be too old for --build-constraint and --group.
.venv/for-running: $(SET_UP_BY) | $(BIN)/pip
	$(INSTALL) --quiet pip
	$(INSTALL) --build-constraint constraints.txt --editable .
	touch $@

.venv/for-developing: $(SET_UP_BY) | $(BIN)/pip
	$(INSTALL) --quiet pip
	$(INSTALL) --build-constraint constraints.txt --editable . --group dev
	touch $@ .venv/for-running
