# Installs the Node package outside the checkout, from the git URL in $REPO and from a tarball.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# The two builds share their dependencies.
export CARGO_TARGET_DIR="$root/target"

new_project() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{}' >package.json
  cp "$root/examples/node/host_loop.mjs" .
}

run_example() {
  node host_loop.mjs | diff - "$root/tests/docs/host_loop.txt"
  node -e 'new (require("bargein").Engine)()'
}

new_project from-git
npm install "git+$REPO"
run_example

new_project from-tarball
npm pack --silent "git+$REPO"
npm install ./bargein-*.tgz
run_example
