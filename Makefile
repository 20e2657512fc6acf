# `make test` sets up all that it needs inside the checkout. The machine must have Rust, Python 3.11+,
# Node 20.17+, a C and a C++ compiler and pkg-config. Tests that need valgrind or Chromium are skipped
# without them.

BIN = $(CURDIR)/.venv/bin
# Tests use the development profile. `make bench` builds the bindings again with `--release`.
BINDINGS_FLAGS ?=
SOAK_CALLS ?= 1000000
SOAK_DEPTH ?= 5

# Every build sees the same Python, or PyO3 would be compiled again for each.
export PYO3_PYTHON = $(BIN)/python
export VIRTUAL_ENV = $(CURDIR)/.venv

.PHONY: test lint format bindings test-rust test-hosts test-install soak mutants

test: lint test-rust test-hosts

.venv/.ready: pyproject.toml
	python3 -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --group dev
	touch $@

node_modules/.ready: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	touch $@

TOOLS = .venv/.ready node_modules/.ready

bindings: $(TOOLS)
	$(BIN)/maturin develop --uv $(BINDINGS_FLAGS)
	npm run --silent build:native -- $(BINDINGS_FLAGS)
	npm run --silent build:js

lint: $(TOOLS)
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo clippy --locked -p bargein --no-default-features -- -D warnings
	cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	npx biome ci --error-on-warnings
	npx tsc -p bindings-node --noEmit

format: $(TOOLS)
	cargo fmt --all
	cargo fmt --manifest-path fuzz/Cargo.toml
	$(BIN)/ruff format
	npx biome check --write

test-rust:
	cargo test --locked --workspace --exclude bargein-python --exclude bargein-node

test-hosts: bindings
	cargo build --locked -p bargein-cli
	$(BIN)/python -m mypy.stubtest bargein._native
	node --test --test-reporter=spec tests/node tests/cli
	$(BIN)/pytest

# Installs the packages outside the checkout, from its last commit and from built archives.
test-install: $(TOOLS)
	REPO=file://$(CURDIR) sh tests/install/python.sh
	REPO=file://$(CURDIR) sh tests/install/node.sh

soak:
	cargo run --locked --release -p bargein-tests --example soak -- $(SOAK_CALLS) $(SOAK_DEPTH)

# Shows that the tests bite. It needs cargo-mutants.
mutants:
	python3 tests/rust/plant_faults.py
	cargo mutants -p bargein

bench: BINDINGS_FLAGS = --release
bench: bindings

include ffi/c.mk fuzz/fuzz.mk bench/bench.mk tests/real/real.mk
