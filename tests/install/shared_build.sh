# The installs from git compile their dependencies once between them. napi names the target, so
# maturin must too. The checkout's own builds stay apart, since they may be of other sources.
export CARGO_TARGET_DIR="${root:?}/target/from-git"
CARGO_BUILD_TARGET=$(rustc --print host-tuple)
export CARGO_BUILD_TARGET
