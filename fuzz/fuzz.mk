# Fuzzing, which needs a nightly toolchain and cargo-fuzz. Include this from the repository's root.

SECONDS_EACH ?= 600
FUZZ_TARGETS = $(addprefix fuzz-,gateway_messages call_log c_calls)

.PHONY: fuzz $(FUZZ_TARGETS)

fuzz: $(FUZZ_TARGETS)

# New inputs go to the first folder. One that fails goes to fuzz/artifacts.
$(FUZZ_TARGETS): fuzz-%:
	mkdir -p fuzz/corpus/$*
	cargo +nightly fuzz run $* fuzz/corpus/$* $(wildcard fuzz/seeds/$*) -- \
	    -max_total_time=$(SECONDS_EACH) -timeout=30 -len_control=0 -dict=fuzz/words.dict
