"""Keeps the results of slow, repeatable work on disk, for all processes and later runs."""

import hashlib
import pickle
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "build/real"


def digest(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def remembered(shelf, key, compute):
    path = FOLDER / "cache" / shelf / digest(key)
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():  # unless another process has made it meanwhile
                draft = path.with_suffix(".draft")
                draft.write_bytes(pickle.dumps(compute()))
                draft.replace(path)
    return pickle.loads(path.read_bytes())
