import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))  # for `examples` and `tests`

# It downloads models, so it runs only when it is named, as `make test-real` does.
collect_ignore = ["test_example.py"]
