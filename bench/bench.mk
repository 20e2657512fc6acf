# Needs .venv and node_modules, with release builds of both bindings.
# BENCH_FLAGS=--update also writes the figures into docs/performance.md.
.PHONY: bench
bench:
	.venv/bin/python bench/run.py $(BENCH_FLAGS)

# Writes a recording of 1.2 GB to the temporary folder.
.PHONY: long-recording
long-recording:
	cargo build --locked --release
	python3 bench/long_recording.py
