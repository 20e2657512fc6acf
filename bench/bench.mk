# Needs .venv and node_modules, with release builds of both bindings.
# BENCH_FLAGS=--update also writes the figures into docs/performance.md.
.PHONY: bench
bench:
	.venv/bin/python bench/run.py $(BENCH_FLAGS)
