# Installs the packages in dist/ outside the checkout, with no Rust on the PATH, and uses each.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYO3_PYTHON VIRTUAL_ENV
PATH=$(echo "$PATH" | tr : '\n' | while read -r folder; do [ -x "$folder/cargo" ] || echo "$folder"; done | paste -sd : -)
if command -v cargo; then exit 1; fi

audit() {
  rm -f audit.html
  "$@" audit "$root/examples/call.wav" --ears --html audit.html | grep '3 overlaps in 1 call'
  test -s audit.html
}
expect_host_loop() { "$@" | diff - "$root/tests/docs/host_loop.txt"; }
# The library needs no glibc after $GLIBC, and has the licence of a crate that it links.
check_library() {
  if ldd --version 2>/dev/null | grep -qi 'gnu\|glibc'; then
    needed=$(objdump -T "$1" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)
    printf '%s\n' "${needed:?}" "GLIBC_$GLIBC" | sort -VC || { echo "$1 needs $needed" && exit 1; }
  fi
  grep "^$3 .*/$3/" "$2/LICENSE-THIRD-PARTY"
  grep -q 'Permission is hereby granted' "$2/LICENSE-THIRD-PARTY"
  grep -q 'Apache License' "$2/LICENSE"
  test -s "$2/NOTICE"
}
# Runs a program with ears off and then on. Each attempt to load this model is logged.
loads_model_only_for_ears() {
  for ears in 0 1; do
    attempts=$(EARS=$ears BARGEIN_EARS_MODEL=missing.onnx "$@" 2>&1 | grep -c 'cannot load' || true)
    [ "$attempts" = $ears ] || { echo "$1: $attempts attempts with EARS=$ears" && exit 1; }
  done
}

for wheel in "$root"/dist/*.whl; do
  [ "$(wc -c <"$wheel")" -lt 40000000 ] || { echo "$wheel is over 40 MB" && exit 1; }
done

python3 -m venv venv
venv/bin/pip install --quiet --no-index --find-links "$root/dist" bargein
site=$(echo venv/lib/python*/site-packages)
check_library "$site"/bargein/_native*.so "$site"/bargein-*.dist-info/licenses symphonia
audit venv/bin/bargein
expect_host_loop venv/bin/python "$root/examples/python/host_loop.py"
loads_model_only_for_ears venv/bin/python "$root/tests/install/hear_caller.py" "$root/examples/call.wav"

echo '{}' >package.json
npm install --offline --no-audit "$root"/dist/bargein-*.tgz
npm ci --offline --no-audit
check_library node_modules/bargein-*/*.node node_modules/bargein-* symphonia
cp "$root/examples/node/host_loop.mjs" .
audit node_modules/.bin/bargein
expect_host_loop node host_loop.mjs

mkdir c
tar -xzf "$root"/dist/bargein-*.tar.gz -C c --strip-components 1
check_library c/lib/libbargein.so c rten
export PKG_CONFIG_PATH="$scratch/c/lib/pkgconfig" LD_LIBRARY_PATH="$scratch/c/lib"
# shellcheck disable=SC2046 # the flags are separate words
cc "$root/examples/c/host_loop.c" $(pkg-config --cflags --libs bargein) -o host_loop
./host_loop | grep interrupt
