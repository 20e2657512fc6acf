"""No module imports itself by way of others, even for a type alone."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


def python_imports(file, root):
    def module_file(path):
        candidates = (path.with_suffix(".py"), path / "__init__.py")
        return next((candidate for candidate in candidates if candidate.is_file()), None)

    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (module_file(root.joinpath(*name.name.split("."))) for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else root
            source = base.joinpath(*(node.module or "").split("."))
            yield from (module_file(source / n.name) or module_file(source) for n in node.names)


def typescript_imports(file, _root):
    paths = re.findall(r"(?:from|import|require)[\s(]*'(\.[^']*)\.js'", file.read_text("utf-8"))
    return [(file.parent / f"{path}.ts").resolve() for path in paths]


READERS = {".py": python_imports, ".ts": typescript_imports}


def circle_in(root):
    files = [f for f in root.rglob("*") if f.suffix in READERS]
    graph = {file: set(READERS[file.suffix](file, root)) - {None} for file in files}
    assert any(graph.values()), f"found no imports under {root}"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return [file.relative_to(root).as_posix() for file in reversed(error.args[1])]
    return []


@pytest.mark.parametrize("folder", ["bindings-python/python", "bindings-node/src"])
def test_there_is_no_import_circle(folder):
    assert circle_in(ROOT / folder) == []


@pytest.mark.parametrize(
    "files",
    [
        {"p/a.py": "from . import b", "p/b.py": "if TYPE_CHECKING:\n from .a import A"},
        {"p/__init__.py": "import p.a", "p/a.py": "def f():\n from p import name"},
        {"a.ts": "export * from './p/b.js';", "p/b.ts": "import type {\n A,\n} from '../a.js';"},
    ],
)
def test_a_circle_is_found(tmp_path, files):
    (tmp_path / "p").mkdir()
    for name, source in files.items():
        (tmp_path / name).write_text(source)
    assert set(circle_in(tmp_path)) == set(files)
