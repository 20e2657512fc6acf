# Installs the Python package outside the checkout, from the git URL in $REPO.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYO3_PYTHON
. "$root/tests/install/shared_build.sh"

run_example() {
  python "$root/examples/python/host_loop.py" | diff - "$root/tests/docs/host_loop.txt"
  python -c 'import importlib.resources as r; assert (r.files("bargein") / "py.typed").is_file()'
}

python3 -m venv venv
. venv/bin/activate
pip install "git+$REPO"
run_example
bargein --version
