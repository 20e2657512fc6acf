# Installs the Node package outside the checkout, from the git URL in $REPO.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
. "$root/tests/install/shared_build.sh"

echo '{}' >package.json
cp "$root/examples/node/host_loop.mjs" .
npm install "git+$REPO"
node host_loop.mjs | diff - "$root/tests/docs/host_loop.txt"
node -e 'new (require("bargein").Engine)()'
node_modules/.bin/bargein --version
